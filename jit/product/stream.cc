#include "jit/product/stream.h"

#include <algorithm>
#include <vector>

#include "base/integers.h"
#include "jit/loops/lanes.h"
#include "jit/loops/pack.h"

namespace isograd::jit {
namespace {

constexpr DType kF32 = DType::kF32;

class StreamEmitter {
 public:
  StreamEmitter(Machine& machine, const StreamFormat& format) : m_(machine), format_(format) {}

  void run() {
    for (int i = 0; i < format_.rows * vectors_; ++i) totals_.push_back(m_.copy(m_.constant(kF32, 0)));
    if (format_.is_transposed()) {
      repeat(kCacheLine / size_, [&] { is_paired_ ? multiply_paired_lines() : multiply_lines(); });
    }
    repeat(1, [&] { multiply_step(); });
    push_totals();
  }

 private:
  template <typename Body>
  void repeat(int64_t count, Body body) {
    m_.repeat(step_, m_.add(steps_, 1 - count), count, [&] {
      body();
      m_.increment(rows_, count * format_.row_step);
      m_.increment(columns_, count * format_.column_step);
      const int64_t fetched = count * format_.column_step * (format_.fetches_in_order ? format_.width : 1);
      m_.increment(ahead_, fetched);
      if (is_paired_) m_.increment(paired_ahead_, fetched);
    });
  }

  [[nodiscard]] int lanes_of(int vector) const { return std::min(per_vector_, format_.width - vector * per_vector_); }

  void accumulate(int vector, int step, Vector factor) {
    for (int row = 0; row < format_.rows; ++row) {
      const Address element{rows_, row * format_.row_gap + step * format_.row_step};
      if (sums_.terms) {
        sums_.accumulate(m_, totals_[row * vectors_ + vector], m_.broadcast({element, lane_bytes_}), factor);
      } else {
        m_.accumulate_multiple(sums_.lanes, totals_[row * vectors_ + vector], factor, element);
      }
    }
  }

  void multiply_step() {
    if (!format_.is_transposed()) {
      for (int64_t at = 0; at < int64_t{format_.width} * size_; at += kCacheLine) m_.prefetch_for_later({ahead_, at});
    }
    for (int vector = 0; vector < vectors_; ++vector) {
      const Address first{columns_, format_.column_gap * vector * per_vector_};
      const Lanes loaded = lanes_.load(format_.stored, first, format_.column_gap / size_, lanes_of(vector));
      if (is_paired_) {
        const Address own{rows_, format_.paired_gap * vector * per_vector_};
        const Lanes other = lanes_.load(kF32, own, format_.paired_gap / size_, lanes_of(vector));
        m_.accumulate_product(kF32, totals_[vector], other.parts[0], loaded.parts[0]);
        continue;
      }
      accumulate(vector, 0, (size_ == lane_bytes_ ? loaded : lanes_.apply(Op::kConvert, kF32, loaded)).parts[0]);
    }
  }

  // Takes one cache line of each column. It transposes squares of lanes, and a lane holds two steps of a half type.
  void multiply_lines() {
    for (int vector = 0; vector < vectors_; ++vector) {
      prefetch_lines_of(vector, ahead_);
      // Columns that lie far apart share cache sets, so as much of a line is loaded at once as the registers hold.
      const int together = m_.vector_count() >= 32 ? 4 : 2;
      for (int first = 0; first < kCacheLine / kBlockBytes; first += together) {
        int step = first * kBlockBytes / size_;
        for (std::vector<Vector>& square : load_squares(columns_, format_.column_gap, vector, first, together)) {
          for (const Vector words : transposed(m_, std::move(square), lane_bytes_)) {
            for (const Vector factor : steps_in(words)) accumulate(vector, step++, factor);
          }
        }
      }
    }
  }

  void multiply_paired_lines() {
    for (int vector = 0; vector < vectors_; ++vector) {
      prefetch_lines_of(vector, ahead_);
      prefetch_lines_of(vector, paired_ahead_);
      for (int first = 0; first < kCacheLine / kBlockBytes; first += 2) {
        auto of_a = load_squares(rows_, format_.paired_gap, vector, first, 2);
        auto of_b = load_squares(columns_, format_.column_gap, vector, first, 2);
        for (size_t square = 0; square < of_a.size(); ++square) {
          const auto a = transposed(m_, std::move(of_a[square]), lane_bytes_);
          const auto b = transposed(m_, std::move(of_b[square]), lane_bytes_);
          for (size_t step = 0; step < a.size(); ++step) m_.accumulate_product(kF32, totals_[vector], a[step], b[step]);
        }
      }
    }
  }

