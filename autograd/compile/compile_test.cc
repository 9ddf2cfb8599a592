// Precompiled functions.
#include <set>
#include <sstream>

#include "autograd/testing.h"

namespace isograd::autograd {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// "aot3" for a result of the function whose node is CompiledFunctionBackward3.
std::string prefix_of(const Tensor& result) {
  return "aot" + result.grad_fn().name().substr(std::string("CompiledFunctionBackward").size());
}

// The gradients of a function's inputs, and its outputs, are close to those of its compiled form.
void expect_like_eager(const CompiledFunction::Body& body, const std::function<void(const Tensor&)>& run) {
  const auto outcome = [&](const CompiledFunction::Body& function) {
    const Tensors leaves = {leaf_of_shape({2, 3}, 1), leaf_of_shape({3, 3}, 2)};
    const Tensors inputs = {leaves[0] * 1, leaves[1] * 1};
    Tensors all = function(inputs);
    all.insert(all.end(), inputs.begin(), inputs.end());
    Tensor loss = zeros({});
    for (const Tensor& each : all) loss = loss + sum(each * values(each.shape(), 3));
    run(loss);
    all.insert(all.end(), {leaves[0].grad(), leaves[1].grad()});
    return all;
  };
  const Tensors expected = outcome(body);
  const Tensors actual = outcome(compile(body));
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    EXPECT_EQ(actual[i].requires_grad(), expected[i].requires_grad());
    expect_close(actual[i], expected[i]);
  }
}

TEST_P(Everywhere, APrecompiledBackwardIsInlinedAndMatchesEager) {
  const auto body = [](const Tensors& in) { return Tensors{sin(matmul(in[0], in[1])) * in[0]}; };
  const Tensors inputs = {leaf_of_shape({2, 3}, 1), leaf_of_shape({3, 3}, 2)};
  const Tensor y = compile(body)(inputs)[0];
  EXPECT_EQ(y.grad_fn().next()[1].name(), "AccumulateGrad");
  // The seed has other strides than the trace's.
  const BackwardOptions options = {.seeds = {values({3, 2}).t()}, .retain_graph = true};
  run(y, options);
  const Tensors plain = grad(body(inputs), inputs, options);
  const Tensors eager = grad(y, inputs, options);
  for (size_t i = 0; i < inputs.size(); ++i) {
    expect_close(inputs[i].grad(), plain[i]);
    EXPECT_EQ(bits_of(inputs[i].grad()), bits_of(eager[i]));
  }
  EXPECT_THAT(compiled.last_graph(), HasSubstr("call_aot_bwd_prologue("));
  EXPECT_THAT(compiled.last_graph(), HasSubstr("torch.ops.aten.cos.default("));
  EXPECT_THAT(compiled.last_graph(), Not(HasSubstr("hooks[")));

  const Tensor first = query(sum(y), {inputs[0]}, {.create_graph = true})[0];
  EXPECT_ERROR(run(sum(first)), "no second derivative");
}

TEST_P(Everywhere, TrainingWithIntegerProductsHasTheInterpretersBits) {
  const auto train = [&](const std::function<void(const Tensor&)>& differentiate) {
    Tensors weights = {values({20, 130}, 1), values({3, 20}, 2)};
    for (int step = 0; step < 3; ++step) {
      for (const Tensor& weight : weights) weight.requires_grad_();
      const Tensor hidden = tanh(integer_linear(values({9, 130}, step), weights[0], {}, 12) / 8);
      differentiate(mean(sin(integer_linear(hidden, weights[1], {}, 8))));
      for (Tensor& weight : weights) weight = weight.detach() - weight.grad();
    }
    return std::pair(bits_of(weights[0]), bits_of(weights[1]));
  };
  const auto actual = train([&](const Tensor& loss) { run(loss); });
  set_backend({.name = "interpreter"});
  EXPECT_EQ(actual, train([](const Tensor& loss) { backward(loss); }));
  EXPECT_NE(actual.first, bits_of(values({20, 130}, 1)));
}

