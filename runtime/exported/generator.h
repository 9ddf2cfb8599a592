// PyTorch's CPU generator, as far as isograd draws the keys of random operators from it.
#pragma once

#include <array>
#include <cstdint>

#include "ir/tensor/tensor.h"

namespace isograd::exported {

// The key of its state. Only an export that draws has one.
inline constexpr const char* kGeneratorKey = "rng_state";

// The Mersenne Twister MT19937, in the bytes that `torch.get_rng_state()` gives.
class Generator {
 public:
  // Throws an Error if the tensor is no such state.
  explicit Generator(const HostTensor& state);

  // As `torch.manual_seed`.
  void seed(uint64_t seed);
  // As `draw` in python/isograd/_graphs/_keys.py.
  uint64_t next_key();
  // Writes to a tensor that the constructor has accepted.
  void store(const HostTensor& state) const;

 private:
  static constexpr int kWords = 624;

  struct State {
    uint64_t seed;
    int32_t left;  // One more than the words that are yet to be given out.
    int32_t is_seeded;
    uint64_t next;
    std::array<uint64_t, kWords> words;      // Each holds 32 bits.
    std::array<uint64_t, 5> cached_normals;  // Of PyTorch's own kernels.
  };

  uint32_t next_word();
  void twist();

  State state_{};
};

}  // namespace isograd::exported
