// Greedy fusion, in two sweeps that each take about linear time. A cluster is a kernel in the making.
//
// 1. Producer fusion (`sink`), from the last stage to the first. An elementwise stage or a gather moves into the
//    earliest cluster that uses it. If it is cheap, each other one gets a copy, and it need not be stored at all. Any
//    other stage, such as a reduction or a product, starts a cluster.
// 2. Consumer and sibling fusion (`join_earlier`), from the first cluster to the last. A cluster merges with one that
//    produces its operands, which gives a product its epilogue and a row kernel its further passes. It also merges with
//    one that reads the same array, so that the two share a pass over it.
//
// A softmax, with each cluster in brackets:
//
//   stages          m = max(x)    d = x - m    e = exp(d)    s = sum(e)    y = e / s
//   after sweep 1   [m]           [d, e, s]                                [y]
//   after sweep 2   [m, d, e, s, y]                          one row kernel, which passes over each row three times
//
// Sweep 1 cannot make a cycle, because a stage joins the earliest of its users. Sweep 2 could: if A feeds C both
// directly and through B, then A and C together would have to run both before and after B. `can_follow` searches for
// such a path. Each cluster has a position in a topological order, which confines the search to those between the two.
#include "passes/fusion.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <unordered_map>

#include "passes/rewrite.h"

namespace isograd {
namespace {

// A value is recomputed instead of stored only if it takes at most this many fast ops, and at most this many kernels
// use it. Beyond either, the repeated work and loads are taken to cost more than one store.
constexpr int kMostRecomputedOps = 3;
constexpr size_t kMostRecomputations = 4;
// Clusters that one cluster tries to merge with, latest first. Without a bound, a wide graph would take quadratic time.
constexpr size_t kMostCandidates = 8;
// Stages in a cluster that may merge with a sibling. A larger one is bound by its arithmetic, and gains little from
// sharing a load.
constexpr size_t kLargestSibling = 64;
// Edges that one search for a cycle may follow. A search that runs out refuses the merge, which is always safe.
constexpr int kSearchBudget = 512;

// A map of at least so many rows' totals gets a kernel of its own if it takes more steps than this.
constexpr int64_t kFewestRowsForMap = 64;
constexpr int64_t kMostStepsOnceARow = 16;
constexpr int64_t kStepsInMathFunction = 30;

// One edge of one stage.
struct Use {
  StageId stage;
  int edge;
};

using Uses = absl::InlinedVector<Use, 2>;

// The large buffers that other kernels make for a cluster. They must all exist at once when it runs. Fusing a sum of a
// hundred products into one kernel would keep a hundred results alive, so a cluster stops growing when it holds many.
class Holdings {
 public:
  void add(NodeId node, int64_t elements) {
    if (has(node)) return;
    sizes_.emplace_back(node, elements);
    elements_ += static_cast<double>(elements);
  }

  void add(const Holdings& other) {
    for (const auto& [node, elements] : other.sizes_) add(node, elements);
  }

  [[nodiscard]] bool is_full() const { return are_many(sizes_.size(), elements_); }

  [[nodiscard]] bool has_room_for(const Holdings& other) const {
    if (sizes_.empty()) return true;
    Holdings added;
    for (const auto& [node, elements] : other.sizes_) {
      if (!has(node)) added.add(node, elements);
    }
    return added.sizes_.empty() || !are_many(sizes_.size() + added.sizes_.size(), elements_ + added.elements_);
  }

 private:
  // Eight buffers, if together they have over a million elements. Smaller ones hardly raise the peak.
  static bool are_many(size_t buffers, double elements) { return buffers >= 8 && elements > 1e6; }

  [[nodiscard]] bool has(NodeId node) const {
    return std::ranges::any_of(sizes_, [&](const auto& size) { return size.first == node; });
  }

  absl::InlinedVector<std::pair<NodeId, int64_t>, 2> sizes_;  // A kernel's bounded size keeps it short.
  double elements_ = 0;
};

// A cluster has the number of the stage that started it. One that has been merged away has no members.
struct Cluster {
  Group group;
  StageId position = 0;  // No cluster has a lower one than a cluster that it depends on.
  Uses incoming;         // The edges that come from other clusters.
  bool follows_product = false;
  Holdings holdings;
};

class Fuser {
 public:
  Fuser(const Graph& graph, std::vector<Stage>& stages, const Target& target)
      : graph_(graph), stages_(stages), target_(target), original_count_(static_cast<StageId>(stages.size())) {}

