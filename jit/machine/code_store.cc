#include "jit/machine/code_store.h"

#include <asmjit/core.h>

#include <cstring>

#include "ir/error.h"

namespace isograd::jit {

struct CodeStore::Memory : asmjit::JitAllocator {};

CodeStore::CodeStore() : memory_(std::make_unique<Memory>()) {}

CodeStore::~CodeStore() = default;

Function CodeStore::add(std::span<const uint8_t> code) {
  void* executable = nullptr;
  void* writable = nullptr;
  const asmjit::Error error = memory_->alloc(&executable, &writable, code.size());
  if (error != asmjit::kErrorOk) fail("cannot get executable memory: ", asmjit::DebugUtils::errorAsString(error));
  const asmjit::VirtMem::ProtectJitReadWriteScope writing(executable, code.size());
  std::memcpy(writable, code.data(), code.size());
  return reinterpret_cast<Function>(executable);
}

}  // namespace isograd::jit
