// Runs a call beside itself in f64, and measures how many digits each node keeps.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runtime/debug/replay.h"

namespace isograd::debug {

// Digits are decimal: -log10 of the relative error in the 2-norm, from 0 up to what the type can hold.
struct Accuracy {
  struct Loss {
    int node;
    double lost;  // Against the least accurate operand.
    double left;
  };

  std::vector<std::pair<std::string, double>> results;  // The floating ones.
  std::vector<Loss> losses;                             // Of each node that computes floats, the largest first.
};

// Inputs, constants and random numbers keep their values, so only the rounding of arithmetic counts.
Accuracy measure_accuracy(const Replay& replay);

}  // namespace isograd::debug
