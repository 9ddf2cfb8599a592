// The subcommands of `isograd`. Each throws an Error on bad input.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "runtime/backend.h"

namespace isograd {

struct Request {
  std::string path;    // A graph's file, or a sample's folder.
  std::string graph;   // Which graph of several.
  std::string inputs;  // May be empty, as may `output`.
  std::string output;
  std::string stage;  // Without one, `explain` draws a picture.
  BackendChoice backend;
  double seconds = 0.5;
  bool json = false;
  bool profile = false;
  bool find_nan = false;
  bool accuracy = false;
  bool dot = false;
};

struct Streams {
  std::ostream& out;
  std::ostream& notices;
};

void run_command(const Request& request, const Streams& streams);
// Throws an Error too if a back end differs from the interpreter.
void check_command(const Request& request, const Streams& streams);
void bench_command(const Request& request, const Streams& streams);
void explain_command(const Request& request, const Streams& streams);

std::vector<std::string> stage_names();

}  // namespace isograd
