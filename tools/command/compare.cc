#include "tools/command/compare.h"

#include <algorithm>
#include <cstring>
#include <iomanip>

#include "ir/error.h"
#include "tools/command/report.h"

namespace isograd {
namespace {

std::string value_and_bits(DType dtype, Bits bits) {
  return cat(element_text(dtype, bits), " (0x", std::hex, std::setfill('0'), std::setw(2 * byte_size(dtype)), bits,
             ")");
}

Bits raw_bits(DType dtype, const std::byte* from) {
  return load_bits(dtype == DType::kBool ? DType::kU8 : dtype, from);
}

std::string error_text(const Outcome& outcome) {
  return outcome.failed_check.empty() ? "no error" : cat("the error \"", outcome.failed_check, "\"");
}

}  // namespace

Outcome run_on_copies(const Lowered& lowered, const Storages& inputs, const BackendChoice& choice) {
  Storages copies;
  for (const auto& input : inputs) copies.push_back(copy_of(*input));
  const Program program(lowered, choice);
  const Frame frame = program.allocate(std::move(copies));
  // A pooled block may still hold another back end's right answer.
  for (const auto& output : frame.outputs) std::memset(output->data(), 0xa5, output->bytes());
  Outcome outcome{program.results(frame)};
  try {
    program.run(frame);
  } catch (const Error& error) {
    if (lowered.graph.checks.empty()) throw;
    outcome.failed_check = error.what();
  }
  return outcome;
}

std::optional<std::string> first_difference(const Tensor& expected, const Tensor& actual) {
  const DType dtype = expected.dtype();
  if (dtype != actual.dtype() || expected.shape() != actual.shape()) {
    return cat("is ", type_name(actual.dtype(), actual.shape()), ", not ", type_name(dtype, expected.shape()));
  }
  if (expected.count() == 0) return std::nullopt;
  const Tensor dense =
      expected.layout().is_contiguous() ? expected : with_strides(expected, row_major_strides(expected.shape()));
  std::optional<std::string> difference;
  int64_t place = 0;
  const int size = byte_size(dtype);
  for_each_chunk(actual, [&](std::span<const std::byte> chunk) {
    const std::byte* wanted = dense.address(dense.layout().offset + place);
    if (!difference && std::memcmp(chunk.data(), wanted, chunk.size()) != 0) {
      const int64_t i = (std::mismatch(chunk.begin(), chunk.end(), wanted).first - chunk.begin()) / size;
      difference = cat("at ", to_string(index_at(actual.shape(), place + i)), " is ",
                       value_and_bits(dtype, raw_bits(dtype, &chunk[i * size])), ", not ",
                       value_and_bits(dtype, raw_bits(dtype, wanted + i * size)));
    }
    place += std::ssize(chunk) / size;
  });
  return difference;
}

std::optional<std::string> first_difference(const Outcome& expected, const Outcome& actual) {
  if (expected.failed_check != actual.failed_check)
    return cat("gives ", error_text(actual), ", not ", error_text(expected));
  if (!std::ranges::equal(expected.results, actual.results, {}, &NamedTensor::name, &NamedTensor::name)) {
    return "gives results of other names";
  }
  for (size_t i = 0; i < expected.results.size(); ++i) {
    if (const auto difference = first_difference(expected.results[i].tensor, actual.results[i].tensor)) {
      return cat(expected.results[i].name, " ", *difference);
    }
  }
  return std::nullopt;
}

}  // namespace isograd
