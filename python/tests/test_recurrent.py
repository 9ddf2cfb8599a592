"""The formulas of recurrent layers give the bits of PyTorch's own composite operators for the CPU."""

import contextlib
import gc
import weakref
from unittest import mock

import isograd
import pytest
import torch
from isograd._modes import _stack
from isograd._rules import _formulas, _fusing, _recurrent
from isograd._torch import IS_TESTED_RELEASE
from samples import bits
from support import assert_same_bits, leaf
from torch import nn
from torch._dynamo import compiled_autograd
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence
from torch.utils._pytree import tree_leaves
from torch.utils.checkpoint import checkpoint
from torch.utils.flop_counter import FlopCounterMode

LAYERS = {
    "LSTM": lambda: nn.LSTM(5, 7, 2, dropout=0.3, bidirectional=True, batch_first=True),
    "projected": lambda: nn.LSTM(5, 7, 2, bias=False, proj_size=3),
    "GRU": lambda: nn.GRU(5, 7, 2, bidirectional=True),
    "tanh": lambda: nn.RNN(5, 7, bidirectional=True, bias=False),
    "relu": lambda: nn.RNN(5, 7, 3, nonlinearity="relu", dropout=0.3),
}
CELLS = [nn.LSTMCell, nn.GRUCell, nn.RNNCell]
in_each_mode = pytest.mark.parametrize("mode", ["f32", "bf16", "autocast"])


def in_pytorch():
    return mock.patch.dict(_formulas.FORMULAS, dict.fromkeys(_recurrent.FORMULAS, lambda *_: NotImplemented))


def assert_like_pytorchs(make, run, mode):
    def outcome():
        torch.manual_seed(0)
        dtype = torch.bfloat16 if mode == "bf16" else torch.float32
        with isograd.exact():
            layer, x = make().to(dtype), leaf(4, 4, 5)
            with torch.autocast("cpu", enabled=mode == "autocast"):
                results = [each for each in tree_leaves(run(layer, x.to(dtype))) if getattr(each, "requires_grad", 0)]
            tangents = [torch.randn_like(each).contiguous() for each in results]
            return results, torch.autograd.grad(results, [x, *layer.parameters()], tangents)

    ours = outcome()
    with in_pytorch():
        assert_same_bits(ours, outcome())


@in_each_mode
@pytest.mark.parametrize("is_packed", [False, True])
@pytest.mark.parametrize("name", LAYERS)
def test_layers(name, is_packed, mode):
    def run(layer, x):
        return layer(pack_padded_sequence(x, [2, 4, 1, 2], enforce_sorted=False) if is_packed else x)

    assert_like_pytorchs(LAYERS[name], run, mode)


@in_each_mode
@pytest.mark.parametrize("cell", CELLS)
def test_cells(cell, mode):
    assert_like_pytorchs(lambda: cell(5, 7), lambda layer, x: layer(x[1], layer(x[0])), mode)


def test_a_state_of_another_batch_is_refused():
    with isograd.exact(), pytest.raises(RuntimeError, match="batch size"):
        nn.GRUCell(5, 7)(torch.ones(3, 5), torch.ones(1, 7))


STEPS = 23  # Chunks of 16, 4, 2 and 1.


class Packed(nn.Module):
    """Three sequences of different lengths. Compiled autograd cannot trace `pack_padded_sequence`."""

    batch_first = False

    def __init__(self, layer):
        super().__init__()
        self.layer = layer

    def forward(self, x, state=None):
        half = len(x) // 2
        sizes = [3, *[2] * half, *[1] * (len(x) - half - 1)]
        packed = PackedSequence(x.flatten(0, 1)[: sum(sizes)], torch.tensor(sizes))
        output, state = self.layer(packed, state)
        return output.data, state


MODELS = LAYERS | {
    "packed LSTM": lambda: Packed(nn.LSTM(5, 7, bidirectional=True)),
    "packed GRU": lambda: Packed(nn.GRU(5, 7, bidirectional=True)),
}


