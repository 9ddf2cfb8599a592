#include "jit/machine/hoist_constants.h"

#include <iterator>
#include <map>
#include <vector>

namespace isograd::jit {
namespace {

// Each constant's copy.
using Copies = std::map<RegisterId, RegisterId>;

void read_copies(Program& program, Instruction& instruction, Copies& copies) {
  for (Field& field : instruction.fields) {
    if (field.id < 0 || !program.registers[field.id].is_constant()) continue;
    const auto [entry, is_new] = copies.try_emplace(field.id, static_cast<RegisterId>(program.registers.size()));
    if (is_new) program.registers.push_back({Bank::kVector, program.registers[field.id].pool_offset, true});
    field.id = entry->second;
  }
}

// By loop.
std::vector<Copies> redirect_reads(Program& program) {
  std::vector<Copies> copies(program.loops.size());
  std::vector<size_t> open;
  size_t next = 0;
  for (int32_t at = 0; at < std::ssize(program.instructions); ++at) {
    while (!open.empty() && program.loops[open.back()].end <= at) open.pop_back();
    if (next < copies.size() && program.loops[next].begin == at) open.push_back(next++);
    if (open.empty()) continue;
    Instruction& instruction = program.instructions[at];
    if (instruction.frequency >= program.instructions[program.loops[open.back()].begin].frequency) {
      read_copies(program, instruction, copies[open.back()]);
    }
  }
  return copies;
}

}  // namespace

void hoist_constants(Program& program, uint32_t move_opcode, uint8_t vector_bytes) {
  const size_t registers = program.registers.size();
  const std::vector<Copies> copies = redirect_reads(program);
  const auto vector = [&](RegisterId id, bool may_be_memory) {
    return Field{.kind = Field::Kind::kRegister,
                 .bank = Bank::kVector,
                 .bytes = vector_bytes,
                 .may_be_memory = may_be_memory,
                 .id = id};
  };
  std::vector<Instruction> instructions;
  instructions.reserve(program.instructions.size() + program.registers.size() - registers);
  std::vector<int32_t> places(program.instructions.size());
  size_t next = 0;
  for (int32_t at = 0; at < std::ssize(program.instructions); ++at) {
    if (next < copies.size() && program.loops[next].begin == at) {
      for (const auto& [constant, copy] : copies[next++]) {
        instructions.push_back(
            {move_opcode, Instruction::Effect::kSets, {vector(copy, false), vector(constant, true)}, 0});
      }
    }
    places[at] = static_cast<int32_t>(instructions.size());
    instructions.push_back(program.instructions[at]);
  }
  for (Program::Loop& loop : program.loops) loop = {places[loop.begin], places[loop.end - 1] + 1};
  program.instructions = std::move(instructions);
}

}  // namespace isograd::jit
