#include "cuda/launcher.h"

#include <algorithm>
#include <utility>

namespace isograd::cuda {
namespace {

constexpr size_t kFewestLaunchesInGraph = 4;

}  // namespace

Launcher::Launcher(const Device& device, const Functions& functions, std::vector<Launch> launches)
    : device_(device), driver_(device.driver()), functions_(functions), launches_(std::move(launches)) {}

Launcher::~Launcher() {
  if (graph_ != nullptr) device_.clean_up([this] { destroy_graph(); });
}

// An instance that is still running is freed when it ends.
void Launcher::destroy_graph() const {
  if (instance_ != nullptr) driver_.destroy_instance(std::exchange(instance_, nullptr));
  if (graph_ != nullptr) driver_.destroy_graph(std::exchange(graph_, nullptr));
  nodes_.clear();
}

// A kernel's one parameter is the struct of its words, which the driver copies before it returns.
template <typename Use>
void Launcher::with_node(const Launch& launch, std::span<const Address> bases, Use use) const {
  words_.resize(launch.arguments.size());
  std::ranges::transform(launch.arguments, words_.begin(), [&](const Argument& each) { return resolve(each, bases); });
  void* parameter = words_.data();
  use(KernelNode{functions_[launch.source].get(), {launch.blocks}, {launch.threads}, launch.shared_bytes, &parameter});
}

void Launcher::instantiate(std::span<const Address> bases) const {
  device_.check(driver_.create_graph(&graph_, 0), "create a graph");
  for (const Launch& launch : launches_) {
    with_node(launch, bases, [&](const KernelNode& node) {
      CUgraphNode_st* added = nullptr;
      const bool is_first = nodes_.empty();
      device_.check(driver_.add_node(&added, graph_, is_first ? nullptr : &nodes_.back(), is_first ? 0 : 1, &node),
                    "add a kernel to a graph");
      nodes_.push_back(added);
    });
  }
  device_.check(driver_.instantiate(&instance_, graph_, 0), "instantiate a graph");
}

// Launches that are queued already keep their arguments.
void Launcher::update(std::span<const Address> bases) const {
  if (std::ranges::equal(bases, bases_of_instance_)) return;
  const auto has_moved = [&](const Argument& each) {
    return resolve(each, bases) != resolve(each, bases_of_instance_);
  };
  for (size_t i = 0; i < launches_.size(); ++i) {
    if (std::ranges::none_of(launches_[i].arguments, has_moved)) continue;
    with_node(launches_[i], bases, [&](const KernelNode& node) {
      device_.check(driver_.update_node(instance_, nodes_[i], &node), "update a graph");
    });
  }
}

void Launcher::launch(std::span<const Address> bases, Stream stream) const {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(has_run_, true) || launches_.size() < kFewestLaunchesInGraph) {
    for (const Launch& launch : launches_) {
      with_node(launch, bases, [&](const KernelNode& node) {
        device_.check(driver_.launch(node.function, node.grid.x, 1, 1, node.block.x, 1, 1, node.dynamic_shared_bytes,
                                     stream, node.parameters, nullptr),
                      "launch a kernel");
      });
    }
    return;
  }
  try {
    if (instance_ == nullptr) {
      instantiate(bases);
    } else {
      update(bases);
    }
  } catch (...) {
    destroy_graph();
    throw;
  }
  bases_of_instance_.assign(bases.begin(), bases.end());
  device_.check(driver_.launch_instance(instance_, stream), "launch a graph");
}

}  // namespace isograd::cuda
