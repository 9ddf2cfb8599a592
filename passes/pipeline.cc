#include "passes/pipeline.h"

#include <algorithm>
#include <array>

#include "ir/math/float_environment.h"
#include "passes/elide_copies.h"
#include "passes/graph_passes.h"
#include "passes/inputs_in_place.h"
#include "passes/kernels.h"
#include "passes/loops/form_loops.h"
#include "passes/place_buffers.h"
#include "passes/rewrite.h"
#include "passes/schedule.h"
#include "passes/sorted_places.h"

namespace isograd {
namespace {

constexpr std::array kPasses = {
    Pass{"simplify", simplify},
    Pass{"remove_dead_code", remove_dead_code},
    Pass{"integer_products", integer_products},
    Pass{"merge_common_subexpressions", merge_common_subexpressions},
    Pass{"gather_early", gather_early},
    Pass{"add_parts", add_parts},
    Pass{"choose_layouts", choose_layouts},
    Pass{"resize_reductions", resize_reductions},
    Pass{"simplify", simplify},
    Pass{"merge_common_subexpressions", merge_common_subexpressions},
    Pass{"materialise", materialise},
    Pass{"remove_dead_code", remove_dead_code},
};

// Loops are formed after this many passes.
constexpr size_t kPassesBeforeLoops = 2;

// A value that is written to an input can be made right there only once every check has passed. So the jobs that make
// such values wait for a new job, which needs the checks. Those that a check needs itself cannot, and keep their copy.
void put_checks_first(std::vector<Job>& jobs, std::vector<int> checks, const Stages& stages) {
  std::vector<bool> feeds_check(jobs.size());
  for (std::vector<int> pending = checks; !pending.empty();) {
    const int job = pending.back();
    pending.pop_back();
    if (feeds_check[job]) continue;
    feeds_check[job] = true;
    pending.insert(pending.end(), jobs[job].needs.begin(), jobs[job].needs.end());
  }
  std::vector<bool> is_written_back(stages.buffers.size());
  for (const Stage& stage : stages.stages) {
    const BufferId source = stage.role == Stage::Role::kWrite ? stages.buffer_of[stage.reads[0].base] : -1;
    if (source >= 0 && stages.buffers[source].home == Buffer::Home::kArena) is_written_back[source] = true;
  }
  const int barrier = static_cast<int>(jobs.size());
  for (int job = 0; job < barrier; ++job) {
    if (!feeds_check[job] && std::ranges::any_of(jobs[job].buffers, [&](int id) { return is_written_back[id]; })) {
      jobs[job].needs.push_back(barrier);
    }
  }
  jobs.push_back({.needs = std::move(checks)});
}

std::vector<Kernel> in_run_order(std::vector<std::optional<Kernel>> kernels, const Stages& stages,
                                 const Fusion& fusion) {
  std::vector<Job> jobs(kernels.size());
  std::vector<int> writes;
  for (size_t id = 0; id < stages.stages.size(); ++id) {
    const int group = fusion.group_of[id];
    if (stages.stages[id].role == Stage::Role::kWrite) writes.push_back(group);
    for (const Edge& edge : stages.stages[id].edges) {
      if (fusion.group_of[edge.producer] != group) jobs[group].needs.push_back(fusion.group_of[edge.producer]);
    }
  }
  std::vector<int> checks;
  for (int group = 0; group < std::ssize(jobs); ++group) {
    std::ranges::sort(jobs[group].needs);
    if (!kernels[group]) continue;
    jobs[group].buffers = kernels[group]->buffers;
    if (writes_check(stages.buffers, *kernels[group])) checks.push_back(group);
  }
  if (!writes.empty() && !checks.empty()) put_checks_first(jobs, std::move(checks), stages);
  std::vector<int64_t> bytes;
  bytes.reserve(stages.buffers.size());
  for (const Buffer& buffer : stages.buffers) bytes.push_back(buffer.home == Buffer::Home::kArena ? buffer.bytes : 0);

  // Writes to inputs come last, in their own order, so every read sees the old value.
  std::vector<int> order = schedule(jobs, bytes);
  std::erase_if(order, [&](int job) {
    return job >= std::ssize(kernels) || stages.stages[fusion.groups[job].members[0]].role == Stage::Role::kWrite;
  });
  order.insert(order.end(), writes.begin(), writes.end());
  std::vector<Kernel> ordered;
  ordered.reserve(order.size());
  for (const int group : order) {
    if (kernels[group]) ordered.push_back(std::move(*kernels[group]));
  }
  return ordered;
}

Graph after(std::span<const Pass> passes, Graph graph, const Target& target) {
  for (const Pass& pass : passes) graph = pass.run(std::move(graph), target);
  return graph;
}

Plan plan_kernels(Graph graph, std::span<const LoopCall> loops, const Target& target) {
  Stages stages = make_stages(graph, loops, target);
  const Fusion fusion = fuse(graph, stages.stages, target);
  Plan plan;
  plan.kernels = in_run_order(make_kernels(graph, stages, fusion), stages, fusion);
  plan.buffers = std::move(stages.buffers);
  plan.checks = std::move(graph.checks);
  plan.sources = std::move(graph.sources);
  const size_t kernels = plan.kernels.size();
  elide_copies(plan);
  if (plan.kernels.size() < kernels) target.note(Shortcut::kElidedCopy);
  if (change_inputs_in_place(plan)) target.note(Shortcut::kInputInPlace);
  find_sorted_places(plan);
  place_buffers(plan);
  for (const auto& [body, trips] : stages.bodies)
    plan.repeats.push_back(std::make_shared<Repeat>(Repeat{make_plan(*body, target), trips, !body->outputs.empty()}));
  return plan;
}

}  // namespace

std::span<const Pass> graph_passes() { return kPasses; }

bool has_integer_product(const Graph& graph) {
  return std::ranges::any_of(graph.nodes, [](const Node& node) {
    return node.op == Op::kRepeat ? has_integer_product(*node.body.graph) : is_integer_product(node);
  });
}

Plan make_plan(const Graph& graph, const Target& target) {
  const FloatEnvironment environment;
  Graph outer = after(graph_passes().first(kPassesBeforeLoops), graph, target);
  FormedLoops formed = form_loops(outer, target);
  if (!formed.calls.empty()) outer = after(graph_passes().first(kPassesBeforeLoops), std::move(outer), target);
  Plan plan =
      plan_kernels(after(graph_passes().subspan(kPassesBeforeLoops), std::move(outer), target), formed.calls, target);
  for (LoopDraft& draft : formed.drafts) {
    Loop loop{std::move(draft.nest)};
    for (Graph& step : draft.graphs)
      loop.subplans.push_back(plan_kernels(after(kPasses, std::move(step), target), {}, target));
    plan.loops.push_back(std::make_shared<Loop>(std::move(loop)));
  }
  return plan;
}

}  // namespace isograd