def assert_fused_like_pytorchs(name, run, dtype=torch.float32, is_fused=True, rows=3):
    """`run` takes the layer and an input, and gives tensors. The signs of their zeros count too."""

    def outcome():
        torch.manual_seed(0)
        with isograd.exact():
            layer = MODELS[name]().to(dtype)
            x = torch.randn(
                (rows, STEPS, 5) if layer.batch_first else (STEPS, rows, 5), dtype=dtype, requires_grad=True
            )
            return [*map(bits, tree_leaves(run(layer, x)))]

    with mock.patch.object(_fusing, "fused", wraps=_fusing.fused) as fused:
        ours = outcome()
    assert fused.called == (is_fused and IS_TESTED_RELEASE)
    with in_pytorch():
        assert ours == outcome()


def loss_of(results):
    return sum((each * torch.randn(each.shape, dtype=each.dtype)).sin().sum() for each in tree_leaves(results))


def gradients_of(loss, layer, *others, **options):
    leaves = [each for each in (*others, *layer.parameters()) if each.requires_grad]
    return torch.autograd.grad(loss, leaves, allow_unused=True, **options)


def train(layer, x):
    return gradients_of(loss_of(layer(x)), layer, x)


def with_other_users(layer, x):
    """The weights' gradients are one chain through both calls and the penalties."""
    before = sum(each.square().sum() for each in layer.parameters())
    first, state = layer(x)
    between = loss_of(state) + sum(each.abs().sum() for each in layer.parameters())
    return gradients_of(before + loss_of(first) + between + loss_of(layer(x * 2, state)), layer, x)


def from_one_result(layer, x):
    results = tree_leaves(layer(x))
    return [gradients_of(loss_of(each), layer, x, retain_graph=True) for each in results]


def frozen(layer, x):
    state = layer(x)[1]
    layer.requires_grad_(False)
    parts = [each.detach() for each in tree_leaves(state)]
    parts[-1].requires_grad_()
    return gradients_of(loss_of(layer(x.detach(), parts if isinstance(state, tuple) else parts[0])), layer, parts[-1])


def with_penalties(layer, x):
    results = layer(x)
    loss = loss_of(results)
    slopes = [gradients_of(each, layer, x, create_graph=True) for each in (loss, loss_of(results[1]))]
    penalty = loss_of(slopes)
    return slopes, gradients_of(penalty, layer, x, retain_graph=True), gradients_of(loss + penalty, layer, x)


def third_derivatives(layer, x):
    loss = loss_of(layer(x))
    for _ in range(2):
        loss = loss + loss_of(torch.autograd.grad(loss, x, create_graph=True))
    return gradients_of(loss, layer, x)


def mapped_gradients(layer, x):
    _fusing._program.cache_clear()
    result = layer(x)[0]
    return torch.vmap(lambda seed: torch.autograd.grad(result, x, seed))(torch.randn(2, *result.shape))


def batched_gradients(layer, x):
    result = layer(x)[0]
    return torch.autograd.grad(result, x, torch.randn(2, *result.shape), is_grads_batched=True)


def batched_second_derivatives(layer, x):
    (slope,) = torch.autograd.grad(loss_of(layer(x)), x, create_graph=True)
    return torch.autograd.grad(slope, x, torch.randn(2, *x.shape), is_grads_batched=True)


def second_derivatives_that_free_the_graph(layer, x):
    slope = torch.autograd.grad(loss_of(layer(x)), x, create_graph=True)
    return gradients_of(loss_of(slope), layer, x, create_graph=True, retain_graph=False)


def negated_gradient(layer, x):
    result = layer(x)[0]
    return torch.autograd.grad(result, x, torch.randn(result.shape, dtype=torch.complex64).conj().imag)


def under_compiled_autograd(layer, x):
    loss = loss_of(layer(x[:6]))
    with compiled_autograd._enable(torch.compile(backend="eager", fullgraph=True)):
        loss.backward()
    return x.grad, [each.grad for each in layer.parameters()]


