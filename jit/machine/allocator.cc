#include "jit/machine/allocator.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "base/error.h"
#include "ir/layout.h"
#include "jit/machine/hoist_constants.h"

namespace isograd::jit {
namespace {

using Effect = Instruction::Effect;

// Hoisted constants give way to every other value, but for those of seldom paths.
constexpr float kConstantWorth = 1e-3F;

// Calls visit(id) with a reference to every register that the instruction reads.
template <typename AnyInstruction, typename Visit>
void for_each_read(AnyInstruction& instruction, Visit visit) {
  for (size_t i = instruction.effect == Effect::kSets ? 1 : 0; i < instruction.fields.size(); ++i) {
    auto& field = instruction.fields[i];
    if (field.kind == Field::Kind::kNone) break;
    if (field.id >= 0) visit(field.id);
    if (field.index >= 0) visit(field.index);
  }
}

RegisterId result_of(const Instruction& instruction) {
  return instruction.effect == Effect::kOther ? kNoRegister : instruction.fields[0].id;
}

// It goes over the program twice: first to choose which registers are spilled, and then to place the others. Neither
// pass looks through the live registers, unless one must be spilled. Each notes at the end of a life what it frees.
class Allocator {
 public:
  Allocator(Program& program, const RegisterFile& file) : program_(program), file_(file) {
    lives_.reserve(program.registers.size());
    for (const VirtualRegister& known : program.registers) {
      lives_.push_back({.bank = static_cast<uint8_t>(known.bank), .is_spilled = known.is_constant()});
    }
  }

  void run() {
    list_steps();
    find_dead_instructions();
    measure_lives();
    for (size_t bank = 0; bank < kBankCount; ++bank) room_[bank] = std::popcount(file_.usable[bank]);
    for (int32_t at = 0; at < size(); ++at) {
      if (!steps_[at].is_dead) make_room(at);
      for (size_t bank = 0; bank < kBankCount; ++bank) room_[bank] += steps_[at].dying[bank];
    }
    free_ = file_.usable;
    assigned_.reserve(program_.instructions.size() * 5 / 4);
    for (int32_t at = 0; at < size(); ++at) {
      if (!steps_[at].is_dead) assign(at);
      release(at);
    }
    program_.instructions = std::move(assigned_);
  }

 private:
  struct Life {
    uint8_t bank = 0;
    bool is_spilled = false;
    int32_t begin = -1;
    int32_t end = -1;
    float uses = 0;
    float worth = 0;                    // Of the live registers, the one with the least is spilled.
    RegisterId physical = kNoRegister;  // If spilled, only during the instruction that it was reloaded for.
    int32_t reloaded_at = -1;
    int32_t stack_offset = -1;
  };

  // What the passes need to know of an instruction, in a quarter of its size.
  struct Step {
    int32_t first_read = 0;  // In reads_.
    RegisterId result = kNoRegister;
    float frequency = 0;
    bool sets_result = false;
    bool is_dead = false;
    std::array<uint8_t, kBankCount> dying{};   // How many lives end here that are not spilled.
    std::array<uint32_t, kBankCount> freed{};  // The physical registers that are free after its reads.
  };

  struct Slot {
    int32_t offset;
    int32_t free_after;
  };

  [[nodiscard]] int32_t size() const { return static_cast<int32_t>(program_.instructions.size()); }
  [[nodiscard]] size_t bank_of(RegisterId id) const { return lives_[id].bank; }
  [[nodiscard]] std::span<const RegisterId> reads_of(int32_t at) const {
    return {reads_.begin() + steps_[at].first_read, reads_.begin() + steps_[at + 1].first_read};
  }

  void list_steps() {
    // The last step has no instruction. What a final loop needs in each pass lives until there.
    steps_.resize(size() + 1);
    reads_.reserve(2 * steps_.size());
    for (int32_t at = 0; at < size(); ++at) {
      const Instruction& instruction = program_.instructions[at];
      steps_[at].result = result_of(instruction);
      steps_[at].frequency = instruction.frequency;
      steps_[at].sets_result = instruction.effect == Effect::kSets;
      for_each_read(instruction, [&](RegisterId id) { reads_.push_back(id); });
      steps_[at + 1].first_read = static_cast<int32_t>(reads_.size());
    }
  }

