// Read from the pool at each use, constants make a polynomial wait for loads while registers stand idle.
#pragma once

#include <cstdint>

#include "jit/machine/program.h"

namespace isograd::jit {

// Copies the constants that a loop reads in every pass into registers of their own, just before it.
void hoist_constants(Program& program, uint32_t move_opcode, uint8_t vector_bytes);

}  // namespace isograd::jit
