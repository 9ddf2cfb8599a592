// Turns allocated instructions into bytes, through asmjit's assembler.
#include <asmjit/x86.h>
#include <unistd.h>

#include <bit>
#include <ranges>

#include "jit/machine/allocator.h"
#include "jit/machine/assembly.h"
#include "jit/machine/x86.h"
#include "jit/machine/x86_machine.h"

namespace isograd::jit {
namespace x86 {
namespace {

namespace ax = asmjit::x86;

// rax and rdx are kept for division and the entry, and k0 cannot mask.
constexpr uint32_t kUsableWords = 0xffff & ~(1U << ax::Gp::kIdAx | 1U << ax::Gp::kIdDx | 1U << ax::Gp::kIdSp);
constexpr uint32_t kUsableMasks = 0xfe;
constexpr int32_t kPage = 4096;
constexpr std::array kCalleeSaved = {ax::rbx, ax::rbp, ax::r12, ax::r13, ax::r14, ax::r15};

class Encoder : Assembly<ax::Assembler> {
 public:
  Encoder(int label_count, std::string* listing) : Assembly(asmjit::Arch::kX64, label_count, listing) {}

  std::vector<uint8_t> run(const Program& program, const std::string& pool) {
    ax::Assembler& a = assembler_;
    const ax::Mem caller_stack = ax::qword_ptr(ax::rsp, program.stack_bytes);
    for (const ax::Gp& saved : kCalleeSaved) a.push(saved);
    a.mov(ax::rax, ax::rsp);
    // A large frame must not step over the page that guards the end of the stack.
    for (int32_t page = kPage; page <= program.stack_bytes; page += kPage)
      a.test(ax::qword_ptr(ax::rsp, -page), ax::rax);
    a.sub(ax::rsp, program.stack_bytes + 8);
    a.and_(ax::rsp, -64);
    a.mov(caller_stack, ax::rax);
    a.addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
    for (const Instruction& instruction : program.instructions) {
      if (program.pads_jumps) pad_if_jump(instruction.opcode);
      encode(instruction);
    }
    a.mov(ax::rsp, caller_stack);
    for (const ax::Gp& saved : std::views::reverse(kCalleeSaved)) a.pop(saved);
    a.vzeroupper();
    a.ret();
    embed_pool(pool);
    return finish();
  }

 private:
  // Skylake and its heirs do not cache the decoding of a jump that, with its comparison, touches the end of a window.
  // The loop around it then runs at the speed of the decoders.
  void pad_if_jump(uint32_t opcode) {
    constexpr uint32_t kWindowBytes = 32;
    constexpr uint32_t kLongestJumpBytes = 14;
    const bool starts_jump =
        opcode == Id::kIdCmp || opcode == Id::kIdKortestw || opcode == Id::kIdVtestps || opcode == Id::kIdJmp;
    if (starts_jump && assembler_.offset() % kWindowBytes + kLongestJumpBytes >= kWindowBytes) {
      assembler_.align(asmjit::AlignMode::kCode, kWindowBytes);
    }
  }

  [[nodiscard]] ax::Mem address(const Field& field) const {
    const auto offset = static_cast<int32_t>(field.value);
    if (field.id == kPoolBase) return ax::ptr(pool_, offset, field.bytes);
    const ax::Gp base = field.id == kStackBase ? ax::rsp : ax::gpq(field.id);
    if (field.index == kNoRegister) return ax::ptr(base, offset, field.bytes);
    return ax::ptr(base, ax::gpq(field.index), std::countr_zero(field.scale), offset, field.bytes);
  }

  [[nodiscard]] asmjit::Operand operand(const Field& field) const {
    switch (field.kind) {
      case Field::Kind::kNone: return {};
      case Field::Kind::kMemory: return address(field);
      case Field::Kind::kImmediate: return asmjit::Imm(field.value);
      case Field::Kind::kLabel: return labels_[field.value];
      case Field::Kind::kRegister: break;
    }
    if (field.bank == Bank::kGeneral) return ax::gpq(field.id);
    if (field.bank == Bank::kMask) return ax::k(field.id);
    if (field.bytes == 16) return ax::xmm(field.id);
    return field.bytes == 32 ? asmjit::Operand(ax::ymm(field.id)) : ax::zmm(field.id);
  }

  void move(const asmjit::Operand& to, const asmjit::Operand& from) {
    if (to == from) return;
    const auto& reg = (to.isReg() ? to : from).as<ax::Reg>();
    assembler_.emit(reg.isGp() ? Id::kIdMov : reg.isKReg() ? Id::kIdKmovw : Id::kIdVmovups, to, from);
  }