  void prefetch_lines_of(int vector, Word ahead) {
    for (int column = vector * per_vector_; column < vector * per_vector_ + lanes_of(vector); ++column) {
      m_.prefetch_for_later({ahead, column * (format_.fetches_in_order ? kCacheLine : format_.column_gap)});
    }
  }

  // Lanes beyond the panel's last column repeat that one.
  std::vector<std::vector<Vector>> load_squares(Word start, int64_t gap, int vector, int first, int count) {
    const int side = kBlockBytes / lane_bytes_;
    std::vector<std::vector<Vector>> squares(count);
    for (int row = 0; row < side; ++row) {
      for (int square = 0; square < count; square += 2) {
        std::vector<Piece> blocks;
        for (int lane = row; lane < per_vector_; lane += side) {
          const int column = std::min(vector * per_vector_ + lane, format_.width - 1);
          blocks.push_back({{start, column * gap + int64_t{first + square} * kBlockBytes}, kBlockBytes});
        }
        const auto [own, next] = m_.load_with_next(blocks);
        squares[square].push_back(own);
        squares[square + 1].push_back(next);
      }
    }
    return squares;
  }

  std::vector<Vector> steps_in(Vector words) {
    const auto with = [&](Op op, Bits bits) {
      return m_.apply(op, DType::kI32, words, m_.constant(DType::kI32, bits));
    };
    if (size_ == lane_bytes_) return {words};
    if (format_.stored == DType::kBF16) return {with(Op::kShiftLeft, 16), with(Op::kAnd, 0xffff0000)};
    return {m_.from_f16(with(Op::kAnd, 0xffff)), m_.from_f16(with(Op::kShiftRightLogical, 16))};
  }

  // Adding +0 to every chunk's total, and not only to the last sum, changes nothing but the sign of a zero on the way.
  void push_totals() {
    const Word level = argument(m_, &StreamArguments::free_level);
    const std::vector<Vector> totals = sums_.as_totals(m_, totals_);
    const int64_t in_row = std::ssize(totals) / format_.rows;
    const auto place_of = [&](int i) {
      return Address{level, i / in_row * format_.total_gap + i % in_row * m_.vector_bytes()};
    };
    m_.repeat(m_.word(0), argument(m_, &StreamArguments::levels_to_join), 1, [&] {
      m_.increment(level, -format_.level_gap);
      for (int i = 0; i < std::ssize(totals); ++i) {
        m_.assign(totals[i], m_.apply(Op::kAdd, sums_.total, m_.load(place_of(i), m_.vector_bytes()), totals[i]));
      }
    });
    for (int i = 0; i < std::ssize(totals); ++i) {
      m_.store(place_of(i), m_.vector_bytes(),
               sums_.terms ? totals[i] : m_.apply(Op::kAdd, sums_.total, totals[i], m_.constant(kF32, 0)));
    }
  }

  Machine& m_;
  const StreamFormat& format_;
  const Sums& sums_ = format_.sums;
  LaneEmitter lanes_{m_};
  const int size_ = byte_size(format_.stored);
  const int lane_bytes_ = byte_size(sums_.lanes);
  const int per_vector_ = m_.vector_bytes() / lane_bytes_;
  const int vectors_ = static_cast<int>(ceil_div(format_.width, per_vector_));
  const Word rows_ = argument(m_, &StreamArguments::rows);
  const Word columns_ = argument(m_, &StreamArguments::columns);
  const Word ahead_ = argument(m_, &StreamArguments::ahead);
  const bool is_paired_ = format_.paired_gap != 0;
  const Word paired_ahead_ = is_paired_ ? argument(m_, &StreamArguments::paired_ahead) : Word();
  const Word steps_ = argument(m_, &StreamArguments::steps);
  const Word step_ = m_.word(0);
  std::vector<Vector> totals_;  // The accumulators, row by row.
};

}  // namespace

EntryPoint emit_stream(Compiler& compiler, const StreamFormat& format) {
  const std::unique_ptr<Machine> machine = compiler.begin_function();
  StreamEmitter(*machine, format).run();
  return compiler.end_function(*machine, "a streamed panel");
}

}  // namespace isograd::jit
