// An executable that holds each large array only from the first kernel that needs it to the last.
#pragma once

#include "ir/executable.h"

namespace isograd {

// A run calls it between kernels, on the caller's thread.
class Lender {
 public:
  virtual ~Lender() = default;

  virtual std::byte* make_output(int index) = 0;
  // The run will not touch this input again.
  virtual void take_back_input(int index) = 0;
};

class FrugalExecutable : public Executable {
 public:
  // As run(), but outputs of kLargeBlockBytes or more may be null, and are then asked for.
  virtual void run_frugally(std::span<std::byte* const> inputs, std::span<std::byte*> outputs,
                            Lender& lender) const = 0;
};

}  // namespace isograd