  // x86's fma overwrites one of its sources, and only its last can be memory.
  void fma(bool is_f32, const asmjit::Operand& result, asmjit::Operand a, asmjit::Operand b, const asmjit::Operand& c) {
    if (a.isMem() || result == b) std::swap(a, b);
    if (result == c) {
      assembler_.emit(is_f32 ? Id::kIdVfmadd231ps : Id::kIdVfmadd231pd, result, a, b);
      return;
    }
    move(result, a);
    if (b.isMem()) {
      assembler_.emit(is_f32 ? Id::kIdVfmadd132ps : Id::kIdVfmadd132pd, result, c, b);
    } else {
      assembler_.emit(is_f32 ? Id::kIdVfmadd213ps : Id::kIdVfmadd213pd, result, b, c);
    }
  }

  void add_multiple(const asmjit::Operand& total, const asmjit::Operand& a, const ax::Mem& element) {
    const bool is_f32 = element.size() == sizeof(float);
    fma(is_f32, total, a, is_f32 ? element._1to16() : element._1to8(), total);
  }

  void encode(const Instruction& instruction) {
    std::array<asmjit::Operand, 5> o;
    size_t count = 0;
    for (const Field& field : instruction.fields) {
      if (field.kind == Field::Kind::kNone) break;
      o[count++] = operand(field);
    }
    switch (instruction.opcode) {
      case kMove: move(o[0], o[1]); break;
      case kBind: assembler_.bind(o[0].as<asmjit::Label>()); break;
      case kArguments: move(o[0], ax::rdi); break;
      case kFmaF32:
      case kFmaF64: fma(instruction.opcode == kFmaF32, o[0], o[1], o[2], o[3]); break;
      case kAddMultiple: add_multiple(o[0], o[1], o[2].as<ax::Mem>()); break;
      case kDivide:
        move(ax::rax, o[1]);
        assembler_.cqo();
        assembler_.emit(Id::kIdIdiv, o[2]);
        move(o[0], ax::rax);
        break;
      case kOnTiles:
        for (size_t i = 1; i < count; ++i) {
          if (o[i].isImm()) o[i] = ax::tmm(static_cast<uint32_t>(instruction.fields[i].value));
        }
        assembler_.emitOpArray(static_cast<uint32_t>(instruction.fields[0].value), &o[1], count - 1);
        break;
      case Id::kIdVpdpbusd:
      case Id::kIdVpdpwssd:
        // A processor may have AVX-VNNI and no AVX-512.
        if (instruction.fields[0].bytes < 64) assembler_.vex();
        assembler_.emitOpArray(instruction.opcode, o.data(), count);
        break;
      case Id::kIdVblendmps:
      case Id::kIdVblendmpd: assembler_.k(o[3].as<ax::KReg>()).emit(instruction.opcode, o[0], o[1], o[2]); break;
      default: assembler_.emitOpArray(instruction.opcode, o.data(), count);
    }
  }
};

}  // namespace

std::vector<uint8_t> X86Machine::finish(std::string* listing) {
  allocate_registers(program(), {.usable = {kUsableWords, is_avx512() ? 0xffffffff : 0xffff, kUsableMasks},
                                 .bytes = {8, static_cast<uint8_t>(vector_bytes()), 2},
                                 .move_opcode = kMove});
  return Encoder(label_count(), listing).run(program(), pool());
}

}  // namespace x86

std::unique_ptr<Machine> make_x86_machine(int vector_bytes) { return std::make_unique<x86::X86Machine>(vector_bytes); }

bool host_runs_x86(int vector_bytes) {
  const asmjit::CpuInfo& host = asmjit::CpuInfo::host();
  if (host.arch() != asmjit::Arch::kX64) return false;
  const asmjit::CpuFeatures::X86& has = host.features().x86();
  if (vector_bytes == 32) return has.hasAVX2() && has.hasFMA() && has.hasF16C();
  return has.hasAVX512_F() && has.hasAVX512_BW() && has.hasAVX512_DQ() && has.hasAVX512_VL();
}

bool host_has_vnni(int vector_bytes) {
  const asmjit::CpuFeatures::X86& has = asmjit::CpuInfo::host().features().x86();
  return host_runs_x86(vector_bytes) && (vector_bytes == 32 ? has.hasAVX_VNNI() : has.hasAVX512_VNNI());
}

// Linux hands the registers to a process that asks for them, and its forked children keep them.
bool host_grants_amx() {
  constexpr int kRequestPermission = 0x1023;
  constexpr int kTileData = 18;
  constexpr int kArchPrctl = 158;  // On x86-64. Other processors' headers do not name it.
  const asmjit::CpuFeatures::X86& has = asmjit::CpuInfo::host().features().x86();
  return host_has_vnni(64) && has.hasAMX_TILE() && has.hasAMX_INT8() &&
         syscall(kArchPrctl, kRequestPermission, kTileData) == 0;
}

bool host_is_intel() { return asmjit::CpuInfo::host().isVendor("INTEL"); }

bool host_has_avx512_vbmi2() { return asmjit::CpuInfo::host().features().x86().hasAVX512_VBMI2(); }

bool host_has_avx512_fp16() { return asmjit::CpuInfo::host().features().x86().hasAVX512_FP16(); }

}  // namespace isograd::jit
