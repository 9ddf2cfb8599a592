"""A plain compiled region skips AOTAutograd's wrappers from its second call on, and behaves as it does in them."""

import contextlib
import sys
import weakref
from unittest import mock

import isograd
import pytest
import torch
import torch.distributed as dist
from isograd._compile._direct import Direct
from isograd._torch import IS_TESTED_RELEASE
from support import assert_same_bits, compiled, leaf
from torch import nn
from torch._dynamo import compiled_autograd
from torch.testing._internal.two_tensor import TwoTensor


@contextlib.contextmanager
def calls_of_wrappers():
    seen = []
    sys.setprofile(
        lambda frame, *_: "runtime_wrappers" in frame.f_code.co_filename and seen.append(frame.f_code.co_name)
    )
    try:
        yield seen
    finally:
        sys.setprofile(None)


def takes_short_way(function, step):
    """Runs `step` on the compiled function three times in each way, and compares the tensors that it gives."""

    def run():
        torch.compiler.reset()
        torch.manual_seed(0)
        region = compiled(function)
        results = [step(region), step(region)]
        with calls_of_wrappers() as seen:
            results.append(step(region))
        return results, not seen

    with mock.patch.object(Direct, "shortened", lambda _, wrapped, __: wrapped):
        expected, is_short = run()
    assert not is_short
    actual, is_short = run()
    assert_same_bits(actual, expected)
    return is_short


def train(region, shape=(3, 4)):
    x, y = leaf(*shape), leaf(*shape)
    result = region(x, y)
    first = result[0] if isinstance(result, tuple) else result
    first.backward(torch.randn(first.shape))
    return result, x.grad, y.grad if y.grad is not None else 0


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: (x @ y.T).tanh(),
        lambda x, y: nn.functional.dropout(x * y),
        lambda x, y: (x.sin(), y.cos()),
        lambda x, y: (x * y, x.argmax(), y.detach() + 1),
        lambda x, y: (x * y).view(2, 6),
        lambda x, y: x.exp() * y.detach(),
    ],
)
def test_a_plain_region_trains(function):
    assert takes_short_way(function, train) == IS_TESTED_RELEASE


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode, contextlib.nullcontext])
def test_a_plain_region_infers(mode):
    def step(region):
        with mode():
            result = region(torch.randn(3, requires_grad=mode is not contextlib.nullcontext))
        assert not result.requires_grad
        return result

    assert takes_short_way(lambda x: x.sin() + 1, step) == IS_TESTED_RELEASE


def two_views(x, y):
    product = x * y
    return product[0], product[1]


def turns_gradients_off(x, y):
    product = x * y
    torch.set_grad_enabled(False)
    return product


@pytest.mark.parametrize("function", [lambda x, y: (x * y, x[0]), two_views])
def test_views_keep_the_wrappers(function):
    assert not takes_short_way(function, train)


def test_a_write_keeps_the_wrappers():
    def step(region):
        total = torch.zeros(3)
        return region(leaf(3), total), total, total._version

    assert not takes_short_way(lambda x, total: x * total.add_(1).clone(), step)


def test_a_change_of_mode_keeps_the_wrappers():
    def step(region):
        with torch.enable_grad():
            return region(leaf(3), leaf(3)), torch.is_grad_enabled()

    assert not takes_short_way(turns_gradients_off, step)


def test_dynamic_sizes_keep_the_wrappers():
    assert not takes_short_way(lambda x, y: x * y, lambda region: [train(region, (size, 4)) for size in (2, 3, 5)])


def test_a_subclass_keeps_the_wrappers():
    assert not takes_short_way(torch.sin, lambda region: region(TwoTensor(torch.randn(3), torch.randn(3))).b)


def test_an_input_without_a_gradient_is_cut_off():
    def step(region):
        x, y = leaf(3), leaf(3)
        unused = y.exp()
        unused.sum().backward()  # Its graph is gone now.
        region(x, unused).sum().backward()
        return x.grad, y.grad

    assert not takes_short_way(lambda x, y: x * y.detach(), step)


