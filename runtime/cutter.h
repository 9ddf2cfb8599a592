// Cuts a captured graph into the pieces that run between the host's calls, and numbers the values that pass between
// them.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "ir/captured.h"

namespace isograd {

// The calls of a range of nodes, as a graph of their own. Registers hold what lives between pieces.
struct Piece {
  CapturedGraph graph;
  std::vector<int> whole_nodes;  // For each of the graph's nodes, its number in the whole graph.
  std::vector<int> inputs;       // The register of each input node. Those nodes come first.
  std::vector<int> results;      // The register of each result.
  std::vector<int> last_reads;   // The inputs' registers that nothing later reads.
};

class Cutter {
 public:
  Cutter(const CapturedGraph& graph, const std::function<bool(const CapturedNode&)>& is_host_call);

  // The graph's own inputs have the first registers.
  [[nodiscard]] int input_count() const { return input_count_; }
  [[nodiscard]] bool is_host_call(int node) const { return roles_[node] == Role::kHostCall; }
  [[nodiscard]] bool is_compiled(int node) const { return roles_[node] == Role::kCompiled; }
  // The subscripts of a host call's result, or of an opaque value. They are taken at once, so that they cut nothing.
  [[nodiscard]] const std::map<int, std::vector<int>>& picks() const { return picks_; }
  // The last node that needs a value. For a result it is past the end.
  [[nodiscard]] int last_use(int node) const { return last_uses_[node]; }

  int register_of(int node);
  [[nodiscard]] int register_count() const { return register_count_; }
  // The argument, with registers in place of nodes.
  Argument in_registers(const Argument& argument);
  // The range holds no host call.
  Piece cut(int begin, int end);
  // The same, with the graph's own results first, and in their order.
  Piece cut_as_returned(int begin, int end);

 private:
  enum class Role : uint8_t { kGiven, kHostCall, kPick, kCompiled };

  void note_uses(int node);

  const CapturedGraph& graph_;
  std::vector<Role> roles_;
  std::vector<int> last_uses_;
  std::vector<int> registers_;
  std::vector<int> sizes_;  // The inputs that are annotated as numbers, and so give the symbols their values.
  std::map<int, std::vector<int>> picks_;
  int input_count_ = 0;
  int register_count_ = 0;
};

// Calls visit(index) with a reference to each NodeRef's index.
template <typename AnyArgument, typename Visit>
void for_each_reference(AnyArgument& argument, const Visit& visit) {
  if (auto* reference = std::get_if<NodeRef>(&argument.value)) visit(reference->index);
  if (auto* items = std::get_if<ArgumentList>(&argument.value)) {
    for (auto& item : *items) for_each_reference(item, visit);
  }
}

template <typename AnyNode, typename Visit>
void for_each_operand(AnyNode& node, const Visit& visit) {
  for (auto& argument : node.args) for_each_reference(argument, visit);
  for (auto& keyword : node.kwargs) for_each_reference(keyword.second, visit);
}

}  // namespace isograd