TEST_P(Everywhere, AnInputThatFeedsOnlyAnUnusedOutputGetsNoGradient) {
  const CompiledFunction both = compile([](const Tensors& in) { return Tensors{in[0] * 2, sqrt(in[0] * in[1])}; });
  // Zeros for the root's gradient would make 0 / 0.
  const Tensors inputs = {leaf({0}), leaf({1})};
  run(both(inputs)[0]);
  EXPECT_VALUES(inputs[0].grad(), 2);
  EXPECT_FALSE(inputs[1].grad().defined());
  EXPECT_FALSE(grad(both(inputs)[0], {inputs[1]}, {.allow_unused = true})[0].defined());
}

TEST_P(Everywhere, ATensorMayBeAPlainAttributeOfAContext) {
  const CustomFunction square(
      "Square",
      [](FunctionContext& context, const Tensors& in) {
        context.attribute("slope") = in[0] * 2;
        return Tensors{in[0] * in[0]};
      },
      [](FunctionContext& context, const Tensors& grads) {
        return Tensors{grads[0] * std::any_cast<Tensor>(context.attribute("slope"))};
      });
  const CompiledFunction function = compile(square);
  for (const float value : {3.0F, 4.0F}) {
    const Tensor x = leaf({value});
    run(function({x})[0]);
    EXPECT_VALUES(x.grad(), 2 * value);
  }
  EXPECT_EQ(captures(), 1);
}

TEST_P(Everywhere, InlinedValuesKeepTheirNames) {
  const CompiledFunction f = compile([](const Tensors& in) { return Tensors{cos(in[0])}; });
  const CompiledFunction g = compile([](const Tensors& in) { return Tensors{sin(in[0])}; });
  const Tensor of_f = f({f({f({leaf({1, 2})})[0]})[0]})[0];
  const Tensor of_g = g({of_f})[0];
  run(sum(of_g));
  const std::string text = compiled.last_graph();
  const std::string aot = prefix_of(of_f);
  for (const std::string& name : {aot + "_sin", aot + "_1_sin", aot + "_2_sin", aot + "_2_tangents_1",
                                  prefix_of(of_g) + "_tangents_1", prefix_of(of_g) + "_cos"}) {
    EXPECT_THAT(text, HasSubstr(" " + name + " = "));
  }
  EXPECT_THAT(text, HasSubstr("# SumBackward0 (NodeCall 1)"));
  EXPECT_THAT(text, HasSubstr("# " + of_f.grad_fn().name() + " (NodeCall 5)"));
  std::set<std::string> names;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(" = ") != std::string::npos) {
      EXPECT_TRUE(names.insert(line.substr(0, line.find(" = "))).second) << line;
    }
  }
}

TEST_P(Everywhere, AViewKeepsItsNameAsAReshape) {
  const CompiledFunction f = compile([](const Tensors& in) { return Tensors{sin(in[0].view({6}))}; });
  const Tensor x = leaf_of_shape({2, 3});
  Tensor y;
  {
    // The saved input comes back with strides that allow no such view.
    const SavedTensorHooks hooks([](const Tensor& saved) { return saved.t().contiguous().t(); },
                                 [](const std::any& packed) { return std::any_cast<Tensor>(packed); });
    y = f({x})[0];
  }
  const std::string stored = f.backward_graph();
  run(sum(y));
  expect_close(x.grad(), cos(x));
  EXPECT_THAT(compiled.last_graph(), HasSubstr(prefix_of(y) + "_view = torch.ops.aten.reshape.default("));
  EXPECT_THAT(stored, HasSubstr("view = torch.ops.aten.view.default("));
  EXPECT_EQ(f.backward_graph(), stored);
}

// Its backward multiplies the buffer by 10, and scales the gradient by what the buffer was, plus 1000 times what it is.
CustomFunction counting(bool reads) {
  return {"Counting",
          [](FunctionContext& context, const Tensors& in) {
            context.save_for_backward({in[1].add_(1)});
            return Tensors{in[0].clone()};
          },
          [reads](FunctionContext& context, const Tensors& grads) {
            const Tensor buffer = context.saved_tensors()[0];
            const Tensor before = sin(buffer);
            buffer.mul_(10);
            return Tensors{reads ? grads[0] * (before + buffer * 1000) : grads[0], Tensor()};
          }};
}

TEST_P(Everywhere, ABackwardKeepsItsWriteToAnInputAndItsOrderAgainstReads) {
  for (const bool reads : {false, true}) {
    const CompiledFunction f = compile(counting(reads));
    for (const bool captures : {true, false}) {
      const Tensor x = leaf({1});
      const Tensor buffer = tensor<float>({1});
      const Tensor y = f({x, buffer})[0];
      EXPECT_VALUES(buffer, 2);
      captures ? run(y) : y.backward();
      EXPECT_VALUES(buffer, 20);
      EXPECT_EQ(buffer.version(), 2);
      EXPECT_NEAR(x.grad().item(), reads ? 20000.909 : 1, 0.01);
    }
  }
}