def with_wider_gradients(layer, x):
    for weight in layer.parameters():
        weight.grad_dtype = torch.float64  # Older releases have no such attribute, and ignore it.
    loss_of(layer(x)).backward()
    return [each.grad for each in layer.parameters()]


def after_a_sparse_gradient(layer, x):
    loss = loss_of(layer(x))
    rows = nn.functional.embedding(torch.tensor([1, 4]), layer.weight_hh_l0, sparse=True)
    return gradients_of(loss + loss_of(rows), layer, x)


def with_hooks_on_weights(layer, x):
    seen = []
    for weight in layer.parameters():
        weight.register_hook(seen.append)
    for _ in range(2):
        loss_of(layer(x)).backward()
    gradients = [each.grad for each in layer.parameters()]
    assert {type(each) for each in seen + gradients} == {torch.Tensor}
    return gradients, sorted(each.sum().item() for each in seen)


def with_hooks_on_every_node(layer, x):
    def check(gradients, _):
        assert all(each is None or each.isfinite().all() for each in gradients)

    loss = loss_of(layer(x))
    nodes, seen = [loss.grad_fn], set()
    while nodes:
        if (node := nodes.pop()) and node not in seen:
            seen.add(node)
            node.register_hook(check)
            nodes += [each for each, _ in node.next_functions]
    return gradients_of(loss, layer, x)


def without_gradients(layer, x):
    with torch.no_grad():
        results = layer(x)
    with torch.inference_mode():
        return results, layer(x)


@pytest.mark.parametrize("run", [train, with_other_users, from_one_result, frozen, with_penalties, without_gradients])
@pytest.mark.parametrize("name", MODELS)
def test_fused_steps(name, run):
    assert_fused_like_pytorchs(name, run)


@pytest.mark.parametrize(
    "run",
    [
        third_derivatives,
        mapped_gradients,
        batched_gradients,
        batched_second_derivatives,
        second_derivatives_that_free_the_graph,
        negated_gradient,
        with_wider_gradients,
        with_hooks_on_weights,
        with_hooks_on_every_node,
    ],
)
@pytest.mark.parametrize("name", ["projected", "GRU", "packed GRU"])
def test_fused_steps_in_unusual_passes(name, run):
    assert_fused_like_pytorchs(name, run)


def test_fused_steps_after_a_sparse_gradient():
    assert_fused_like_pytorchs("projected", after_a_sparse_gradient)


@pytest.mark.parametrize("length", [1, 2, 72])
def test_fused_steps_of_other_lengths(length):
    assert_fused_like_pytorchs("GRU", lambda layer, x: train(layer, x.repeat(4, 1, 1)[:length]))


@pytest.mark.parametrize("run", [from_one_result, with_penalties])
def test_one_recording_serves_any_batch(run):
    assert_fused_like_pytorchs("projected", run)
    recordings = _fusing._program.cache_info().misses
    for rows in (0, 1, 2, 7, 28):
        assert_fused_like_pytorchs("projected", run, rows=rows)
    assert _fusing._program.cache_info().misses == recordings


@pytest.mark.parametrize("name", ["projected", "GRU", "packed LSTM", "packed GRU"])
def test_fused_steps_under_compiled_autograd(name):
    assert_fused_like_pytorchs(name, under_compiled_autograd)


@pytest.mark.parametrize("scope", [torch.no_grad, torch.inference_mode])
@pytest.mark.parametrize("has_bias", [False, True])
@pytest.mark.parametrize("cell", CELLS)
def test_a_cell_is_fused_without_gradients(cell, has_bias, scope):
    def outcome():
        torch.manual_seed(0)
        with isograd.exact():
            layer, x = cell(5, 7, bias=has_bias), torch.randn(3, 4, 5)
            with scope():
                return layer(x[1], layer(x[0])), layer(x[2, 0])

    with mock.patch.object(_fusing, "fused", wraps=_fusing.fused) as fused:
        ours = outcome()
    assert fused.called == IS_TESTED_RELEASE
    with in_pytorch():
        assert_same_bits(ours, outcome())


