// The driver's calls, done at once on the host. Each refuses what the real driver documents as an error.
#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <list>
#include <new>

#include "base/error.h"
#include "base/limits.h"
#include "cuda/emulator/emulator.h"
#include "cuda/emulator/grid.h"

namespace isograd::cuda::emulator {
namespace {

constexpr std::align_val_t kAlignment{256};
constexpr int kPoison = 0x71;  // A large number in every type, which shows in sums and in maxima.
constexpr unsigned kMostThreads = 1024;
constexpr unsigned kMostBlocks = 0x7fffffff;
constexpr unsigned kMostWords = 512;

struct Node {
  const Entry* entry = nullptr;
  unsigned blocks = 0;
  unsigned threads = 0;
  unsigned shared_bytes = 0;
  std::vector<uint64_t> arguments;
  size_t index = 0;  // In its graph.
};

using Chain = std::list<Node>;
using Instance = std::vector<Node>;

struct Emulated {
  std::mutex mutex;
  Allocations allocations;
  std::map<uint64_t, MemoryReservation> reservations;
  std::map<const CUfunc_st*, unsigned> allowed_shared_bytes;
  std::atomic<Order> order = Order::kForward;
};

Emulated& state() {
  static Emulated& only = *new Emulated;
  return only;
}

thread_local int contexts_pushed = 0;
thread_local std::array<char, 512> last_error = {};

int refuse(int status, const std::string& reason) {
  std::snprintf(last_error.data(), last_error.size(), "%s", reason.c_str());
  return status;
}

// Runs a call that needs a current context. An Error that it throws becomes `status`.
template <typename Call>
int in_context(Call call, int status = kInvalidValue) {
  if (contexts_pushed == 0) return refuse(kInvalidContext, "no context is current");
  const std::scoped_lock lock(state().mutex);
  try {
    call();
    return kSuccess;
  } catch (const std::exception& error) {
    return refuse(status, error.what());
  }
}

template <typename Value>
int answer(Value* to, Value value) {
  *to = value;
  return kSuccess;
}

void* on_device(Address address, size_t bytes) {
  require(is_allocated(state().allocations, address, bytes), "the range is not in one allocation on the device");
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

Node node_of(const KernelNode& given) {
  const auto* entry = reinterpret_cast<const Entry*>(given.function);
  require(given.grid.y == 1 && given.grid.z == 1 && given.block.y == 1 && given.block.z == 1 && given.extra == nullptr,
          "only launches of one dimension are emulated");
  require(given.dynamic_shared_bytes <= state().allowed_shared_bytes.at(given.function),
          "this kernel's blocks cannot have ", given.dynamic_shared_bytes, " bytes of shared memory");
  require(given.grid.x >= 1 && given.grid.x <= kMostBlocks, "a grid cannot have ", given.grid.x, " blocks");
  require(given.block.x >= 1 && given.block.x <= std::min(entry->most_threads, kMostThreads),
          "this kernel's blocks cannot have ", given.block.x, " threads");
  require(entry->words <= kMostWords, "a kernel cannot have more than 4 KiB of parameters");
  const auto* words = static_cast<const uint64_t*>(given.parameters[0]);
  return {entry, given.grid.x, given.block.x, given.dynamic_shared_bytes, {words, words + entry->words}};
}

void run(const Node& node) {
  const std::string fault = run_grid(*node.entry, node.arguments.data(), node.blocks, node.threads, node.shared_bytes,
                                     state().allocations, state().order == Order::kReversed);
  if (fault.empty()) return;
  Dl_info symbol{};
  dladdr(node.entry, &symbol);
  fail("in ", symbol.dli_sname == nullptr ? "a kernel" : symbol.dli_sname, ", ", fault);
}

void add_device_calls(Driver& driver) {
  driver.init = [](unsigned flags) { return flags == 0 ? kSuccess : refuse(kInvalidValue, "the flags must be 0"); };
  driver.version = [](int* version) { return answer(version, 12000); };
  driver.error_string = [](int, const char** text) { return answer<const char*>(text, last_error.data()); };
  driver.device_count = [](int* count) { return answer(count, 1); };
  driver.device = [](int* device, int ordinal) { return answer(device, ordinal); };
  driver.device_name = [](char* name, int size, int) {
    std::snprintf(name, size, "an emulated GPU");
    return kSuccess;
  };
  // Those of an H100.
  driver.attribute = [](int* value, int which, int) {
    return answer(value, which == kMultiprocessorCount      ? Hardware().multiprocessors
                         : which == kMostSharedBytesOfBlock ? Hardware().shared_bytes
                         : which == kCapabilityMajor        ? 9
                                                            : 0);
  };
  driver.retain_primary_context = [](CUctx_st** context, int) {
    return answer(context, reinterpret_cast<CUctx_st*>(&state()));
  };
  driver.push_context = [](CUctx_st* context) {
    if (context != reinterpret_cast<CUctx_st*>(&state())) return refuse(kInvalidContext, "that is no context");
    ++contexts_pushed;
    return kSuccess;
  };
  driver.pop_context = [](CUctx_st**) { return in_context([] { --contexts_pushed; }); };
  driver.wait_for_context = [] { return in_context([] {}); };
  driver.wait_for_stream = [](Stream) { return in_context([] {}); };
  driver.stream_id = [](Stream stream, unsigned long long* id) {
    return in_context([&] { *id = reinterpret_cast<uint64_t>(stream); });
  };
  driver.capture_status = [](Stream, int* status) { return in_context([&] { *status = kNotCapturing; }); };
}

// An event holds whether it has been recorded.
void add_event_calls(Driver& driver) {
  driver.create_stream = [](Stream* stream, unsigned) {
    return in_context([&] { *stream = reinterpret_cast<Stream>(new std::byte); });
  };
  driver.destroy_stream = [](Stream stream) {
    return in_context([&] { delete reinterpret_cast<std::byte*>(stream); });
  };
  driver.create_event = [](CUevent_st** event, unsigned) {
    return in_context([&] { *event = reinterpret_cast<CUevent_st*>(new bool(false)); });
  };
  driver.record_event = [](CUevent_st* event, Stream) {
    return in_context([&] { *reinterpret_cast<bool*>(event) = true; });
  };
  driver.wait_for_event = [](CUevent_st* event) {
    return in_context([&] { require(*reinterpret_cast<bool*>(event), "the event stands for no work"); });
  };
  driver.destroy_event = [](CUevent_st* event) { return in_context([&] { delete reinterpret_cast<bool*>(event); }); };
}

void add_memory_calls(Driver& driver) {
  driver.allocate = [](Address* address, size_t bytes) {
    if (bytes == 0) return refuse(kInvalidValue, "an allocation cannot be empty");
    const auto allocate = [&] {
      require_memory(static_cast<int64_t>(bytes), "the emulated GPU");
      *address = reinterpret_cast<Address>(std::memset(operator new(bytes, kAlignment), kPoison, bytes));
      state().allocations.emplace(*address, bytes);
      state().reservations.try_emplace(*address, bytes, "the emulated GPU");
    };
    return in_context(allocate, kOutOfMemory);
  };
  driver.free = [](Address address) {
    return in_context([&] {
      require(state().reservations.erase(address) == 1, "that is not the start of an allocation");
      operator delete(on_device(address, 1), kAlignment);
      state().allocations.erase(address);
    });
  };
  driver.upload = [](Address to, const void* from, size_t bytes, Stream) {
    return in_context([&] { std::memcpy(on_device(to, bytes), from, bytes); });
  };
  driver.download = [](void* to, Address from, size_t bytes, Stream) {
    return in_context([&] { std::memcpy(to, on_device(from, bytes), bytes); });
  };
  driver.copy = [](Address to, Address from, size_t bytes, Stream) {
    return in_context([&] { std::memcpy(on_device(to, bytes), on_device(from, bytes), bytes); });
  };
}

void add_kernel_calls(Driver& driver) {
  driver.load_module = [](CUmod_st** module, const void* image) {
    return in_context([&] {
      void* library = dlopen(static_cast<const char*>(image), RTLD_NOW | RTLD_LOCAL);
      if (library == nullptr) fail(dlerror());
      **static_cast<Machine***>(dlsym(library, "machine")) = the_machine();
      *module = static_cast<CUmod_st*>(library);
    });
  };
  driver.unload_module = [](CUmod_st* module) { return in_context([&] { dlclose(module); }); };
  driver.find_function = [](CUfunc_st** function, CUmod_st* module, const char* name) {
    return in_context([&] {
      *function = static_cast<CUfunc_st*>(dlsym(module, name));
      require(*function != nullptr, "the module has no ", name);
      state().allowed_shared_bytes[*function] = kUsualSharedBytes;
    });
  };
  driver.set_attribute = [](CUfunc_st* function, int which, int value) {
    return in_context([&] {
      require(which == kMostSharedBytesOfLaunch && std::cmp_less_equal(value, kMostSharedBytes),
              "no kernel can have that");
      state().allowed_shared_bytes[function] = value;
    });
  };
  driver.launch = [](CUfunc_st* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x, unsigned y,
                     unsigned z, unsigned shared, Stream, void** parameters, void** extra) {
    return in_context([&] { run(node_of({function, {grid_x, grid_y, grid_z}, {x, y, z}, shared, parameters, extra})); },
                      kLaunchFailed);
  };
}

void add_graph_calls(Driver& driver) {
  driver.create_graph = [](CUgraph_st** graph, unsigned) {
    return answer(graph, reinterpret_cast<CUgraph_st*>(new Chain));
  };
  driver.destroy_graph = [](CUgraph_st* graph) { return in_context([&] { delete reinterpret_cast<Chain*>(graph); }); };
  driver.add_node = [](CUgraphNode_st** added, CUgraph_st* graph, CUgraphNode_st* const* after, size_t count,
                       const KernelNode* node) {
    return in_context([&] {
      Chain& chain = *reinterpret_cast<Chain*>(graph);
      require(chain.empty() ? count == 0 : count == 1 && reinterpret_cast<Node*>(*after) == &chain.back(),
              "only graphs that are one chain are emulated");
      chain.push_back(node_of(*node));
      chain.back().index = chain.size() - 1;
      *added = reinterpret_cast<CUgraphNode_st*>(&chain.back());
    });
  };
  driver.instantiate = [](CUgraphExec_st** instance, CUgraph_st* graph, unsigned long long) {
    const Chain& chain = *reinterpret_cast<Chain*>(graph);
    return in_context([&] { *instance = reinterpret_cast<CUgraphExec_st*>(new Instance(chain.begin(), chain.end())); });
  };
  driver.update_node = [](CUgraphExec_st* instance, CUgraphNode_st* original, const KernelNode* node) {
    return in_context(
        [&] { reinterpret_cast<Instance*>(instance)->at(reinterpret_cast<Node*>(original)->index) = node_of(*node); });
  };
  driver.launch_instance = [](CUgraphExec_st* instance, Stream) {
    const auto run_all = [&] {
      for (const Node& node : *reinterpret_cast<Instance*>(instance)) run(node);
    };
    return in_context(run_all, kLaunchFailed);
  };
  driver.destroy_instance = [](CUgraphExec_st* instance) {
    return in_context([&] { delete reinterpret_cast<Instance*>(instance); });
  };
}

}  // namespace

const Driver& driver() {
  static const Driver emulated = [] {
    Driver calls;
    for (const auto add : {add_device_calls, add_event_calls, add_memory_calls, add_kernel_calls, add_graph_calls})
      add(calls);
    return calls;
  }();
  return emulated;
}

std::unique_ptr<Device> open(Device::Options options, const Compiler& compiler) {
  return std::make_unique<Device>(driver(), 0, [&](const Device::Facts&) { return compiler; }, options);
}

const Device& device() {
  static const Device* const only = open({.reuses_memory = false}).release();
  return *only;
}

void set_order(Order order) { state().order = order; }

}  // namespace isograd::cuda::emulator