@pytest.mark.parametrize(
    "tangent", [lambda: torch.randn(4, 3).T, lambda: torch.randn(()).expand(3, 4), lambda: torch.randn(3, 8)[:, ::2]]
)
def test_a_gradient_with_other_strides(tangent):
    def step(region):
        x = leaf(2, 6)
        return torch.autograd.grad(region(x), x, tangent())

    takes_short_way(lambda x: x.view(3, 4).sin(), step)


def test_a_result_may_be_overwritten():
    def step(region):
        x = leaf(3, 4)
        return torch.autograd.grad(region(x).mul_(2), x, torch.ones(12))

    assert takes_short_way(lambda x: (x + 1).view(12), step) == IS_TESTED_RELEASE


def test_autocast_and_hooks_on_saved_tensors():
    def step(region):
        packed = []
        with torch.autograd.graph.saved_tensors_hooks(lambda tensor: packed.append(1) or tensor, lambda same: same):
            hooked = train(region)
        with torch.autocast("cpu"):
            return hooked, len(packed), train(region)

    takes_short_way(lambda x, y: (x @ y.T).tanh(), step)


def warm(function):
    region = compiled(function)
    train(region), train(region)
    return region


def test_a_graph_is_kept_only_if_asked():
    x, y = leaf(3, 4), leaf(3, 4)
    loss = warm(lambda x, y: (x * y).sin().sum())(x, y)
    assert_same_bits(torch.autograd.grad(loss, x, retain_graph=True), torch.autograd.grad(loss, x))
    with pytest.raises(RuntimeError, match="second time"):
        loss.backward()


def test_an_overwritten_input_is_noticed():
    x, y = leaf(3, 4), leaf(3, 4)
    loss = warm(lambda x, y: (x * y).sum())(x, y)
    with torch.no_grad():
        y.zero_()
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_the_backward_lets_go_of_what_was_saved():
    x, y = leaf(3, 4).clone(), leaf(3, 4)
    loss, saved = warm(lambda x, y: (x * y).sum())(x, y), weakref.ref(x)
    del x
    loss.backward()
    assert saved() is None


def test_second_derivatives():
    def step(region):
        x = leaf(3)
        (slope,) = torch.autograd.grad(region(x), x, create_graph=True)
        return slope, torch.autograd.grad(slope.sum(), x), torch.autograd.grad(region(x), x)

    with isograd.exact():
        takes_short_way(lambda x: x.sin().square().sum(), step)


def test_compiled_autograd_compiles_once():
    region, graphs = compiled(lambda x: x.sin().sum()), []

    def compiler(graph):
        graphs.append(graph)
        return compiled(graph)

    for _ in range(3):
        x = leaf(3)
        loss = region(x)
        with compiled_autograd._enable(compiler, dynamic=False):
            loss.backward()
        torch.testing.assert_close(x.grad, x.detach().cos())
    assert len(graphs) == 1


@pytest.mark.parametrize("mode", [torch.no_grad, torch.enable_grad])
def test_the_regions_that_ddp_cuts(mode):
    class Layers(nn.Sequential):
        def forward(self, x):
            return self[2](self[1](self[0](x).tanh()).tanh())

    layers, x = Layers(*(nn.Linear(600, 600) for _ in range(3))), torch.randn(2, 600)
    torch._dynamo.utils.counters.clear()
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    try:
        model = compiled(nn.parallel.DistributedDataParallel(layers, bucket_cap_mb=1))
        with mode():
            for _ in range(3):
                result = model(x)
                torch.testing.assert_close(result, layers(x))
                if result.requires_grad:
                    result.sum().backward()
    finally:
        dist.destroy_process_group()
    assert torch._dynamo.utils.counters["aot_autograd"]["total"] > 1
