// Moves one thread between stacks. swapcontext would make a system call each time.
#pragma once

// Saves the running stack in `from`, and goes on with `to`.
extern "C" void isograd_switch_stack(void** from, void* to);

namespace isograd::cuda::emulator {

// A stack to switch to, which starts in `function`. That must never return, and `top` must be a multiple of 16.
void* prepare_stack(void** top, void (*function)());

}  // namespace isograd::cuda::emulator