  void find_dead_instructions() {
    std::vector<int32_t> readers(lives_.size());
    for (const RegisterId id : reads_) ++readers[id];
    for (int32_t at = size() - 1; at >= 0; --at) {
      Step& step = steps_[at];
      step.is_dead = step.result != kNoRegister && readers[step.result] == 0;
      if (!step.is_dead) continue;
      for (const RegisterId id : reads_of(at)) --readers[id];
    }
  }

  void measure_lives() {
    std::vector<Program::Loop> open;
    auto next_loop = program_.loops.begin();
    for (int32_t at = 0; at < size(); ++at) {
      while (!open.empty() && open.back().end <= at) open.pop_back();
      for (; next_loop != program_.loops.end() && next_loop->begin == at; ++next_loop) open.push_back(*next_loop);
      const Step& step = steps_[at];
      if (step.is_dead) continue;
      const auto touch = [&](RegisterId id) {
        Life& life = lives_[id];
        if (life.begin < 0) life.begin = at;
        life.end = std::max(life.end, at);
        // What comes into a loop is needed again in its next pass.
        for (auto loop = open.rbegin(); loop != open.rend() && loop->begin > life.begin; ++loop) {
          life.end = std::max(life.end, loop->end);
        }
        life.uses += step.frequency;
      };
      for (const RegisterId id : reads_of(at)) touch(id);
      if (step.sets_result) touch(step.result);
    }
  }

  // The one field that can be read from memory, if it is spilled.
  [[nodiscard]] int folded_field(const Instruction& instruction) const {
    for (int i = std::ssize(instruction.fields) - 1; i >= 0; --i) {
      const Field& field = instruction.fields[i];
      if (field.may_be_memory && lives_[field.id].is_spilled) return i;
    }
    return -1;
  }

  [[nodiscard]] bool reads_spilled(int32_t at) const {
    bool found = false;
    for (const RegisterId id : reads_of(at)) found |= lives_[id].is_spilled;
    return found;
  }

  // Spilling never raises what an earlier instruction needs, since each of its uses then takes at most one register.
  void make_room(int32_t at) {
    if (reads_spilled(at)) make_room_for_reloads(at);
    const Step& step = steps_[at];
    if (!step.sets_result) return;
    Life& life = lives_[step.result];
    if (life.begin < at && !life.is_spilled) return;
    // The result may take the register of a value that dies here.
    while (room_[life.bank] + step.dying[life.bank] < 1) spill_one(life.bank, at);
    if (life.is_spilled) return;
    --room_[life.bank];
    life.worth = life.uses / static_cast<float>(life.end - life.begin + 1) *
                 (program_.registers[step.result].is_hoisted ? kConstantWorth : 1);
    ++steps_[life.end].dying[life.bank];
    kept_[life.bank].push_back(step.result);
  }

  void make_room_for_reloads(int32_t at) {
    const Instruction& instruction = program_.instructions[at];
    std::array<int, kBankCount> reloads{};
    for (const RegisterId id : reads_of(at)) reloads[bank_of(id)] += lives_[id].is_spilled ? 1 : 0;
    if (const int folded = folded_field(instruction); folded >= 0) --reloads[bank_of(instruction.fields[folded].id)];
    for (size_t bank = 0; bank < kBankCount; ++bank) {
      while (room_[bank] < reloads[bank]) spill_one(bank, at);
    }
  }

  void spill_one(size_t bank, int32_t at) {
    std::vector<RegisterId>& kept = kept_[bank];
    std::erase_if(kept, [&](RegisterId id) { return lives_[id].end <= at; });
    const std::span<const RegisterId> reads = reads_of(at);
    auto victim = kept.end();
    float lowest = 0;
    for (auto candidate = kept.begin(); candidate != kept.end(); ++candidate) {
      const float worth = lives_[*candidate].worth;
      if (victim != kept.end() && worth >= lowest) continue;
      if (*candidate == steps_[at].result || std::ranges::find(reads, *candidate) != reads.end()) continue;
      victim = candidate;
      lowest = worth;
    }
    invariant(victim != kept.end(), "an instruction needs more registers than there are");
    lives_[*victim].is_spilled = true;
    ++room_[bank];
    --steps_[lives_[*victim].end].dying[bank];
    kept.erase(victim);
  }

