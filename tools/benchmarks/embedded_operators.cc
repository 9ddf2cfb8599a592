// Usage: embedded_operators SIDE
// Times single operators on one thread, for race_embedded.py. It prints their names, separated by tabs. Then it reads
// one name from each line, and answers with the CPU seconds of a warm call in three ways: on the tape, through the
// C API, and through the C API into the caller's own outputs.
#include <ctime>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "autograd/autograd.h"
#include "base/error.h"
#include "runtime/api/isograd.h"

namespace isograd::autograd {
namespace {

struct Case {
  Tensors operands;
  CompiledFunction::Body body;
};

Tensors both(const Picked& picked) { return {picked.values, picked.indices}; }

Tensors add_in_place(const Tensors& in) {
  in[0].add_(in[1]);
  return {};
}

// The gradient of a product of four slices, as the gates of an LSTM have.
Tensors slices_backward(const Tensors& in) {
  const int64_t width = in[0].size(1) / 4;
  Tensor product = in[0].slice(1, 0, width);
  for (int64_t i = 1; i < 4; ++i) product = product * in[0].slice(1, i * width, (i + 1) * width);
  return grad(sum(product), in);
}

// Each does what race_embedded.py has PyTorch do under the same name.
std::map<std::string, Case> cases(int64_t n) {
  using In = const Tensors&;
  const Tensor x = randn({n, n});
  const Tensor y = randn({n, n});
  const Tensor row = randn({n});
  const Tensor rows = randint(0, n, {n});
  const Tensor flat = x.flatten();
  const int64_t pixels = std::max<int64_t>(n / 4, 4);
  const Tensor image = randn({1, 16, pixels, pixels});
  const Tensor leaf = randn({n, n}).requires_grad_();
  return {
      {"add", {{x, y}, [](In in) { return Tensors{in[0] + in[1]}; }}},
      {"add_", {{randn({n, n}), y}, add_in_place}},
      {"add, transposed", {{x, y}, [](In in) { return Tensors{in[0] + in[1].t()}; }}},
      {"scale", {{x}, [](In in) { return Tensors{in[0] * 2.5}; }}},
      {"exp", {{x}, [](In in) { return Tensors{exp(in[0])}; }}},
      {"gelu", {{x}, [](In in) { return Tensors{gelu(in[0])}; }}},
      {"sum", {{x}, [](In in) { return Tensors{sum(in[0])}; }}},
      {"sum of columns", {{x}, [](In in) { return Tensors{sum(in[0], 0)}; }}},
      {"argmax", {{x}, [](In in) { return Tensors{argmax(in[0], 1)}; }}},
      {"softmax", {{x}, [](In in) { return Tensors{softmax(in[0], 1)}; }}},
      {"layer_norm", {{x}, [=](In in) { return Tensors{layer_norm(in[0], n)}; }}},
      {"cross_entropy", {{x, rows}, [](In in) { return Tensors{cross_entropy(in[0], in[1])}; }}},
      {"cumsum", {{x}, [](In in) { return Tensors{cumsum(in[0], 1)}; }}},
      {"cumsum, flat", {{flat}, [](In in) { return Tensors{cumsum(in[0], 0)}; }}},
      {"sort", {{x}, [](In in) { return both(sort(in[0], 1)); }}},
      {"topk", {{x}, [](In in) { return both(topk(in[0], 5)); }}},
      {"topk, flat", {{flat}, [](In in) { return both(topk(in[0], 5)); }}},
      {"index", {{x, rows}, [](In in) { return Tensors{index(in[0], {in[1]})}; }}},
      {"cat", {{x, y}, [](In in) { return Tensors{cat(in)}; }}},
      {"three views, neg", {{x}, [](In in) { return Tensors{-in[0].t().slice(0, 1).select(1, 0)}; }}},
      {"bilinear", {{image}, [=](In in) { return Tensors{upsample_bilinear2d(in[0], 2 * pixels)}; }}},
      {"max_pool", {{image}, [](In in) { return Tensors{max_pool2d(in[0], 2)}; }}},
      {"conv",
       {{image, randn({16, 16, 3, 3})}, [](In in) { return Tensors{convolution(in[0], in[1], {}, {.padding = 1})}; }}},
      {"mm", {{x, y}, [](In in) { return Tensors{matmul(in[0], in[1])}; }}},
      {"mv", {{x, row}, [](In in) { return Tensors{matmul(in[0], in[1])}; }}},
      {"linear, one row", {{row, x}, [](In in) { return Tensors{linear(in[0].unsqueeze(0), in[1])}; }}},
      {"dot", {{flat}, [](In in) { return Tensors{matmul(in[0], in[0])}; }}},
      {"slices, backward", {{leaf}, slices_backward}},
      {"linear, backward", {{x, leaf}, [](In in) { return grad(sum(linear(in[0], in[1])), {in[1]}); }}},
  };
}

void check(const isograd_error* error) { require(error == nullptr, isograd_error_message(error)); }

// Tensors of the tape, of f32 or i64, as values of the C API. The tensors must outlive it.
class Borrowed {
 public:
  explicit Borrowed(const Tensors& tensors) : items_(tensors.size()) {
    for (size_t i = 0; i < tensors.size(); ++i) {
      auto& [shape, strides, description] = items_[i];
      shape = tensors[i].shape();
      strides = tensors[i].strides();
      description = {
          .data = const_cast<void*>(tensors[i].data()),
          .device = {kDLCPU, 0},
          .ndim = static_cast<int>(shape.size()),
          .dtype = tensors[i].dtype() == DType::kI64 ? DLDataType{kDLInt, 64, 1} : DLDataType{kDLFloat, 32, 1},
          .shape = shape.data(),
          .strides = strides.data()};
      values_.push_back(isograd_tensor(&description));
    }
  }

