#include "tools/fuzzer/values.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/math/scalar.h"

namespace isograd::fuzz {
namespace {

Bits all_ones(DType dtype) { return dtype == DType::kBool ? 1 : ~Bits{0} >> (64 - 8 * byte_size(dtype)); }
Bits sign_bit(DType dtype) { return all_ones(dtype) ^ all_ones(dtype) >> 1; }
Bits infinity(DType dtype) { return from_double(dtype, std::numeric_limits<double>::infinity()); }
Bits smallest_normal(DType dtype) { return infinity(dtype) & -infinity(dtype); }
Bits either_sign(Random& random, DType dtype, Bits bits) { return random.percent(50) ? bits | sign_bit(dtype) : bits; }

// Where conversions round, saturate or lose precision, and where a word ends.
int edge_exponent(Random& random) { return random.pick({0, 3, 4, 5, 6, 7, 8, 11, 15, 16, 23, 24, 31, 32, 52, 53, 63}); }

Bits special_float(Random& random, DType dtype) {
  const Bits normal = smallest_normal(dtype);
  const Bits nudge = random.between(-1, 1);
  // Ties and limits of the half types, and where exp and its kin overflow or vanish.
  const double threshold = random.pick({0.5, 1.5, 2.5, 65504.0, 65520.0, 0x1p-14, 0x1p-25, 0x1.002p0, 0x1.01p0,
                                        0x1.03p0, 87.5, 88.72, 103.9, 149.0, 709.78, 745.1, 1e5, 1.5707963267948966});
  const Bits magnitude =
      random.pick<Bits>({0, 0, 1, random.below(normal), normal + nudge, infinity(dtype) - 1, infinity(dtype),
                         infinity(dtype), canonical_nan(dtype), infinity(dtype) + 1 + random.below(normal - 1),
                         sign_bit(dtype) - 1, from_double(dtype, std::ldexp(1, edge_exponent(random))) + nudge,
                         from_double(dtype, std::ldexp(1, edge_exponent(random))) + nudge,
                         from_double(dtype, threshold) + nudge, from_double(dtype, threshold)});
  return either_sign(random, dtype, magnitude & all_ones(dtype));
}

Bits special_integer(Random& random, DType dtype) {
  const Bits near_power = (Bits{1} << edge_exponent(random)) + random.between(-1, 1);
  // Just past a tie of f32, which a conversion by way of f64 rounds wrongly.
  const Bits near_tie = ((Bits{1} << 24 | 1) << random.below(39)) + random.between(-1, 1);
  const Bits bits = random.pick<Bits>({0, 1, ~Bits{0}, sign_bit(dtype), sign_bit(dtype) - 1, sign_bit(dtype) + 1,
                                       near_power, near_power, -near_power, near_tie});
  return bits & all_ones(dtype);
}

Bits far_value(Random& random, DType dtype) {
  if (!is_float(dtype))
    return (random.bits() >> random.below(64) ^ (random.percent(50) ? ~Bits{0} : 0)) & all_ones(dtype);
  if (random.percent(30) || dtype == DType::kF16) return either_sign(random, dtype, random.below(infinity(dtype)));
  return from_double(dtype, std::ldexp(2 * random.fraction() - 1, static_cast<int>(random.between(-20, 40))));
}

Bits tame_value(Random& random, DType dtype) {
  if (dtype == DType::kBool) return random.bits() & 1;
  return is_float(dtype) ? from_double(dtype, 4 * random.fraction() - 2) : from_int(dtype, random.between(-20, 40));
}

Bits coarse_value(Random& random, DType dtype) {
  if (!is_float(dtype)) return from_int(dtype, random.between(-1, 2));
  return either_sign(random, dtype, from_double(dtype, 0.5 * random.below(6)));
}

Bits tiny_value(Random& random, DType dtype, bool is_root) {
  if (!is_float(dtype)) return Bits{random.percent(3)};
  const double normal = to_double(dtype, smallest_normal(dtype));
  const double scale = is_root ? std::ldexp(std::sqrt(normal), -random.below(24)) : 4 * normal;
  return from_double(dtype, scale * (2 * random.fraction() - 1));
}

Bits wild_value(Random& random, DType dtype) {
  return random.percent(60) ? special_value(random, dtype) : random.bits() & all_ones(dtype);
}

template <typename Next>
Bytes filled(DType dtype, int64_t count, Next next) {
  Bytes bytes(count * byte_size(dtype));
  for (size_t at = 0; at < bytes.size(); at += byte_size(dtype)) store_bits(dtype, &bytes[at], next());
  return bytes;
}

// The ends of an array are where tails are.
template <typename Next>
void sprinkle(Random& random, DType dtype, Bytes& bytes, Next next) {
  const int64_t count = std::ssize(bytes) / byte_size(dtype);
  for (int64_t left = std::min(count, random.between(1, 4)); left > 0; --left) {
    const auto at = random.pick<int64_t>({0, count - 1, random.below(count), random.below(count)});
    store_bits(dtype, &bytes[at * byte_size(dtype)], next());
  }
}

}  // namespace

Flavor random_flavor(Random& random, bool calm) {
  using enum Flavor;
  if (calm) return random.percent(82) ? kTame : random.pick({kCoarse, kCoarse, kTiny});
  return random.pick({kTame, kTame, kCoarse, kSprinkled, kSprinkled, kSprinkled, kTiny, kFar, kWild, kWild});
}

DType random_dtype(Random& random, TypeSet types) {
  if (contains(types, DType::kF32) && random.percent(30)) return DType::kF32;
  while (true) {
    if (const DType dtype = random.pick(kAllDTypes); contains(types, dtype)) return dtype;
  }
}

Bits special_value(Random& random, DType dtype) {
  return is_float(dtype) ? special_float(random, dtype) : special_integer(random, dtype);
}

Bits random_constant(Random& random, DType dtype, bool calm) {
  if (random.percent(25)) return tame_value(random, dtype);
  if ((!calm || !is_float(dtype)) && random.percent(40)) return special_value(random, dtype);
  return from_double(dtype, random.pick({0.0, -0.0, 1.0, 1.0, -1.0, 2.0, 2.0, 0.5, 3.0, 4.0, -2.0, 7.0, 0.1}));
}

Bytes random_values(Random& random, DType dtype, int64_t count, Flavor flavor) {
  const bool is_root = random.percent(50);
  const auto next = [&] {
    switch (flavor) {
      case Flavor::kTame:
      case Flavor::kSprinkled: return tame_value(random, dtype);
      case Flavor::kCoarse: return coarse_value(random, dtype);
      case Flavor::kTiny: return tiny_value(random, dtype, is_root);
      case Flavor::kFar: return far_value(random, dtype);
      case Flavor::kWild: break;
    }
    return wild_value(random, dtype);
  };
  Bytes bytes = filled(dtype, count, next);
  if (flavor == Flavor::kSprinkled) {
    sprinkle(random, dtype, bytes,
             [&] { return random.percent(70) ? special_value(random, dtype) : far_value(random, dtype); });
  }
  if (dtype == DType::kBool && flavor != Flavor::kTame) {
    for (std::byte& byte : bytes) byte <<= random.below(8);
  }
  return bytes;
}

Bytes random_indices(Random& random, DType dtype, int64_t count, int64_t size, bool with_strays) {
  // A narrow range makes scatters collide.
  const int64_t range = std::max<int64_t>(random.percent(25) ? std::min<int64_t>(size, 3) : size, 1);
  const int64_t first = size > range && random.percent(50) ? size - range : 0;
  Bytes bytes = filled(dtype, count, [&] { return from_int(dtype, first + random.below(range)); });
  if (with_strays) {
    sprinkle(random, dtype, bytes, [&] {
      const int64_t wraps_to_inside = int64_t{1} << random.pick({31, 32, 61, 62});
      return from_int(dtype, random.pick<int64_t>(
                                 {-1, size, -size, size + 1, wraps_to_inside, std::numeric_limits<int64_t>::min()}));
    });
  }
  return bytes;
}

}  // namespace isograd::fuzz