  Fusion run() {
    uses_.resize(stages_.size());
    cluster_of_.resize(stages_.size());
    clusters_.resize(stages_.size());
    order_.resize(stages_.size());
    std::iota(order_.begin(), order_.end(), 0);
    for (StageId id = 0; id < original_count_; ++id) record_uses(id);
    find_cheap_stages();
    for (StageId id = original_count_ - 1; id >= 0; --id) sink(id);
    for (StageId id = 0; id < std::ssize(stages_); ++id) {
      for (int edge = 0; edge < std::ssize(stages_[id].edges); ++edge) {
        if (producer_cluster({id, edge}) != cluster_of_[id]) clusters_[cluster_of_[id]].incoming.push_back({id, edge});
      }
    }
    for (StageId id = 0; id < original_count_; ++id) {
      if (!clusters_[id].group.members.empty()) join_earlier(id);
    }
    return finish();
  }

 private:
  [[nodiscard]] Edge& edge_of(Use use) const { return stages_[use.stage].edges[use.edge]; }
  [[nodiscard]] int producer_cluster(Use use) const { return cluster_of_[edge_of(use).producer]; }
  [[nodiscard]] Op op_of(StageId id) const {
    return stages_[id].role == Stage::Role::kCompute ? graph_[stages_[id].node].op : Op::kUpdate;
  }

  [[nodiscard]] bool can_sink(StageId id) const { return is_elementwise(op_of(id)) || op_of(id) == Op::kGather; }

  void record_uses(StageId id) {
    for (int edge = 0; edge < std::ssize(stages_[id].edges); ++edge) {
      uses_[stages_[id].edges[edge].producer].push_back({id, edge});
    }
  }

  [[nodiscard]] bool reads_all_of(const Read& read, int64_t count) const {
    const Node& base = graph_[read.base];
    return base.op != Op::kConstant && base.op != Op::kIota && base.count() >= count;
  }

  // A stage is cheap to recompute if a few fast ops make it, from no more bytes than storing it would take.
  void find_cheap_stages() {
    std::vector<std::pair<int, int>> ops_and_bytes(stages_.size());
    is_cheap_.resize(stages_.size());
    for (StageId id = 0; id < original_count_; ++id) {
      const Stage& stage = stages_[id];
      const Op op = op_of(id);
      if (info(op).op_class != OpClass::kElementwise || op == Op::kDiv || op == Op::kRem || op == Op::kSqrt ||
          op == Op::kCopy) {
        continue;
      }
      auto& [ops, bytes] = ops_and_bytes[id] = {1, 0};
      for (const Read& read : stage.reads) {
        if (reads_all_of(read, read.window.count())) bytes += byte_size(graph_[read.base].dtype);
      }
      for (const Edge& edge : stage.edges) {
        if (edge.link != Edge::Link::kSameElement || !is_elementwise(op_of(edge.producer))) continue;
        ops += ops_and_bytes[edge.producer].first == 0 ? kMostRecomputedOps : ops_and_bytes[edge.producer].first;
        bytes += ops_and_bytes[edge.producer].second - byte_size(graph_[stages_[edge.producer].node].dtype);
      }
      is_cheap_[id] = ops <= kMostRecomputedOps && bytes <= byte_size(graph_[stage.node].dtype) && !stage.is_result;
      if (ops > kMostRecomputedOps) ops_and_bytes[id] = {};
    }
  }

  // Whether the stage is a product's only user, and so should become its epilogue. A kernel has at most one product, so
  // two such stages are kept out of one cluster.
  [[nodiscard]] bool follows_product(StageId id) const {
    return std::ranges::any_of(stages_[id].edges, [&](const Edge& edge) {
      return edge.link == Edge::Link::kSameElement && op_of(edge.producer) == Op::kDot &&
             uses_[edge.producer].size() == 1;
    });
  }

  // The cluster's loop nest once the stage has joined it, or none if it cannot. `uses` are the stage's uses in that
  // cluster.
  [[nodiscard]] std::optional<Space> space_with(int cluster, StageId id, const Space& space, const Uses& uses) const {
    const Cluster& host = clusters_[cluster];
    const bool is_in_registers =
        std::ranges::all_of(uses, [&](Use use) { return edge_of(use).link == Edge::Link::kSameElement; });
    if (!is_in_registers || std::ssize(host.group.members) >= target_.most_nodes_in_kernel || host.holdings.is_full() ||
        (host.follows_product && follows_product(id))) {
      return std::nullopt;
    }
    return merge(host.group.space, space);
  }

  void put(StageId id, int cluster, Space space) {
    cluster_of_[id] = cluster;
    clusters_[cluster].group.space = std::move(space);
    clusters_[cluster].group.members.push_back(id);
    clusters_[cluster].follows_product |= follows_product(id);
    for (const Edge& edge : stages_[id].edges) {
      const NodeId operand = stages_[edge.producer].node;
      const bool may_sink_too = edge.link == Edge::Link::kSameElement && can_sink(edge.producer);
      if (!may_sink_too && graph_[operand].count() >= clusters_[cluster].group.space.count) {
        clusters_[cluster].holdings.add(operand, graph_[operand].count());
      }
    }
  }