  [[nodiscard]] const std::vector<isograd_value>& values() const { return values_; }

 private:
  struct Item {
    Shape shape;
    Shape strides;
    DLTensor description;
  };

  std::vector<Item> items_;
  std::vector<isograd_value> values_;
};

// Of one warm call, timed as race_operators.py does.
template <typename Call>
double seconds(const Call& call) {
  constexpr double kTurnSeconds = 0.01;
  const auto now = [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };
  call();
  call();
  const double start = now();
  int64_t count = 0;
  while (now() - start < kTurnSeconds) {
    for (int64_t i = 0; i <= count; ++i) call();
    count += count + 1;
  }
  return (now() - start) / static_cast<double>(count);
}

// The C API runs the graph that compile() traces from the same body.
void time_case(const Case& timed) {
  const CompiledFunction traced = compile(timed.body);
  Tensors buffers = traced(timed.operands);
  for (Tensor& buffer : buffers) buffer = zeros_like(buffer);
  const std::string text = traced.forward_graph();
  const isograd_compile_options one_thread = {.size = sizeof one_thread, .threads = 1};
  isograd_graph* graph = nullptr;
  isograd_executable* executable = nullptr;
  check(isograd_graph_parse(text.data(), text.size(), nullptr, nullptr, &graph));
  check(isograd_compile(graph, &one_thread, &executable));
  isograd_graph_free(graph);

  const Borrowed inputs(timed.operands);
  const Borrowed outputs(buffers);
  const auto run = [&](const isograd_run_options* options, isograd_results** results) {
    check(isograd_run(executable, inputs.values().data(), inputs.values().size(), options, results));
  };
  const isograd_run_options into = {
      .size = sizeof into, .outputs = outputs.values().data(), .output_count = outputs.values().size()};
  const double on_tape = seconds([&] { timed.body(timed.operands); });
  const double allocating = seconds([&] {
    isograd_results* results = nullptr;
    run(nullptr, &results);
    isograd_results_free(results);
  });
  const double into_outputs = seconds([&] { run(&into, nullptr); });
  std::cout << on_tape << ' ' << allocating << ' ' << into_outputs << '\n' << std::flush;
  isograd_executable_free(executable);
}

void serve(const std::vector<std::string>& args) {
  require(args.size() == 1, "usage: embedded_operators SIDE");
  set_backend({.threads = 1});
  const std::map<std::string, Case> all = cases(std::stoll(args[0]));
  for (const auto& entry : all) std::cout << entry.first << '\t';
  std::cout << '\n' << std::flush;
  for (std::string name; std::getline(std::cin, name);) {
    require(all.contains(name), "there is no operator '", name, "'");
    time_case(all.at(name));
  }
}

}  // namespace
}  // namespace isograd::autograd

int main(int argc, char** argv) try {
  isograd::autograd::serve({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << "embedded_operators: " << error.what() << '\n';
  return 1;
}