def test_a_cell_refuses_an_input_of_another_width_or_type():
    with isograd.exact(), torch.no_grad():
        for x in (torch.ones(3, 4), torch.ones(3, 5, dtype=torch.float64)):
            with pytest.raises(RuntimeError, match="addmm"):
                nn.LSTMCell(5, 7)(x)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float64])
def test_fused_steps_in_other_types(dtype):
    assert_fused_like_pytorchs("LSTM", train, dtype)


@contextlib.contextmanager
def inference_with_gradients_on():
    with torch.inference_mode(), torch.enable_grad():
        yield


@contextlib.contextmanager
def autocast_after_exact():
    with _stack.only([]), torch.autocast("cpu"):
        yield


def no_saving_hooks():
    return torch.autograd.graph.disable_saved_tensors_hooks("none here")


@pytest.mark.parametrize(
    "scope", [torch.inference_mode, torch.autograd.detect_anomaly, no_saving_hooks, autocast_after_exact]
)
def test_the_first_backward_leaves_no_mark_on_its_recording(scope):
    def run(layer, x):
        _fusing._program.cache_clear()
        loss = loss_of(layer(x[:2]))
        with scope():
            first = gradients_of(loss, layer, x)
        return first, train(layer, x[:2])

    assert_fused_like_pytorchs("projected", run)


@pytest.mark.parametrize("scope", [inference_with_gradients_on, no_saving_hooks])
def test_the_first_forward_leaves_no_mark_on_its_recording(scope):
    def run(layer, x):
        _fusing._program.cache_clear()
        x = x[:2].detach()
        layer.weight_ih_l0.requires_grad_(False)
        with scope():
            first = layer(x)
        return first, train(layer, x)

    assert_fused_like_pytorchs("projected", run)


def test_a_checkpoint_may_run_again_under_another_mode():
    def run(layer, x):
        loss = loss_of(checkpoint(layer, x, use_reentrant=False))
        with FlopCounterMode(display=False):
            loss.backward()
        return x.grad, [each.grad for each in layer.parameters()]

    assert_fused_like_pytorchs("projected", run, is_fused=False)


@pytest.mark.parametrize(
    "scope",
    [isograd.find_nan, isograd.leaks, lambda: isograd.exact(allow=["aten.cos"]), torch.autograd.detect_anomaly],
)
def test_steps_that_are_watched_are_not_fused(scope):
    def run(layer, x):
        with scope():
            return train(layer, x)

    assert_fused_like_pytorchs("projected", run, is_fused=False)


def test_a_tangent_goes_through_the_steps():
    def run(layer, x):
        with torch.autograd.forward_ad.dual_level():
            dual = torch.autograd.forward_ad.make_dual(x, torch.ones_like(x))
            return torch.autograd.forward_ad.unpack_dual(layer(dual)[0]).tangent

    assert_fused_like_pytorchs("GRU", run, is_fused=False)


def test_a_changed_weight_is_noticed():
    with isograd.exact():
        layer = nn.LSTM(5, 7)
        loss = layer(torch.randn(4, 3, 5))[0].sum()
        with torch.no_grad():
            layer.weight_hh_l0.zero_()
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            loss.backward()


def test_fused_steps_make_no_cycle():
    gc.disable()
    try:
        with isograd.exact():
            x = leaf(4, 3, 5)
            torch.autograd.grad(nn.GRU(5, 7)(x)[0].sum(), x, create_graph=True)
            start = weakref.ref(x)
            del x
            assert start() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("copy", [torch.clone, torch.detach])
def test_a_hook_that_copies_a_nodes_gradients_changes_no_bit(copy):
    def gradient(hook):
        torch.manual_seed(0)
        layer = torch.nn.RNN(3, 4)
        output, state = layer(torch.randn(16, 2, 3))
        state.grad_fn.next_functions[0][0].register_hook(hook)
        output.sum().backward()
        return layer.weight_hh_l0.grad

    with isograd.exact():
        copied = gradient(lambda grads, _: tuple(each if each is None else copy(each) for each in grads))
        assert torch.equal(copied, gradient(lambda *_: None))
