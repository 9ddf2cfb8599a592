// Finds the backward graphs of one compiled function that differ only in their numbers, so that they share a capture.
//
// The body is C++, which may branch on a size, so each shape is traced. But the graphs of two shapes are usually the
// same calls with other numbers: a shape to view, or the count that a mean divides by. Such graphs have one "form".
// The numbers that have differed are its "holes":
//
//   for f32[4, 17]    div(expand(tangent, [4, 17]), 68.0)
//   for f32[4, 20]    div(expand(tangent, [4, 20]), 80.0)
//   their form        div(expand(tangent, [4,  _]),    _)
//
// A capture has the form in its key, and takes the holes among its `scalars`. Filling the holes gives back each graph
// exactly, whatever the body did, and a graph gives the same bits whether a number is a literal or an input
// (frontend/aten/segment.h). The first graph's form has no holes, so a function with one shape pays nothing.
#pragma once

#include <cstdint>
#include <list>
#include <vector>

#include "autograd/tape/key.h"
#include "autograd/tensor.h"
#include "base/fork_safe.h"
#include "ir/captured.h"

namespace isograd::autograd {

// One graph's.
struct Form {
  int64_t id = 0;                        // Unique in the process. A form that gains holes is a new one.
  std::vector<bool> is_hole;             // For each number of each call.
  std::vector<Scalar::Number> fillings;  // What this graph has in the holes.
};

// Threads may share one.
class Forms {
 public:
  Form find(const CapturedGraph& graph);

 private:
  // The graphs with the same calls.
  struct Family {
    Key calls;
    std::vector<uint64_t> numbers;  // The bits of the first graph's.
    std::vector<bool> is_hole;
    int64_t form_id;
  };

  Mutex mutex_;
  std::list<Family> families_;  // The last one used comes first.
};

// Puts other arguments in the holes of a graph's calls, which it must be given in the graph's order.
class HoleFiller {
 public:
  // Takes an argument for each hole.
  HoleFiller(const Form& form, ArgumentList fillings) : form_(form), fillings_(std::move(fillings)) {}

  void fill(CapturedNode& call);

 private:
  const Form& form_;
  ArgumentList fillings_;
  size_t next_number_ = 0;
  size_t next_hole_ = 0;
};

}  // namespace isograd::autograd