TEST_P(Engines, AWriteThatAnExceptionPreventsIsNotCounted) {
  const Tensor x = leaf({1});
  const Tensor buffer = tensor<float>({1});
  const Tensor z = compile(counting(false))({x, buffer})[0] * buffer;
  const HookHandle handle = z.register_hook([](const Tensor&) { throw std::runtime_error("not yet"); });
  EXPECT_ERROR(run(z), "not yet");
  handle.remove();
  run(z);
  EXPECT_VALUES(x.grad(), 2);
  EXPECT_VALUES(buffer, 20);
}

TEST_P(Engines, ATracedBackwardMayMakeALiteral) {
  const CustomFunction scale(
      "Scale", [](FunctionContext&, const Tensors& in) { return Tensors{in[0].clone()}; },
      [](FunctionContext&, const Tensors& grads) { return Tensors{grads[0] * tensor<float>({2, 3})}; });
  const Tensor x = leaf({1, 1});
  run(sum(compile([&](const Tensors& in) { return Tensors{scale(in)[0], sin(in[0])}; })({x})[0]));
  EXPECT_VALUES(x.grad(), 2, 3);
}

TEST(Compile, IsFreedThoughItWritesToATensorThatItCaptures) {
  const auto marker = std::make_shared<int>();
  {
    const Tensor state = zeros({1});
    const Tensor x = leaf({1});
    x.register_hook([marker](const Tensor&) {});
    compile([&](const Tensors& in) { return Tensors{state.copy_(tanh(state + in[0]))}; })({x});
    EXPECT_TRUE(state.requires_grad());
  }
  EXPECT_EQ(marker.use_count(), 1);
}

TEST_P(Engines, CompiledFunctionsMatchPlainOnes) {
  const std::vector<CompiledFunction::Body> bodies = {
      [](const Tensors& in) { return Tensors{softmax(layer_norm(gelu(linear(in[0], in[1])), 3), 1), in[0] > 0}; },
      // Outputs that are inputs, views of inputs, views of each other, and the same tensor.
      [](const Tensors& in) {
        const Tensor y = exp(in[1]);
        return Tensors{in[0], in[0].t()[1], y[0], y.t(), y, y, y.detach(), (in[0] * 2).view({6})};
      },
      // Writes to an intermediate, to an input, and to a view of an input.
      [](const Tensors& in) {
        const Tensor y = in[0] + 1;
        const Tensor before = y + in[0];
        y[1].mul_(in[1][0] + 1);
        in[0].sin_();
        in[1][2].zero_();
        return Tensors{y * y * before * before + in[0]};
      },
      // A constant that it writes to, and a function inside another.
      [](const Tensors& in) {
        const CompiledFunction inner = compile([](const Tensors& x) { return Tensors{tanh(x[0])}; });
        return inner({tensor<float>({1, 2, 3}).add_(in[0][0])});
      },
      // A gradient penalty.
      [](const Tensors& in) { return grad(sum(sin(matmul(in[0], in[1]))), {in[0]}, {.create_graph = true}); },
  };
  for (size_t i = 0; i < bodies.size(); ++i) {
    SCOPED_TRACE(i);
    expect_like_eager(bodies[i], [&](const Tensor& loss) { run(loss); });
  }
}

TEST_P(Engines, AWriteToOneOutputReachesTheOutputsThatViewIt) {
  const CompiledFunction f = compile([](const Tensors& in) {
    const Tensor y = in[0] * 2;
    return Tensors{y.slice(0, 1), y.view({1, 2})};
  });
  const Tensor x = leaf({1, 2});
  const Tensors outputs = f({x});
  outputs[0].mul_(5);
  run(sum(outputs[1]));
  EXPECT_VALUES(x.grad(), 2, 10);
}

