// Gives a program's virtual registers physical ones, in linear time. A register is either kept or spilled for all its
// life, so control flow needs no moves.
#pragma once

#include <array>
#include <cstdint>

#include "jit/machine/program.h"

namespace isograd::jit {

struct RegisterFile {
  std::array<uint32_t, kBankCount> usable{};  // One bit for each register.
  std::array<uint8_t, kBankCount> bytes{};
  // Copies its second field to its first, where either may be memory.
  uint32_t move_opcode = 0;
};

// Also drops the instructions whose results are unused, and grows stack_bytes by the slots of spilled registers.
void allocate_registers(Program& program, const RegisterFile& file);

}  // namespace isograd::jit
