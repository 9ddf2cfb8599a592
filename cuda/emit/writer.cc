#include "cuda/emit/writer.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "cuda/emit/scalars.h"

namespace isograd::cuda {
namespace {

constexpr int kThreadsInBlock = 256;

// What the prelude's `quotient` takes: a multiplier, and a shift above it.
int64_t reciprocal(int64_t divisor) {
  const auto shift = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(divisor - 1)));
  return ((((int64_t{1} << shift) - divisor) << 32) / divisor + 1) | shift << 32;
}

}  // namespace

std::string fill(std::string_view code, const Placeholders& values) {
  std::string filled;
  for (size_t open = code.find("${"); open != std::string_view::npos; open = code.find("${")) {
    const std::string_view name = code.substr(open + 2, code.find('}', open) - open - 2);
    const auto value = std::ranges::find(values, name, &Placeholder::name);
    invariant(value != values.end(), "CUDA source has no value for the placeholder ", name);
    filled.append(code.substr(0, open)).append(value->text);
    code.remove_prefix(open + name.size() + 3);
  }
  return filled.append(code);
}

Writer::Writer(Planner& planner, std::string kind, double reach)
    : planner_(planner),
      kind_(std::move(kind)),
      is_wide_(reach >= static_cast<double>(planner.hardware().narrow_index_limit)),
      definitions_(is_wide_ ? "  typedef i64 idx;\n" : "  typedef i32 idx;\n") {
  if (is_wide_) planner.note(Feature::kWideIndices);
  if (const std::optional<Planner::Condition>& condition = planner.condition()) {
    write("if (*$0 $1 0) return;", pointer("flag", DType::kBool, condition->flag), condition->is_set ? "==" : "!=");
  }
}

void Writer::append(std::string_view lines) {
  while (!lines.empty()) {
    std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    if (line.empty()) continue;
    if (line.front() == '}') --depth_;
    code_.append(2 * depth_, ' ').append(line).push_back('\n');
    if (line.back() == '{') ++depth_;
  }
}

void Writer::close(int blocks) {
  for (int i = 0; i < blocks; ++i) append("}");
}

std::string Writer::declare(std::string name, Argument argument, const std::string& type,
                            const std::string& conversion) {
  const auto [entry, is_new] = name_of_.try_emplace({name, argument.value, argument.base});
  if (!is_new) return entry->second;
  if (!number_of_.try_emplace(name, arguments_.size()).second) name += StrCat("_", arguments_.size());
  arguments_.push_back(argument);
  declarations_.push_back(Substitute("  $0 const $1 = $2;\n", type, name, conversion));
  return entry->second = name;
}

std::string Writer::number(const std::string& name, int64_t value) { return declare(name, {value}, "idx", "(idx)$0"); }

std::string Writer::pointer(const std::string& name, DType dtype, Argument address) {
  const std::string type = memory_type(dtype) + "*";
  return declare(name, address, type, StrCat("(", type, ")GLOBAL($0)"));
}

std::string Writer::scalar(const std::string& name, DType dtype, Bits bits) {
  return declare(name, {static_cast<int64_t>(bits)}, value_type(dtype), from_bits(dtype, "$0"));
}

void Writer::fix(const char* name, int64_t value) { definitions_ += Substitute("  enum { $0 = $1 };\n", name, value); }

void Writer::take_shared(int64_t bytes) {
  change_shared(bytes);
  write("SHARED_OF_LAUNCH(shared);");
}

void Writer::change_number(const std::string& name, int64_t value) { arguments_[number_of_.at(name)] = {value}; }

std::string Writer::vector_type(DType dtype, int width) {
  std::string name = StrCat(memory_type(dtype), "x", width);
  if (vector_types_.insert(name).second) {
    definitions_ += Substitute("  typedef struct __align__($0) { $1 e[$2]; } $3;\n",
                               std::min(kVectorBytes, width * byte_size(dtype)), memory_type(dtype), width, name);
  }
  return name;
}

void Writer::split(std::string position, const std::vector<Coordinate>& coordinates) {
  if (coordinates.empty()) return;
  for (size_t i = coordinates.size() - 1; i > 0; --i) {
    const auto& [name, extent] = coordinates[i];
    const std::string size = number(name + "_size", extent);
    if (is_wide_) {
      write("const idx $0_outer = ($1) / $2;", name, position, size);
    } else {
      write("const idx $0_outer = quotient($1, $2);", name, position,
            declare(name + "_reciprocal", {reciprocal(extent)}, "u64", "$0"));
    }
    write("const idx $0 = ($1) - $0_outer * $2;", name, position, size);
    position = name + "_outer";
  }
  write("const idx $0 = $1;", coordinates[0].name, position);
}

std::string Writer::offset(const char* prefix, const Dims& strides) {
  std::string sum;
  for (int axis = 0; axis < rank_of(strides); ++axis) {
    if (strides[axis] == 0) continue;
    const std::string coordinate = StrCat(prefix, axis);
    sum += (sum.empty() ? "" : " + ") + coordinate;
    if (strides[axis] != 1) sum += " * " + number(coordinate + "_stride", strides[axis]);
  }
  return sum.empty() ? "0" : sum;
}

void Writer::launch(int64_t blocks, int threads, int most_threads, int resident) {
  const bool fits = std::ssize(arguments_) <= planner_.hardware().most_arguments;
  std::string text =
      Substitute(", $0, $1, $2) {\n$3", fits ? arguments_.size() : 1, most_threads, resident, definitions_);
  for (size_t i = 0; i < declarations_.size(); ++i) {
    text += Substitute(declarations_[i], StrCat(fits ? "ARGUMENT(" : "TABLE(", i, ")"));
  }
  planner_.add_launch(kind_, StrCat(text, code_, "}\n"), blocks, threads, shared_bytes_,
                      fits ? arguments_ : std::vector{planner_.add_to_table(arguments_)});
}

void Writer::begin_threads(int64_t count) {
  thread_count_ = count;
  write(R"(
    const idx thread = (idx)blockIdx.x * (idx)blockDim.x + (idx)threadIdx.x;
    if (thread >= $0) return;)",
        number("threads", count));
}

void Writer::launch_threads() {
  // Small blocks spread a small launch over more multiprocessors.
  const int64_t share = round_up(ceil_div(thread_count_, planner_.hardware().multiprocessors), kWarp);
  const auto threads = static_cast<int>(std::min<int64_t>(share, kThreadsInBlock));
  launch(ceil_div(thread_count_, threads), threads, kThreadsInBlock);
}

}  // namespace isograd::cuda