TEST_P(Engines, ACompiledFunctionFollowsTheTensorsThatItCaptures) {
  const Tensor weight = leaf({2});
  const Tensor calls = zeros({});
  int traces = 0;
  const CompiledFunction f = compile([&](const Tensors& in) {
    ++traces;
    calls += 1;
    return Tensors{in[0] * weight * weight};
  });
  for (int step = 0; step < 2; ++step) {
    run(f({tensor<float>({1})})[0]);
    const NoGrad no_grad;
    weight += 1;
  }
  EXPECT_VALUES(weight.grad(), 4 + 6);
  EXPECT_EQ(traces, 1);
  EXPECT_VALUES(f({tensor<float>({1, 2})})[0], 16, 32);
  weight.requires_grad_(false);
  EXPECT_FALSE(f({tensor<float>({1})})[0].requires_grad());
  EXPECT_EQ(traces, 3);
  EXPECT_VALUES(calls, 4);
}

TEST_P(Engines, ACompiledNodeChecksVersionsAndFreesWhatItSaved) {
  const CompiledFunction f = compile([](const Tensors& in) { return Tensors{sin(in[0])}; });
  const Tensor input = leaf({1}) * 1;
  const Tensor y = f({input})[0];
  const Tensor z = f({input})[0];
  run(y);
  EXPECT_ERROR(run(y), "freed");
  input.add_(1);
  EXPECT_ERROR(run(z), "modified in place");
}

TEST_P(Engines, ACompiledDropoutDrawsThePlainOnesMask) {
  const auto body = [](const Tensors& in) { return Tensors{dropout(in[0], 0.5) * rand({64})}; };
  const CompiledFunction f = compile(body);
  const Tensor x = ones({64}).requires_grad_();
  manual_seed(7);
  const Tensor expected = body({x})[0];
  manual_seed(7);
  const Tensor y = f({x})[0];
  run(sum(y));
  EXPECT_EQ(bits_of(y), bits_of(expected));
  EXPECT_EQ(bits_of(x.grad()), bits_of(expected));
  EXPECT_NE(bits_of(f({x})[0]), bits_of(expected));
}

// One compiled function meets each length on the engine under test. Its gradient must have the bits that a function
// which has met no other length gives on the eager engine.
void expect_same_on_lengths(const CompiledFunction::Body& body, const std::vector<int64_t>& lengths,
                            const std::function<void(const Tensor&)>& run) {
  const CompiledFunction shared = compile(body);
  for (const int64_t length : lengths) {
    const Tensor x = leaf_of_shape({length, 4}, static_cast<int>(length));
    const Tensor expected = grad(sum(compile(body)({x})[0]), {x})[0];
    run(sum(shared({x})[0]));
    EXPECT_EQ(bits_of(x.grad()), bits_of(expected)) << "length " << length;
  }
}

TEST_P(Captures, TheShapesOfACompiledFunctionShareACapture) {
  const Tensor weight = values({4, 4});
  const auto body = [&](const Tensors& in) {
    const int64_t length = in[0].size(0);
    const Tensor heads = linear(in[0], weight).view({1, length, 2, 2}).transpose(1, 2);
    const Tensor mixed = scaled_dot_product_attention(heads, heads, heads, {.is_causal = true});
    return Tensors{mean(sin(mixed.slice(2, length / 2))) * (1.0 / static_cast<double>(length))};
  };
  expect_same_on_lengths(body, {5, 8, 11, 6, 7, 9, 10, 5, 8}, [&](const Tensor& loss) { run(loss); });
  // For the first graph, for the form with holes, and for the sizes of the tape.
  EXPECT_LE(captures(), 3);
  EXPECT_THAT(compiled.last_graph(), HasSubstr("scalars["));
}

TEST_P(Captures, ABodyMayDoAnythingWithASize) {
  const std::vector<std::function<Tensor(const Tensor&, int64_t)>> bodies = {
      [](const Tensor& x, int64_t n) { return n % 2 == 0 ? sin(x) : cos(x); },
      [](const Tensor& x, int64_t n) { return pow(x, n); },
      [](const Tensor& x, int64_t n) { return x * (n % 2 == 0 ? 0.0 : -0.0); },
      [](const Tensor& x, int64_t n) { return sin(cumsum(x, n % 2)); },
      [](const Tensor& x, int64_t n) { return gelu(x, n > 3); },
      [](const Tensor& x, int64_t n) { return exp(x.unbind(1)[n % 4]); },
      [](const Tensor& x, int64_t n) { return exp(x[n - 1]) * x; },
      [](const Tensor& x, int64_t n) { return n % 2 == 0 ? sin(x) / exp(x) : exp(x) / sin(x); },
      [](const Tensor& x, int64_t n) {
        const Tensor y = x * 1;
        y.slice(0, n / 2).sin_();
        return y * y;
      },
  };
  for (size_t i = 0; i < bodies.size(); ++i) {
    SCOPED_TRACE(i);
    const auto body = [&](const Tensors& in) { return Tensors{bodies[i](in[0], in[0].size(0))}; };
    expect_same_on_lengths(body, {2, 3, 4, 5, 1, 6, 2, 3}, [&](const Tensor& loss) { run(loss); });
  }
}

