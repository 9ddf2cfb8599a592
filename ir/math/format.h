// What lets one formula serve f32 and f64: the facts of each format, access to bits, and tables of constants.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "ir/builder.h"

namespace isograd::math {

// Constants for each format; a polynomial's are in order of rising degree.
struct Table {
  std::initializer_list<double> f32;
  std::initializer_list<double> f64;
};

struct Format {
  DType type;
  DType word;  // The integer type of the same width.
  int width;
  int fraction_bits;
  int bias;

  [[nodiscard]] bool is_single() const { return type == DType::kF32; }
  [[nodiscard]] double pick(double f32, double f64) const { return is_single() ? f32 : f64; }
  [[nodiscard]] std::span<const double> pick(const Table& table) const { return is_single() ? table.f32 : table.f64; }
  [[nodiscard]] uint64_t fraction_mask() const { return (uint64_t{1} << fraction_bits) - 1; }
  [[nodiscard]] uint64_t sign_mask() const { return uint64_t{1} << (width - 1); }
  [[nodiscard]] uint64_t bits_of(double value) const;
  [[nodiscard]] double smallest_normal() const;
  // Adding this to a small number rounds it to an integer, which then stands in the low bits of the sum.
  [[nodiscard]] double rounder() const;
};

Format format_of(Value x);
Value to_bits(Value x);
Value from_bits(Value bits);
// The sign bit alone, as an integer.
Value sign_bit(Value x);
// `sign` is an integer with no other bit set than the sign bit.
Value flip_sign(Value x, Value sign);
// NaN stays NaN.
Value clamp(Value x, double low, double high);
// By Horner's rule.
Value polynomial(Value x, const Table& coefficients);

}  // namespace isograd::math