  // Sweep 1, for one stage. All its users have clusters already.
  void sink(StageId id) {
    const Space space = space_of(graph_, stages_[id]);
    std::map<int, Uses> users;
    if (can_sink(id)) {
      for (const Use use : uses_[id]) users[cluster_of_[use.stage]].push_back(use);
    }
    const auto can_host = [&](const auto& user) { return space_with(user.first, id, space, user.second).has_value(); };
    if (is_cheap_[id] && users.size() > 1 && users.size() <= kMostRecomputations &&
        std::ranges::all_of(users, can_host)) {
      for (auto user = std::next(users.begin()); user != users.end(); ++user) {
        put(copy_for(id, user->second), user->first, *merge(clusters_[user->first].group.space, space));
      }
    }
    if (!users.empty()) {
      const auto& [first, uses] = *users.begin();
      if (std::optional<Space> merged = space_with(first, id, space, uses)) {
        put(id, first, std::move(*merged));
        return;
      }
    }
    clusters_[id].position = id;
    put(id, id, space);
  }

  // Duplicates a stage, and points these uses at the copy.
  StageId copy_for(StageId id, const Uses& uses) {
    const auto copy = static_cast<StageId>(stages_.size());
    stages_.push_back(stages_[id]);
    order_.push_back(id);
    cluster_of_.emplace_back();
    record_uses(copy);
    for (const Use use : uses) edge_of(use).producer = copy;
    return copy;
  }

  // Sweep 2, for one cluster.
  void join_earlier(int cluster) {
    std::vector<StageId> candidates;
    for (const Use use : clusters_[cluster].incoming) {
      if (edge_of(use).link != Edge::Link::kMemory) candidates.push_back(producer_cluster(use));
    }
    add_other_readers(cluster, candidates);
    add_neighbouring_part(cluster, candidates);
    std::ranges::sort(candidates, std::greater(), [&](int id) { return std::pair(clusters_[id].position, id); });
    candidates.erase(std::ranges::unique(candidates).begin(), candidates.end());
    if (candidates.size() > kMostCandidates) candidates.resize(kMostCandidates);
    for (const StageId founder : candidates) try_merge(cluster_of_[founder], cluster_of_[cluster]);
  }

  // Adds siblings: for each array that this cluster reads whole, the last cluster that did so too.
  void add_other_readers(int cluster, std::vector<StageId>& candidates) {
    const Group& group = clusters_[cluster].group;
    const auto can_share = [](const Group& any) {
      return any.space.kind <= KernelKind::kReduce && !any.space.stands_alone && any.members.size() <= kLargestSibling;
    };
    if (!can_share(group)) return;
    // Merging runs this cluster earlier. For a map that only makes its buffer live longer, unless that is a result.
    const bool may_move = group.space.kind != KernelKind::kMap || stages_[cluster].is_result;
    for (const StageId member : group.members) {
      for (const Read& read : stages_[member].reads) {
        if (!reads_all_of(read, group.space.count) || !is_whole(read.window, graph_[read.base].count())) continue;
        const int other = cluster_of_[std::exchange(last_reader_.try_emplace(read.base, member).first->second, member)];
        if (may_move && other != cluster && can_share(clusters_[other].group)) candidates.push_back(other);
      }
    }
  }

  // Adds the cluster that last put a part into the same array, if the elements of the two alternate there.
  void add_neighbouring_part(int cluster, std::vector<StageId>& candidates) {
    const Stage& stage = stages_[cluster];
    if (stage.role != Stage::Role::kPut || graph_[stage.node].op != Op::kConcatenate) return;
    const Layout place = stage.place.collapsed();
    if (place.rank() == 0 || place.strides.back() == 1 || place.strides.back() > target_.most_interleaved) return;
    const StageId last = std::exchange(last_part_.try_emplace(stage.node, cluster).first->second, cluster);
    if (last != cluster) candidates.push_back(cluster_of_[last]);
  }

