// Takes one measurement of the tape and prints it as a number. race_autograd.py runs them all, beside PyTorch.
//
//   autograd rollout|transformer eager|compiled THREADS     milliseconds for one backward pass
//   autograd hit|deep|memory|shape eager|compiled THREADS   as the functions of those names say
//
// With THREADS of 1 it counts processor time, which other work on the machine disturbs less.
#include "autograd/autograd.h"

#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "examples/transformer.h"

namespace {

namespace ag = isograd::autograd;
using ag::Tensor;
using ag::Tensors;

struct Model {
  Tensors parameters;
  std::function<Tensor()> loss;
};

constexpr int64_t kNodesPerStep = 9;

// The Rollout of workloads.py.
Model rollout_model(int64_t bodies, int64_t steps) {
  const Tensor torques = (ag::randn({steps, bodies}) * 0.1).requires_grad_();
  const Tensor damping = ag::full({bodies}, 0.1).requires_grad_();
  const Tensor start = ag::randn({bodies});
  return {{torques, damping}, [=] {
            Tensor angle = start;
            Tensor speed = zeros_like(angle);
            for (const Tensor& torque : torques.unbind()) {
              speed = speed + 0.05 * (torque - 9.8 * sin(angle) - damping * speed);
              angle = angle + 0.05 * speed;
            }
            return mean(pow(angle, 2) + pow(speed, 2));
          }};
}

Model transformer_model() {
  const example::Transformer model({.vocabulary = 4096, .context = 128, .width = 256, .heads = 4, .depth = 2});
  const Tensor tokens = ag::randint(0, 4096, {8, 128});
  const Tensor targets = ag::randint(0, 4096, {8, 128});
  return {model.parameters(), [=] { return model.loss(tokens, targets); }};
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

class Bench {
 public:
  Bench(bool is_compiled, int threads)
      : is_compiled_(is_compiled), clock_(threads == 1 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC) {}

  double rollout() { return 1e3 * median_seconds(rollout_model(1024, 256), 40); }
  double transformer() { return 1e3 * median_seconds(transformer_model(), 7); }

  // Microseconds for each node of a tape of one-element tensors: all that a pass costs but for its arithmetic.
  double hit() {
    constexpr int64_t kSteps = 256;
    return 1e6 * median_seconds(rollout_model(1, kSteps), 40) / (kSteps * kNodesPerStep);
  }

  // Seconds to record a tape of 100,000 nodes, run its first pass, and free it.
  double deep() {
    const double start = now();
    step(rollout_model(8, 100'000 / kNodesPerStep + 1));
    return now() - start;
  }

  // The KiB that the peak resident memory grows by, from step 500 to step 10,000.
  double memory() {
    const Model model = rollout_model(1024, 4);
    const auto peak_after = [&](int steps) {
      for (int i = 0; i < steps; ++i) step(model);
      rusage usage{};
      getrusage(RUSAGE_SELF, &usage);
      return static_cast<double>(usage.ru_maxrss);
    };
    const double early = peak_after(500);
    return peak_after(9'500) - early;
  }

  // Milliseconds for the forward and the backward of a transformer under compile(), on a length that is new to it.
  double shape() {
    const example::Transformer model({.context = 64});
    const ag::CompiledFunction loss = ag::compile([&](const Tensors& in) { return Tensors{model.loss(in[0], in[0])}; });
    std::vector<double> times;
    for (int64_t length = 17; length < 48; ++length) {
      const Tensor tokens = ag::randint(0, 256, {4, length});
      const double start = now();
      step({model.parameters(), [&] { return loss({tokens})[0]; }});
      times.push_back(now() - start);
    }
    return 1e3 * median(std::move(times));
  }

 private:
  [[nodiscard]] double now() const {
    timespec time{};
    clock_gettime(clock_, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  // Gives the seconds of the backward pass alone.
  double step(const Model& model) {
    for (const Tensor& parameter : model.parameters) parameter.set_grad({});
    const Tensor loss = model.loss();
    const double start = now();
    is_compiled_ ? compiled_.backward(loss) : loss.backward();
    return now() - start;
  }

  double median_seconds(const Model& model, int repeats) {
    step(model);
    step(model);
    std::vector<double> times(repeats);
    for (double& time : times) time = step(model);
    return median(std::move(times));
  }

  bool is_compiled_;
  clockid_t clock_;
  ag::CompiledAutograd compiled_;
};

int run(const std::vector<std::string>& args) {
  const std::map<std::string, double (Bench::*)()> measures = {
      {"rollout", &Bench::rollout}, {"transformer", &Bench::transformer}, {"hit", &Bench::hit},
      {"deep", &Bench::deep},       {"memory", &Bench::memory},           {"shape", &Bench::shape}};
  if (args.size() != 3 || !measures.contains(args[0]) || (args[1] != "eager" && args[1] != "compiled")) {
    std::cerr << "usage: autograd rollout|transformer|hit|deep|memory|shape eager|compiled THREADS\n";
    return 2;
  }
  const int threads = std::stoi(args[2]);
  ag::set_backend({.threads = threads});
  Bench bench(args[1] == "compiled", threads);
  std::cout << (bench.*measures.at(args[0]))() << '\n';
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run({argv + 1, argv + argc});
  } catch (const std::exception& problem) {
    std::cerr << "autograd: " << problem.what() << '\n';
    return 1;
  }
}
