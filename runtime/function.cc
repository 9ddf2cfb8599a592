#include "runtime/function.h"

#include <deque>
#include <map>
#include <mutex>
#include <type_traits>

#include "base/error.h"
#include "base/fork_safe.h"
#include "runtime/cutter.h"
#include "runtime/segment.h"
#include "runtime/watcher.h"

namespace isograd {
namespace {

// After one operator has caused this many cuts, the range is cut before all of its calls at once. Each cut copies and
// lowers the rest of the range again, so one at a time would take quadratic time.
constexpr int kMostSingleCuts = 8;

// Here a NodeRef is the number of a register.
Datum fetch(const Argument& argument, const Data& registers) {
  return std::visit(
      [&]<typename T>(const T& content) -> Datum {
        if constexpr (std::is_same_v<T, NodeRef>) {
          return registers[content.index];
        } else if constexpr (std::is_same_v<T, ArgumentList>) {
          Data items;
          items.reserve(content.size());
          for (const Argument& item : content) items.push_back(fetch(item, registers));
          return {std::move(items)};
        } else {
          return {content};
        }
      },
      argument.value);
}

Data fetch_all(const ArgumentList& arguments, const Data& registers) {
  Data values;
  values.reserve(arguments.size());
  for (const Argument& argument : arguments) values.push_back(fetch(argument, registers));
  return values;
}

// A node that is not compiled: a call of the host's, or a subscript of what one gave.
struct HostStep {
  int node = 0;
  bool is_pick = false;
  ArgumentList args;            // With registers in place of nodes.
  int result = 0;               // A register.
  std::vector<int> last_reads;  // The registers that are dead after it.
};

// The nodes [begin, end), which hold no host call. It has a segment until lowering shows that it must be cut, and from
// then on sub-ranges instead, so the ranges form a tree whose leaves run in order.
struct Range {
  int begin = 0;
  int end = 0;
  std::shared_ptr<Segment> segment;
  std::vector<Range*> parts;
  std::unique_ptr<const Piece> watched;  // The whole range as a Watcher sees it, made on first use.
};

}  // namespace

class Function::Driver {
 public:
  Driver(CapturedGraph graph, const NodeTest& is_host_call, CompileHook compiler, size_t fewest_programs)
      : graph_(std::move(graph)), compilation_{std::move(compiler), fewest_programs}, cutter_(graph_, is_host_call) {
    for (const auto& [root, picks] : cutter_.picks()) {
      if (!cutter_.is_host_call(root)) add_picks(root);
    }
    const int count = static_cast<int>(graph_.nodes.size());
    int begin = -1;
    for (int node = 0; node <= count; ++node) {
      if (node < count && !cutter_.is_host_call(node)) {
        if (begin < 0 && cutter_.is_compiled(node)) begin = node;
        continue;
      }
      if (begin >= 0) steps_.emplace_back(add_range(std::exchange(begin, -1), node));
      if (node == count) break;
      add_host_step(node, false);
      add_picks(node);
    }
    for (const Argument& result : graph_.results) results_.push_back(cutter_.in_registers(result));
    register_count_ = cutter_.register_count();
  }

  Data call(Data inputs, const BackendChoice& backend, Host& host, Watcher* watcher) {
    require_count(inputs);
    CallState state{std::move(inputs), backend, host, watcher};
    state.registers.resize(register_count_);
    for (const auto& step : steps_) {
      if (const auto* range = std::get_if<Range*>(&step)) {
        watcher == nullptr ? run(*range, state) : run_watched(*range, state);
      } else {
        run(std::get<HostStep>(step), state);
      }
    }
    return fetch_all(results_, state.registers);
  }

  bool prepare(Data inputs, const BackendChoice& backend, Host& host) {
    require_count(inputs);
    if (steps_.empty()) return true;
    Range* const* range = steps_.size() == 1 ? std::get_if<Range*>(steps_.data()) : nullptr;
    if (range == nullptr) return false;
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Segment> segment = (*range)->segment;
    lock.unlock();
    CallState state{.registers = std::move(inputs), .backend = backend, .host = host, .only_compiles = true};
    return segment && !segment->run(state);
  }

  [[nodiscard]] const CapturedGraph& graph() const { return graph_; }
  [[nodiscard]] int input_count() const { return cutter_.input_count(); }
  [[nodiscard]] int64_t compile_count() const { return compilation_.count; }

 private:
  void require_count(const Data& inputs) const {
    require(std::ssize(inputs) == input_count(), graph_.file, ": the graph takes ", input_count(), " inputs, not ",
            inputs.size());
  }

  Range* add_range(int begin, int end) {
    return &ranges_.emplace_back(Range{begin, end, std::make_shared<Segment>(cutter_.cut(begin, end), compilation_)});
  }