  // Whether `consumer` can run inside `producer`'s kernel. Every edge between them must be in registers, and no path
  // may lead from one to the other through a third cluster. `detours` gains the clusters that `consumer` needs and that
  // stand no earlier than `producer`: a merge must move them up.
  bool can_follow(int consumer, int producer, const Space& space, std::vector<int>& detours) {
    const auto visit = [&](int cluster) {
      if (clusters_[cluster].position < clusters_[producer].position || visited_[cluster] == search_) return;
      visited_[cluster] = search_;
      detours.push_back(cluster);
    };
    visited_.resize(clusters_.size());
    visited_[consumer] = ++search_;
    size_t next = detours.size();
    for (const Use use : clusters_[consumer].incoming) {
      if (producer_cluster(use) != producer) {
        visit(producer_cluster(use));
      } else if (!is_in_registers(use, space)) {
        return false;
      }
    }
    for (int budget = kSearchBudget; next < detours.size(); ++next) {
      for (const Use use : clusters_[detours[next]].incoming) {
        if (producer_cluster(use) == producer || --budget < 0) return false;
        visit(producer_cluster(use));
      }
    }
    return true;
  }

  // A row's reduction can reach the row's elements within a kernel, if the row stays in cache for another pass.
  [[nodiscard]] bool is_in_registers(Use use, const Space& space) const {
    const Edge& edge = edge_of(use);
    if (edge.link != Edge::Link::kRowBroadcast) return edge.link == Edge::Link::kSameElement;
    return edge.row == space.row && space.row <= target_.longest_cached_row &&
           element_count(stages_[use.stage].shape) == space.count;
  }

  // Whether the group is a map with one element for each row, and is too long to run one element at a time. The longer
  // the rows, the more it costs to keep it out, since they may have to be read again.
  [[nodiscard]] bool is_slow_once_a_row(const Group& group, const Space& merged) const {
    if (!target_.spends_vector_on_row || group.space.count == merged.count || group.space.count < kFewestRowsForMap)
      return false;
    int64_t steps = 0;
    for (const StageId member : group.members)
      steps += info(op_of(member)).op_class == OpClass::kMath ? kStepsInMathFunction : 1;
    return steps > kMostStepsOnceARow + merged.row / 2;
  }

  void try_merge(int early, int late) {
    if (early == late) return;
    if (clusters_[late].position < clusters_[early].position) std::swap(early, late);
    Cluster& kept = clusters_[early];
    Cluster& gone = clusters_[late];
    if (std::ssize(kept.group.members) + std::ssize(gone.group.members) > target_.most_nodes_in_kernel) return;
    std::optional<Space> space = merge(kept.group.space, gone.group.space);
    if (!space || space->kind > KernelKind::kProduct) return;
    if (!kept.holdings.has_room_for(gone.holdings)) return;
    if (is_slow_once_a_row(kept.group, *space) || is_slow_once_a_row(gone.group, *space)) {
      target_.note(Shortcut::kRowsInLanes);
      return;
    }
    std::vector<int> detours;
    if (!can_follow(late, early, *space, detours)) return;
    if (kept.position == gone.position && !can_follow(early, late, *space, detours)) return;

    for (const int detour : detours) clusters_[detour].position = kept.position;
    for (const StageId member : gone.group.members) cluster_of_[member] = early;
    kept.group.space = std::move(*space);
    kept.holdings.add(gone.holdings);
    kept.group.members.insert(kept.group.members.end(), gone.group.members.begin(), gone.group.members.end());
    kept.incoming.insert(kept.incoming.end(), gone.incoming.begin(), gone.incoming.end());
    erase_if(kept.incoming, [&](Use use) { return producer_cluster(use) == early; });
    gone = {};
  }

  Fusion finish() {
    std::vector<std::pair<StageId, int>> places;
    for (int id = 0; id < original_count_; ++id) {
      if (!clusters_[id].group.members.empty()) places.emplace_back(clusters_[id].position, id);
    }
    std::ranges::sort(places);
    Fusion fusion{.group_of = std::vector<int>(stages_.size())};
    fusion.groups.reserve(places.size());
    for (const auto& [position, id] : places) {
      Cluster& cluster = clusters_[id];
      std::ranges::sort(cluster.group.members, {}, [&](StageId member) { return std::pair(order_[member], member); });
      for (const StageId member : cluster.group.members) fusion.group_of[member] = std::ssize(fusion.groups);
      fusion.groups.push_back(std::move(cluster.group));
    }
    return fusion;
  }

  const Graph& graph_;
  std::vector<Stage>& stages_;
  const Target& target_;
  const StageId original_count_;
  std::vector<Uses> uses_;
  std::vector<bool> is_cheap_;
  std::vector<StageId> order_;  // A copy of a stage takes its original's place.
  std::vector<int> cluster_of_;
  std::vector<Cluster> clusters_;
  std::unordered_map<NodeId, StageId> last_reader_;
  std::unordered_map<NodeId, StageId> last_part_;
  std::vector<int64_t> visited_;  // By cluster: the last search that reached it.
  int64_t search_ = 0;
};

}  // namespace

Fusion fuse(const Graph& graph, std::vector<Stage>& stages, const Target& target) {
  return Fuser(graph, stages, target).run();
}

}  // namespace isograd
