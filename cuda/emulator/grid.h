// Runs a launch on the host, with a fiber for each thread of a block, and finds what hardware would fault or race on.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "cuda/emulator/machine.h"

namespace isograd::cuda::emulator {

// For a block. It has the second only if its function has been allowed as much.
inline constexpr unsigned kUsualSharedBytes = 48 << 10;
inline constexpr unsigned kMostSharedBytes = 227 << 10;

// Each allocation's first address, and its size.
using Allocations = std::map<uint64_t, uint64_t>;

bool is_allocated(const Allocations& allocations, uint64_t address, uint64_t bytes);

Machine* the_machine();

// Returns the first fault, or an empty string. Blocks, warps and lanes take turns in order, or all in reverse.
// Only one call may be under way in the process.
std::string run_grid(const Entry& entry, const uint64_t* arguments, unsigned blocks, unsigned threads,
                     unsigned shared_bytes, const Allocations& allocations, bool is_reversed);

}  // namespace isograd::cuda::emulator
