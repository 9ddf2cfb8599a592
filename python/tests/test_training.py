"""What users do with a compiled model, held to eager PyTorch."""

import contextlib
import math

import pytest
import torch
from support import Network, assert_like_eager, batch, compiled, gradients, leaf, no_arithmetic_in_pytorch
from torch import nn
from torch._dynamo import compiled_autograd
from torch._dynamo.utils import counters


def test_training_then_inference():
    def scenario(compile):
        model, inputs = Network(), batch()
        forward = compile(model)
        loss = forward(*inputs)
        loss.backward()
        model.eval()
        with torch.inference_mode():
            return loss, gradients(model), model.state_dict(), forward(*inputs)

    assert_like_eager(scenario)


@pytest.mark.parametrize("switch", ["flag", "context"])
def test_compiled_autograd_with_hooks_and_accumulation(switch):
    def scenario(compile):
        x, weight, seen = torch.randn(6, 3), leaf(3, 4), torch.zeros(3, 4)

        def record(parameter):
            seen.add_(parameter.grad)

        weight.register_hook(lambda grad: grad * 2)
        weight.register_post_accumulate_grad_hook(record)

        def forward():
            return (x @ weight).tanh().sum()

        for _ in range(2):
            if compile is not compiled:
                forward().backward()
            elif switch == "flag":
                with torch._dynamo.config.patch(compiled_autograd=True):
                    compile(lambda: forward().backward())()
            else:
                with compiled_autograd._enable(compile):
                    compile(forward)().backward()
        return weight.grad, seen

    assert_like_eager(scenario)
    assert counters["compiled_autograd"]["captures"]


def test_graph_break():
    def function(x):
        y = x.sin()
        torch._dynamo.graph_break()
        return (y * x).sum()

    def scenario(compile):
        x = leaf(9)
        return torch.autograd.grad(compile(function)(x), x)

    assert_like_eager(scenario)
    assert counters["stats"]["unique_graphs"] == 2


def test_dynamic_shapes_and_a_changing_float():
    def function(x, weight, scale):
        y = (x @ weight).transpose(0, 1).tanh() * scale
        return y.reshape(-1)[1:] / x.shape[0], x.shape[0] * x.shape[1]

    def scenario(compile):
        step, weight, results = compile(function, dynamic=True), leaf(5, 3), []
        for rows, columns, scale in [(4, 6, 0.5), (7, 2, 1.5), (18, 9, -2.0)]:
            x = leaf(rows, columns, 5)
            y, count = step(x, weight, scale)
            assert type(count) is int
            results += [y, count, torch.autograd.grad(y, [x, weight], torch.randn(y.shape))]
        return results

    assert_like_eager(scenario)
    assert counters["stats"]["unique_graphs"] == 1


@pytest.mark.parametrize(("covers_forward", "fullgraph"), [(True, False), (False, False), (False, True)])
def test_changing_floats_under_compiled_autograd(covers_forward, fullgraph):
    def capture():
        return torch._dynamo.compiled_autograd._enable(compiled(fullgraph=fullgraph))

    step = compiled(lambda x, limit, scale: x.clamp(-limit, limit) * scale * x.sum().div(limit).detach())
    x = torch.tensor([0.0, 1.0], requires_grad=True)
    for power in range(-5, 7):  # More values than Dynamo would trace.
        x.grad, limit, scale = None, 1.5 * 2.0**power, 3.0 * power
        with capture() if covers_forward else contextlib.nullcontext():
            loss = step(x, limit, scale).sum()
        with capture():
            loss.backward()
        assert x.grad.tolist() == pytest.approx([scale / limit, scale / limit * (limit > 1)], rel=1e-6)


def test_a_changing_float_compiles_once():
    def function(x, rate):
        return torch.add(x.sin(), x.clamp(max=rate), alpha=1 - rate) * math.cos(rate) / math.sqrt(rate)

    def scenario(compile):
        step, x = compile(function, dynamic=True), leaf(6)
        return [(y, torch.autograd.grad(y.sum(), x)) for y in (step(x, rate) for rate in (0.3, 0.7, 1.9))]

    assert_like_eager(scenario)
    assert counters["stats"]["unique_graphs"] == 1


def test_autocast():
    def scenario(compile):
        model = nn.Sequential(nn.Linear(8, 16), nn.GELU(), nn.Linear(16, 4))
        with torch.autocast("cpu", torch.bfloat16):
            y = compile(model)(torch.randn(5, 8))
        y.float().square().sum().backward()
        return y, gradients(model)

    assert_like_eager(scenario, rtol=2e-2, atol=2e-2)


