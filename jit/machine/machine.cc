#include "jit/machine/machine.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "ir/layout.h"

namespace isograd::jit {
namespace {

constexpr float kLoopFrequency = 8;
// Most functions are shorter, so their instructions never move to a larger array.
constexpr size_t kUsualInstructions = 512;

std::vector<Piece> pieces_of(Address address, int bytes) {
  std::vector<Piece> pieces;
  while (bytes > 0) {
    const auto size = static_cast<int>(std::bit_floor(static_cast<unsigned>(bytes)));
    pieces.push_back({address, size});
    address = address + size;
    bytes -= size;
  }
  return pieces;
}

}  // namespace

Machine::Machine(int vector_bytes, int vector_count) : vector_bytes_(vector_bytes), vector_count_(vector_count) {
  program_.instructions.reserve(kUsualInstructions);
}

Word Machine::copy(Word from) {
  const Word to{new_register(Bank::kGeneral)};
  assign(to, from);
  return to;
}

Vector Machine::copy(Vector from) {
  const Vector to{new_register(Bank::kVector)};
  assign(to, from);
  return to;
}

Vector Machine::load_each(int count, int bytes, const std::function<Address(int)>& address_of) {
  std::vector<Piece> pieces(count);
  for (int piece = 0; piece < count; ++piece) pieces[piece] = {address_of(piece), bytes};
  return load(pieces);
}

std::array<Vector, 2> Machine::load_with_next(std::span<const Piece> blocks) {
  std::vector<Piece> next(blocks.begin(), blocks.end());
  for (Piece& block : next) block.address.offset += block.bytes;
  return {load(blocks), load(next)};
}

void Machine::accumulate_multiple(DType type, Vector total, Vector a, Address b) {
  accumulate_product(type, total, a, broadcast({b, byte_size(type)}));
}

Vector Machine::settle(DType type, Vector total) {
  return apply(Op::kQuiet, type, apply(Op::kAdd, type, total, constant(type, 0)));
}

// The result starts as the first source, and takes in the others one at a time.
Vector Machine::shuffle(DType type, std::span<const Vector> sources, std::span<const int> picks) {
  const int in_lane = byte_size(type) / 4;
  const int count = vector_bytes_ / 4;
  Words in_order(count);
  std::iota(in_order.begin(), in_order.end(), 0);
  Words words = in_order;
  std::optional<Vector> result;
  for (int source = 0; source < std::ssize(sources); ++source) {
    bool is_picked = false;
    for (int word = 0; word < std::ssize(picks) * in_lane; ++word) {
      const int picked = picks[word / in_lane] * in_lane + word % in_lane;
      if (picked / count != source) continue;
      words[word] = picked % count + (result ? count : 0);
      is_picked = true;
    }
    if (is_picked)
      result = result ? permute_pair(*result, sources[source], std::exchange(words, in_order)) : sources[source];
  }
  return words == in_order ? result.value() : permute(result.value(), words);
}

Vector Machine::permute_pair(Vector a, Vector b, const Words& words) {
  const auto side = [&](Vector source, Bits first) {
    Words own(words.size());
    bool moves = false;
    for (size_t word = 0; word < words.size(); ++word) {
      own[word] = words[word] - first < words.size() ? words[word] - first : word;
      moves |= own[word] != word;
    }
    return moves ? permute(source, own) : source;
  };
  Words is_of_b(words.size());
  for (size_t word = 0; word < words.size(); ++word) is_of_b[word] = words[word] < words.size() ? 0 : 0xffffffff;
  const Vector of_a = side(a, 0);
  return apply(Op::kSelect, DType::kI32, constant(DType::kI32, is_of_b), side(b, words.size()), of_a);
}

Address Machine::reserve_stack(int bytes) {
  const Address address{.base = {kStackBase}, .offset = program_.stack_bytes};
  program_.stack_bytes += static_cast<int32_t>(round_up(bytes, vector_bytes_));
  return address;
}

Vector Machine::load(Address from, int bytes) { return load(pieces_of(from, bytes)); }

void Machine::store(Address to, int bytes, Vector value) { store(pieces_of(to, bytes), value); }

Vector Machine::constant(DType type, std::span<const Bits> lanes) {
  std::string bytes(vector_bytes_, '\0');
  for (int lane = 0; lane < vector_bytes_ / byte_size(type); ++lane) {
    store_bits(type, reinterpret_cast<std::byte*>(bytes.data()) + int64_t{lane} * byte_size(type),
               lanes[lane % lanes.size()]);
  }
  const auto [entry, is_new] = constants_.try_emplace(bytes);
  if (is_new) {
    entry->second.id = new_register(Bank::kVector);
    program_.registers.back().pool_offset = static_cast<int32_t>(pool_.size());
    pool_ += bytes;
  }
  return entry->second;
}

std::optional<Bits> Machine::known_bits(DType type, Vector vector) const {
  const int32_t offset = program_.registers[vector.id].pool_offset;
  if (offset < 0) return std::nullopt;
  const std::string_view bytes = std::string_view(pool_).substr(offset, vector_bytes_);
  if (!bytes.starts_with(bytes.substr(byte_size(type)))) return std::nullopt;
  return load_bits(type, reinterpret_cast<const std::byte*>(bytes.data()));
}

RegisterId Machine::new_register(Bank bank) {
  program_.registers.push_back({bank});
  return static_cast<RegisterId>(program_.registers.size()) - 1;
}

void Machine::perform(uint32_t opcode, std::initializer_list<Field> fields, Instruction::Effect effect) {
  // Copying this is faster than the `rep stos` with which GCC clears a new one.
  static constexpr Instruction kBlank;
  Instruction& instruction = program_.instructions.emplace_back(kBlank);
  instruction.opcode = opcode;
  instruction.effect = effect;
  instruction.frequency = frequency_;
  std::ranges::copy(fields, instruction.fields.begin());
}

Field Machine::compute(Field result, uint32_t opcode, std::initializer_list<Field> sources) {
  result.id = new_register(result.bank);
  perform(opcode, {result}, Instruction::Effect::kSets);
  std::ranges::copy(sources, program_.instructions.back().fields.begin() + 1);
  return result;
}

Word Machine::to_word(uint32_t opcode, std::initializer_list<Field> sources) {
  return {compute(reg(Word()), opcode, sources).id};
}

size_t Machine::begin_loop() {
  frequency_ *= kLoopFrequency;
  program_.loops.push_back({.begin = static_cast<int32_t>(program_.instructions.size())});
  return program_.loops.size() - 1;
}

void Machine::end_loop(size_t loop) {
  frequency_ /= kLoopFrequency;
  program_.loops[loop].end = static_cast<int32_t>(program_.instructions.size());
}

}  // namespace isograd::jit