  Field home_of(RegisterId id) {
    const size_t bank = bank_of(id);
    Field home{.kind = Field::Kind::kMemory, .bytes = file_.bytes[bank], .id = kPoolBase};
    home.value = program_.registers[id].pool_offset;
    if (home.value >= 0) return home;
    Life& life = lives_[id];
    if (life.stack_offset < 0) {
      auto slot = std::ranges::find_if(slots_[bank], [&](Slot other) { return other.free_after < life.begin; });
      if (slot == slots_[bank].end()) {
        const auto offset = static_cast<int32_t>(round_up(program_.stack_bytes, home.bytes));
        program_.stack_bytes = offset + home.bytes;
        slot = slots_[bank].insert(slot, {offset, 0});
      }
      slot->free_after = life.end;
      life.stack_offset = slot->offset;
    }
    home.id = kStackBase;
    home.value = life.stack_offset;
    return home;
  }

  [[nodiscard]] Field whole_register(size_t bank, RegisterId physical) const {
    return {
        .kind = Field::Kind::kRegister, .bank = static_cast<Bank>(bank), .bytes = file_.bytes[bank], .id = physical};
  }

  RegisterId take(size_t bank, uint32_t preferred) {
    invariant(free_[bank] != 0, "no register is free");
    const int physical = std::countr_zero((free_[bank] & preferred) != 0 ? free_[bank] & preferred : free_[bank]);
    free_[bank] &= ~(1U << physical);
    return physical;
  }

  // Frees the registers whose lives end at the instruction.
  void release(int32_t at) {
    for (size_t bank = 0; bank < kBankCount; ++bank) free_[bank] |= std::exchange(steps_[at].freed[bank], 0);
  }

  // Has one spilled source read from memory, and moves the others to registers that are free again after it.
  void reload_sources(int32_t at) {
    Instruction& instruction = program_.instructions[at];
    if (const int folded = folded_field(instruction); folded >= 0) {
      Field& field = instruction.fields[folded];
      const uint8_t bytes = field.bytes;
      field = home_of(field.id);
      field.bytes = bytes;
    }
    for_each_read(instruction, [&](RegisterId id) {
      Life& life = lives_[id];
      if (!life.is_spilled || life.reloaded_at == at) return;
      life.reloaded_at = at;
      life.physical = take(life.bank, 0);
      steps_[at].freed[life.bank] |= 1U << life.physical;
      assigned_.push_back(
          {.opcode = file_.move_opcode, .fields = {whole_register(life.bank, life.physical), home_of(id)}});
    });
  }

  void assign(int32_t at) {
    const RegisterId result = steps_[at].result;
    const bool spills_result = result != kNoRegister && lives_[result].is_spilled;
    if (spills_result && program_.registers[result].is_hoisted) return;
    if (reads_spilled(at)) reload_sources(at);
    Instruction& instruction = assigned_.emplace_back(program_.instructions[at]);
    std::array<uint32_t, kBankCount> sources{};
    for_each_read(instruction, [&](RegisterId& id) {
      const Life& life = lives_[id];
      sources[life.bank] |= 1U << life.physical;
      id = life.physical;
    });
    release(at);
    if (steps_[at].sets_result) instruction.fields[0].id = place_result(result, at, sources);
    if (spills_result) {
      const Field from = whole_register(bank_of(result), instruction.fields[0].id);
      assigned_.push_back({.opcode = file_.move_opcode, .fields = {home_of(result), from}});
    }
  }

  // The register of a source that has just died saves a move, where an instruction overwrites one of its sources.
  RegisterId place_result(RegisterId result, int32_t at, const std::array<uint32_t, kBankCount>& sources) {
    Life& life = lives_[result];
    const size_t bank = bank_of(result);
    if (!life.is_spilled && life.begin < at) return life.physical;
    const RegisterId physical = take(bank, sources[bank]);
    life.physical = physical;
    steps_[life.is_spilled ? at : life.end].freed[bank] |= 1U << physical;
    return physical;
  }

  Program& program_;
  const RegisterFile& file_;
  std::vector<Life> lives_;
  std::vector<Step> steps_;
  std::vector<RegisterId> reads_;
  std::array<int, kBankCount> room_{};  // How many registers no life takes.
  // The lives that have begun and are not spilled, the oldest first. Some may have ended.
  std::array<std::vector<RegisterId>, kBankCount> kept_;
  std::array<uint32_t, kBankCount> free_{};
  std::array<std::vector<Slot>, kBankCount> slots_;
  std::vector<Instruction> assigned_;
};

}  // namespace

void allocate_registers(Program& program, const RegisterFile& file) {
  hoist_constants(program, file.move_opcode, file.bytes[static_cast<size_t>(Bank::kVector)]);
  Allocator(program, file).run();
}

}  // namespace isograd::jit
