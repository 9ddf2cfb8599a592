#include "autograd/tape/outline.h"

#include <algorithm>

#include "autograd/tape/graph_writer.h"
#include "autograd/tape/recent_cache.h"
#include "base/error.h"
#include "base/fork_safe.h"
#include "frontend/aten/segment.h"

namespace isograd::autograd {
namespace {

// Storage i is that of tensor i. Unless `is_whole`, it is cut down to the tensor's own elements.
SegmentInputs describe(const Tensors& tensors, bool is_whole) {
  SegmentInputs inputs;
  for (int i = 0; i < std::ssize(tensors); ++i) {
    const Array& array = array_of(tensors[i]);
    Layout layout = array.layout();
    int64_t count = array.storage()->bytes() / byte_size(array.dtype());
    if (!is_whole) {
      const auto [low, high] = layout.span();
      count = high - low;
      layout.offset = count > 0 ? layout.offset - low : 0;
      inputs.partial.push_back(i);
    }
    inputs.storages.push_back({array.dtype(), count});
    inputs.leaves.emplace_back(TensorSpec{i, std::move(layout)});
    inputs.values.emplace_back().value = NodeRef{i};
  }
  return inputs;
}

LoweredSegment lower_call(const Callee& callee, const ArgumentList& args, const SegmentInputs& inputs) {
  GraphWriter writer("compile");
  for (size_t i = 0; i < inputs.values.size(); ++i) writer.input("input", cat("input", i));
  const Argument result = writer.call(callee, args);
  const CapturedGraph graph = std::move(writer).finish({result});
  try {
    return lower_segment(graph, inputs, [](int, const Graph&, const Slots&) -> std::vector<Bits> {
      fail_as(Error::Kind::kUnsupported,
              "unsupported inside compile(): the size of its result depends on the elements");
    });
  } catch (const Error& error) {
    throw without_place(error);
  }
}

Outline make_outline(const Callee& callee, const ArgumentList& args, const SegmentInputs& inputs) {
  const LoweredSegment lowered = lower_call(callee, args, inputs);
  const Graph& graph = lowered.graph;
  const auto* list = std::get_if<ArgumentList>(&lowered.returned[0].value);
  Outline outline{.gives_list = list != nullptr, .is_random = !lowered.slots.empty()};
  for (const Output& output : graph.outputs) outline.new_bytes.push_back(graph[output.value].bytes());
  for (const Write& write : graph.writes) outline.written.push_back(write.input);
  outline.is_view = inputs.values.size() == 1 && graph.writes.empty() && graph.checks.empty() && !outline.is_random &&
                    std::ranges::all_of(lowered.results, &ResultSpec::views_input);
  for (const Argument& item : list != nullptr ? *list : lowered.returned) {
    if (is_none(item)) {
      outline.results.emplace_back();
      continue;
    }
    ResultSpec result = lowered.results[index_of(item)];
    if (result.views_input) {
      // An offset in elements of another type does not follow the operand's.
      if (result.dtype != inputs.storages[result.storage].dtype && !inputs.partial.empty()) {
        throw WholeStorageNeeded{result.storage};
      }
      result.layout.offset -= std::get<TensorSpec>(inputs.leaves[result.storage]).layout.offset;
    }
    outline.results.emplace_back(std::move(result));
  }
  return outline;
}

}  // namespace

Layout placed(const ResultSpec& result, const Array& operand) {
  return {result.layout.shape, result.layout.strides, result.layout.offset + operand.layout().offset};
}

std::shared_ptr<const Outline> movable_outline(const Callee& callee, const ArgumentList& args, const Tensors& tensors) {
  try {
    return std::make_shared<const Outline>(make_outline(callee, args, describe(tensors, false)));
  } catch (const WholeStorageNeeded&) {
    return nullptr;
  }
}

std::shared_ptr<const Outline> outline_of(const Callee& callee, const ArgumentList& args, const Tensors& tensors) {
  Key key(64);
  key.add_address(&callee);
  key.add(args.size());
  for (const Argument& argument : args) key.add_constant(argument);
  for (const Tensor& tensor : tensors) key.add_layout(array_of(tensor));
  RecentCache<Outline>& cache = made_once([] { return RecentCache<Outline>(); });
  const auto movable = cache.find(std::move(key), [&] { return movable_outline(callee, args, tensors); });
  return movable ? movable : std::make_shared<const Outline>(make_outline(callee, args, describe(tensors, true)));
}

}  // namespace isograd::autograd