def test_sizes_that_depend_on_data():
    def function(x):
        chosen = x[x > 0]
        return chosen.exp(), torch.ones((x < 0).sum().item()) * x.max().item()

    def scenario(compile):
        step, results = compile(function, fullgraph=True), []
        for shift in (0.0, 0.7, -9.0):
            x = (torch.randn(11) + shift).requires_grad_()
            chosen, filled = step(x)
            results += [chosen, filled, torch.autograd.grad(chosen.sum(), x)]
        return results

    with torch._dynamo.config.patch(capture_dynamic_output_shape_ops=True, capture_scalar_outputs=True):
        assert_like_eager(scenario)


class Counted(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, counter):
        counter.add_(1)
        ctx.save_for_backward(counter)
        return x * 2

    @staticmethod
    def backward(ctx, grad):
        ctx.saved_tensors[0].mul_(10)
        return grad * 2, None


def test_buffer_written_in_both_passes():
    def scenario(compile):
        x, counter = leaf(3), torch.zeros(2)
        y = compile(lambda x, counter: Counted.apply(x, counter).sin())(x, counter)
        after_forward = counter.clone()
        y.sum().backward()
        return after_forward, counter, x.grad

    assert_like_eager(scenario)


def test_retain_graph_after_a_plain_backward():
    def scenario(compile):
        step, x = compile(lambda x: (x @ x).tanh() @ x), leaf(4, 4)
        step(x).sum().backward()
        loss = step(x).sum()
        loss.backward(retain_graph=True)
        loss.backward()
        return x.grad

    assert_like_eager(scenario)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (torch.optim.SGD, {"momentum": 0.9, "nesterov": True, "foreach": False}),
        (torch.optim.SGD, {"weight_decay": 0.1, "foreach": True}),
        (torch.optim.Adam, {"amsgrad": True, "foreach": True}),
        (torch.optim.AdamW, {"foreach": False}),
        (torch.optim.AdamW, {"foreach": True}),
    ],
)
def test_optimizer_with_clipping_and_a_schedule(kind, settings):
    def scenario(compile):
        parameters = [nn.Parameter(torch.randn(3, 5)), nn.Parameter(torch.randn(7))]
        optimizer = kind(parameters, lr=0.1, **settings)
        clip, step = compile(nn.utils.clip_grad_norm_), compile(optimizer.step)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, 20)
        for count in range(12):  # Past Dynamo's recompile limit.
            for parameter in parameters:
                parameter.grad = torch.randn_like(parameter)
            watch = no_arithmetic_in_pytorch if compile is compiled and count == 11 else contextlib.nullcontext
            # The older Dynamo cannot trace the clipping, and gives no back end a graph of it.
            with watch() if torch.__version__ >= "2.14" else contextlib.nullcontext():
                norm = clip(parameters, 1.0, foreach=settings["foreach"])
            with watch():
                step()
            schedule.step()
        return parameters, norm

    assert_like_eager(scenario)


def test_lstm():
    def scenario(compile):
        model = nn.LSTM(3, 4)
        y, _ = compile(model, fullgraph=True)(torch.randn(2, 1, 3))
        y.sum().backward()
        return y, gradients(model)

    with torch._dynamo.config.patch(allow_rnn=True):
        assert_like_eager(scenario)
    assert torch.backends.mkldnn.enabled


def test_cond():
    def function(x):
        return torch.cond(x.sum() > 0, lambda x: x.sin(), lambda x: x * x, (x,))

    step = compiled(function, fullgraph=True)
    for sign, expected in [(1, torch.cos), (-1, lambda x: 2 * x)]:
        x = (sign * torch.rand(5)).requires_grad_()
        step(x).sum().backward()
        torch.testing.assert_close(x.grad, expected(x))


def test_default_dtype():
    torch.set_default_dtype(torch.float64)
    try:
        assert_like_eager(lambda compile: compile(lambda n: n / 3 + torch.full([4], 0.1))(torch.arange(4)))
    finally:
        torch.set_default_dtype(torch.float32)


def test_a_layer_norm_of_one_element_has_exact_zero_gradients():
    """Eager PyTorch's are rounding errors of up to 1e-3."""
    x, weight = (torch.linspace(-9, 9, 50)[:, None].requires_grad_(), torch.tensor([8.3], requires_grad=True))
    result = compiled(lambda x, weight: torch.nn.functional.layer_norm(x, (1,), weight))(x, weight)
    for gradient in torch.autograd.grad(result, (x, weight), torch.randn(50, 1)):
        assert not gradient.any()