  void add_host_step(int node, bool is_pick) {
    const CapturedNode& call = graph_.nodes[node];
    HostStep step{.node = node, .is_pick = is_pick, .result = cutter_.register_of(node)};
    for (const Argument& argument : call.args) step.args.push_back(cutter_.in_registers(argument));
    for (const auto& keyword : call.kwargs) step.args.push_back(cutter_.in_registers(keyword.second));
    for_each_operand(call, [&](int operand) {
      if (cutter_.last_use(operand) == node) step.last_reads.push_back(cutter_.register_of(operand));
    });
    if (cutter_.last_use(node) < node) step.last_reads.push_back(step.result);
    steps_.emplace_back(std::move(step));
  }

  void add_picks(int root) {
    const auto found = cutter_.picks().find(root);
    if (found == cutter_.picks().end()) return;
    for (const int pick : found->second) add_host_step(pick, true);
  }

  void run(const HostStep& step, CallState& state) const {
    const CapturedNode& node = graph_.nodes[step.node];
    const Datum* source = step.is_pick ? &state.registers[std::get<NodeRef>(step.args[0].value).index] : nullptr;
    Datum result;
    if (const Data* items = source != nullptr ? std::get_if<Data>(&source->value) : nullptr) {
      const int64_t index = std::get<int64_t>(step.args[1].value);
      if (index < -std::ssize(*items) || index >= std::ssize(*items)) {
        throw Error(cat("a list of ", items->size(), " has no item ", index)).at(place_of(graph_, node));
      }
      result = (*items)[index < 0 ? index + std::ssize(*items) : index];
    } else {
      result = state.host.call(step.node, node, fetch_all(step.args, state.registers));
    }
    state.set(step.result, std::move(result));
    for (const int read : step.last_reads) state.registers[read] = {};
  }

  void run(Range* whole, CallState& state) {
    absl::InlinedVector<Range*, 4> pending = {whole};
    while (!pending.empty()) {
      Range* range = pending.back();
      std::unique_lock lock(mutex_);
      const std::shared_ptr<Segment> segment = range->segment;
      if (!segment) {
        pending.pop_back();
        pending.insert(pending.end(), range->parts.rbegin(), range->parts.rend());
        continue;
      }
      lock.unlock();
      const std::optional<int> cut = segment->run(state);
      if (cut) {
        split(*range, *cut);
      } else {
        pending.pop_back();
      }
    }
  }

  void run_watched(Range* range, CallState& state) {
    std::unique_lock lock(mutex_);
    if (!range->watched) range->watched = std::make_unique<Piece>(cutter_.cut_as_returned(range->begin, range->end));
    lock.unlock();
    const Piece& piece = *range->watched;
    const auto values_in = [&](const std::vector<int>& registers) {
      Data values;
      values.reserve(registers.size());
      for (const int index : registers) values.push_back(state.registers[index]);
      return values;
    };
    const int number = steps_.size() == 1 ? 0 : ++state.watched_parts;
    state.watcher->begin({piece.graph, piece.whole_nodes, number}, values_in(piece.inputs));
    run(range, state);
    state.watcher->end(values_in(piece.results));
  }

  void split(Range& range, int node) {
    const std::scoped_lock lock(mutex_);
    if (!range.segment) return;
    const std::string& target = graph_.nodes[node].target;
    const bool cuts_all = ++cuts_by_target_[target] > kMostSingleCuts;
    std::vector<Range*> parts = {add_range(range.begin, node)};
    for (int next = node + 1; cuts_all && next < range.end; ++next) {
      if (!cutter_.is_compiled(next) || graph_.nodes[next].target != target) continue;
      parts.push_back(add_range(std::exchange(node, next), next));
    }
    parts.push_back(add_range(node, range.end));
    range.parts = std::move(parts);
    range.segment = nullptr;
  }

  const CapturedGraph graph_;
  std::vector<std::variant<Range*, HostStep>> steps_;
  ArgumentList results_;  // With registers in place of nodes.
  int register_count_ = 0;
  Compilation compilation_;

  Mutex mutex_;  // Guards all below, which changes when a call finds a new cut.
  Cutter cutter_;
  std::deque<Range> ranges_;
  std::map<std::string, int> cuts_by_target_;
};

Function::Function(CapturedGraph graph, const NodeTest& is_host_call, CompileHook compiler, size_t fewest_programs)
    : driver_(std::make_unique<Driver>(std::move(graph), is_host_call, std::move(compiler), fewest_programs)) {}

Function::~Function() = default;

Data Function::call(Data inputs, const BackendChoice& backend, Host& host, Watcher* watcher) const {
  return driver_->call(std::move(inputs), backend, host, watcher);
}

bool Function::prepare(Data inputs, const BackendChoice& backend, Host& host) const {
  return driver_->prepare(std::move(inputs), backend, host);
}

const CapturedGraph& Function::graph() const { return driver_->graph(); }
int Function::input_count() const { return driver_->input_count(); }
int64_t Function::compile_count() const { return driver_->compile_count(); }

}  // namespace isograd
