#include "cuda/emulator/switch_stack.h"

// A saved stack holds the registers that a call must keep, and above them the address to go on at.
asm(R"(
  .pushsection .text
  .p2align 4
  .globl isograd_switch_stack
  .hidden isograd_switch_stack
  .type isograd_switch_stack, @function
isograd_switch_stack:
)"
#ifdef __x86_64__
    R"(
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
)"
#else
    R"(
  stp x19, x20, [sp, -160]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]; stp x25, x26, [sp, 48]
  stp x27, x28, [sp, 64]; stp d8, d9, [sp, 80]; stp d10, d11, [sp, 96]; stp d12, d13, [sp, 112]
  stp d14, d15, [sp, 128]; stp x30, x29, [sp, 144]
  mov x2, sp; str x2, [x0]
  mov sp, x1
  ldp x30, x29, [sp, 144]; ldp d14, d15, [sp, 128]
  ldp d12, d13, [sp, 112]; ldp d10, d11, [sp, 96]; ldp d8, d9, [sp, 80]; ldp x27, x28, [sp, 64]
  ldp x25, x26, [sp, 48]; ldp x23, x24, [sp, 32]; ldp x21, x22, [sp, 16]; ldp x19, x20, [sp], 160
)"
#endif
    R"(
  ret
  .popsection
)");

namespace isograd::cuda::emulator {

// The function finds the stack aligned as after a call, and no caller's frame.
void* prepare_stack(void** top, void (*function)()) {
#ifdef __x86_64__
  constexpr int kSavedRegisters = 6;
#else
  constexpr int kSavedRegisters = 18;
#endif
  top[-1] = nullptr;
  top[-2] = reinterpret_cast<void*>(function);
  return static_cast<void*>(top - 2 - kSavedRegisters);
}

}  // namespace isograd::cuda::emulator