TEST_P(Captures, OneTapeMayHoldAFunctionAtSeveralShapes) {
  const CompiledFunction average = compile([](const Tensors& in) { return Tensors{mean(in[0])}; });
  for (const Shape& lengths : std::vector<Shape>{{2, 4, 8}, {2, 8, 16}, {2, 16, 4}, {4, 2, 4}}) {
    Tensors leaves;
    Tensor loss = zeros({});
    for (const int64_t length : lengths) loss = loss + average({leaves.emplace_back(leaf_of_shape({length}))})[0];
    run(loss);
    for (const Tensor& x : leaves) {
      EXPECT_EQ(x.grad().to_vector(), Floats(x.numel(), 1 / static_cast<float>(x.numel())));
    }
  }
}

TEST(Compile, KeepsManyTracesOfASmallFunctionButNotAll) {
  int traces = 0;
  const CompiledFunction f = compile([&](const Tensors& in) {
    ++traces;
    return in;
  });
  const Tensor x = zeros({600});
  const auto meet = [&](int64_t count) {
    for (int64_t length = 1; length <= count; ++length) f({x.slice(0, 0, length)});
  };
  meet(512);
  meet(513);
  EXPECT_EQ(traces, 513);
  meet(1);
  EXPECT_EQ(traces, 514);
}

TEST(Compile, AViewOfAnInputFollowsWhereThatLies) {
  const auto body = [](const Tensors& in) { return Tensors{in[0].slice(0, 1), in[0][1] * 2}; };
  const Tensor x = tensor<float>({1, 2, 3, 4, 5, 6}, {3, 2});
  for (const Tensor& row : x.unbind()) {
    const Tensors outputs = compile(body)({row});
    EXPECT_VALUES(outputs[0], row.to_vector()[1]);
    EXPECT_VALUES(outputs[1], 2 * row.to_vector()[1]);
  }
}

TEST(Compile, SavesProductsAndRecomputesWhatIsCheap) {
  const CompiledFunction f =
      compile([](const Tensors& in) { return Tensors{matmul(gelu(matmul(in[0], in[1])), in[1])}; });
  f({values({2, 3}), leaf_of_shape({3, 3})});
  EXPECT_THAT(f.forward_graph(), HasSubstr("return (mm_1, mm)"));
  EXPECT_THAT(f.backward_graph(), HasSubstr("gelu = torch.ops.aten.gelu.default(mm"));
}

TEST(Compile, RefusesWhatATraceCannotFollow) {
  const Tensor x = leaf({1, 2});
  const auto error = [&](const std::function<void(const Tensor&)>& action) {
    return error_of([&] {
      compile([&](const Tensors& in) {
        action(in[0]);
        return in;
      })({x});
    });
  };
  EXPECT_THAT(error([](const Tensor& in) { static_cast<void>(in.to_vector()); }), HasSubstr("cannot be read"));
  EXPECT_THAT(error([&](const Tensor&) { static_cast<void>(x.grad()); }), HasSubstr("pass it as an input"));
  EXPECT_THAT(error([](const Tensor& in) { sum(in).backward(); }), HasSubstr("use grad()"));
  EXPECT_THAT(error([](const Tensor& in) { in.mul_(2); }), HasSubstr("cannot write to a leaf"));
  EXPECT_THAT(error([](const Tensor& in) { in + ones({3}); }), HasSubstr("aten.add.Tensor: "));
  Tensor escaped;
  EXPECT_EQ(error([&](const Tensor& in) { escaped = in * 2; }), "");
  EXPECT_ERROR(escaped + 1, "has no elements");
  EXPECT_VALUES(x, 1, 2);
}

}  // namespace
}  // namespace isograd::autograd
