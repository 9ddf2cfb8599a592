// Machine instructions over unlimited virtual registers, for any instruction set.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace isograd::jit {

enum class Bank : uint8_t { kGeneral, kVector, kMask };
inline constexpr int kBankCount = 3;

using RegisterId = int32_t;
inline constexpr RegisterId kNoRegister = -1;
// Bases of memory operands that need no register.
inline constexpr RegisterId kStackBase = -2;
inline constexpr RegisterId kPoolBase = -3;

struct Field {
  enum class Kind : uint8_t { kNone, kRegister, kMemory, kImmediate, kLabel };
  static constexpr uint8_t kAllLanes = 0xff;

  Kind kind = Kind::kNone;
  Bank bank = Bank::kGeneral;
  uint8_t bytes = 0;
  uint8_t scale = 1;
  uint8_t lane_bytes = 0;  // Where the register's name, and not the opcode, gives the lanes.
  uint8_t lane = kAllLanes;
  bool may_be_memory = false;   // A spilled register can be read straight from its slot.
  RegisterId id = kNoRegister;  // The register, or the base of an address.
  RegisterId index = kNoRegister;
  int64_t value = 0;
};

struct Instruction {
  // What happens to the first field. An instruction that sets or changes a register has no other effect.
  enum class Effect : uint8_t { kOther, kSets, kChanges };

  uint32_t opcode = 0;
  Effect effect = Effect::kOther;
  std::array<Field, 5> fields;  // Those of kind kNone come last.
  float frequency = 1;
};

struct VirtualRegister {
  Bank bank = Bank::kGeneral;
  int32_t pool_offset = -1;  // A constant lives in the pool, and is never set.
  bool is_hoisted = false;   // A copy of that constant, which is spilled by reading the pool after all.

  [[nodiscard]] bool is_constant() const { return pool_offset >= 0 && !is_hoisted; }
};

// Loops nest, and are the only way back. A register that is read in one pass of a loop and set in an earlier one must
// also be set before the loop.
struct Program {
  struct Loop {
    int32_t begin = 0;
    int32_t end = 0;
  };

  std::vector<Instruction> instructions;
  std::vector<VirtualRegister> registers;
  std::vector<Loop> loops;  // By their beginning, outer ones first.
  int32_t stack_bytes = 0;
  bool pads_jumps = false;
};

}  // namespace isograd::jit
