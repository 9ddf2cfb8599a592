// Views, copies and writes in place.
#include <optional>

#include "autograd/testing.h"

namespace isograd::autograd {
namespace {

using ::testing::HasSubstr;

TEST_P(Everywhere, CopyBackwardsGivesTheSourceItsOwnType) {
  for (const DType dtype : {DType::kF64, DType::kF32}) {
    const Tensor old = leaf_of_shape({2, 3});
    const Tensor source = ones({3}, dtype).requires_grad_();
    const Tensor loss = sum(old.clone().copy_(source));
    run(loss);
    EXPECT_EQ(source.grad().dtype(), dtype);
    EXPECT_VALUES(source.grad(), 2, 2, 2);
    EXPECT_VALUES(old.grad(), 0, 0, 0, 0, 0, 0);
  }
  EXPECT_EQ(compiled.misses().back().node, "CopyBackwards");
  EXPECT_EQ(captures(), 2);
}

TEST_P(Everywhere, CopySlicesLiftsItsGeometryAndKeysItsInnerNode) {
  const auto gradient = [&](int64_t start, bool divides) {
    const Tensor x = leaf({1, 2, 3, 4});
    const Tensor y = x.clone();
    divides ? y.slice(0, start, start + 2) /= 4 : y.slice(0, start, start + 2) *= 3;
    EXPECT_EQ(y.grad_fn().name(), "CopySlices");
    run(sum(y));
    return x.grad();
  };
  EXPECT_VALUES(gradient(1, false), 1, 3, 3, 1);
  EXPECT_THAT(compiled.last_graph(), HasSubstr("copy_slices_prologue"));
  EXPECT_VALUES(gradient(0, false), 3, 3, 1, 1);
  EXPECT_EQ(compiled.misses().back().changed_sizes.size(), 1U);
  EXPECT_VALUES(gradient(2, false), 1, 1, 3, 3);
  EXPECT_EQ(captures(), 2);
  EXPECT_VALUES(gradient(2, true), 1, 1, 0.25, 0.25);
  EXPECT_EQ(compiled.misses().back().node, "CopySlices");
}

TEST_P(Everywhere, ViewReplayWorksWithDynamicSizes) {
  const ViewReplay replay;
  for (const int64_t rows : {2, 3, 4}) {
    const Tensor x = leaf_of_shape({rows * 2});
    const Tensor y = x.clone();
    y.view({rows, 2}).t().unbind()[1].slice(0, rows - 1) *= 3;
    run(sum(y));
    Floats expected(rows * 2, 1);
    expected.back() = 3;
    EXPECT_EQ(x.grad().to_vector(), expected);
  }
  EXPECT_EQ(captures(), 2);
  EXPECT_THAT(compiled.last_graph(), HasSubstr("isograd_replay_prologue"));
  EXPECT_THAT(compiled.last_graph(), HasSubstr("['aten.view.default', [[getitem"));
}

// Each pair is one function, written with writes in place and without.
using Program = Tensor (*)(const Tensor& x, const Tensor& w);
constexpr auto kPairs = std::to_array<std::pair<Program, Program>>({
    {[](const Tensor& x, const Tensor& w) { return x.clone().mul_(w).sin_().exp_(); },
     [](const Tensor& x, const Tensor& w) { return exp(sin(x * w)); }},
    {[](const Tensor& x, const Tensor& w) {
       const Tensor y = x * w;
       return y.mul_(y);
     },
     [](const Tensor& x, const Tensor& w) { return x * w * x * w; }},
    {[](const Tensor& x, const Tensor& w) {
       const Tensor y = x.t() * 1;
       y[0].mul_(y[1]).mul_(w[1]).exp_();
       return y;
     },
     [](const Tensor& x, const Tensor& w) { return stack({exp(x.t()[0] * x.t()[1] * w[1]), x.t()[1]}); }},
    // A view that is older than a write to its base.
    {[](const Tensor& x, const Tensor& w) {
       const Tensor y = x.clone();
       const Tensor view = y.t().slice(0, 1).expand({3, 2});
       y.mul_(w);
       return view * view;
     },
     [](const Tensor& x, const Tensor& w) { return pow((x * w).t().slice(0, 1).expand({3, 2}), 2); }},
    // A base that needs no gradient until it is written to.
    {[](const Tensor& x, const Tensor& w) {
       const Tensor y = zeros({3, 2});
       const Tensors rows = y.unbind();
       rows[2].copy_(x[0] * w[1]);
       rows[0] += sin(x[1]);
       return y * rows[2];
     },
     [](const Tensor& x, const Tensor& w) { return stack({sin(x[1]), zeros({2}), x[0] * w[1]}) * (x[0] * w[1]); }},
    // A base with gaps and an offset.
    {[](const Tensor& x, const Tensor& w) {
       const Tensor y = ones({3, 5}).slice(0, 1).slice(1, 1, 5, 2).detach().mul_(x);
       y.diagonal().mul_(w[0]);
       y.slice(0, 2).zero_();
       return y * y;
     },
     [](const Tensor& x, const Tensor& w) {
       const Tensor eye = tensor<float>({1, 0, 0, 1}, {2, 2});
       return pow(x * (eye * w[0] + (1 - eye)), 2);
     }},
});

TEST_P(Engines, WritesInPlaceHaveTheDerivativesOfTheirPureForms) {
  for (size_t i = 0; i < 2 * kPairs.size(); ++i) {
    SCOPED_TRACE(i);
    std::optional<ViewReplay> replay;
    if (i % 2 == 1) replay.emplace();
    const auto derivatives = [&](Program program) {
      const Tensors inputs = {leaf_of_shape({2, 2}, 1), leaf_of_shape({2, 2}, 2)};
      const Tensor loss = sum(program(inputs[0], inputs[1]));
      Tensors all = query(loss, inputs, {.retain_graph = true});
      const Tensors first = query(loss, inputs, {.create_graph = true});
      for (const Tensor& second : query(sum(first[0] * first[1]) + loss, inputs)) all.push_back(second);
      return stack(all);
    };
    expect_close(derivatives(kPairs[i / 2].first), derivatives(kPairs[i / 2].second));
  }
}

TEST(Views, ShareAVersionCounter) {
  const Tensor base = zeros({2, 2});
  const Tensor view = base.t()[0];
  const Tensor alias = base.detach();
  view += 1;
  alias.fill_(2);
  EXPECT_THAT((Shape{base.version(), view.version(), alias.version(), base.clone().version()}),
              ::testing::ElementsAre(2, 2, 2, 0));
  EXPECT_VALUES(view, 2, 2);
}

TEST(Views, RefuseWritesThatTheTapeCannotFollow) {
  const Tensor x = leaf({1, 2});
  EXPECT_ERROR(x.add_(1), "cannot write to a leaf");
  EXPECT_ERROR(x[0].add_(1), "cannot write to a leaf");
  EXPECT_ERROR((x * 1).expand({2, 2}).add_(1), "overlaps itself");
  EXPECT_ERROR(ones({3}).unfold(0, 2, 1).detach()[0].copy_(x), "overlaps itself, or to a view of one");
  EXPECT_ERROR(x.clone().add_(ones({2, 2})), "cannot write a result");
  const Tensor y = x * 1;
  const Tensor unseen = [&] {
    const NoGrad no_grad;
    return y[0];
  }();
  EXPECT_ERROR(unseen.zero_(), "made under NoGrad");
  EXPECT_VALUES(x, 1, 2);
  EXPECT_EQ(x.version(), 0);
}

TEST(Views, TheSameViewOfAnotherPartOfAStorageFollowsThatPart) {
  const Tensor x = tensor<float>({1, 2, 3, 4, 5, 6, 7, 8}, {2, 2, 2});
  EXPECT_VALUES(x[0].t()[1], 2, 4);
  EXPECT_VALUES(x[1].t()[1], 6, 8);
  x[1].t()[1].zero_();
  EXPECT_VALUES(x, 1, 2, 3, 4, 5, 0, 7, 0);
  EXPECT_EQ(x.version(), 1);
  // These strides allow no view, so it is a copy.
  x[1].t().reshape({4}).zero_();
  EXPECT_VALUES(x[1], 5, 0, 7, 0);
  EXPECT_EQ(x[1].slice(0, 2).t().shape(), (Shape{2, 0}));
  EXPECT_ERROR(static_cast<void>(x[2]), "aten.select.int: ");
}

}  // namespace
}  // namespace isograd::autograd
