"""Under exact(), a warm eager call stays out of Python, and has the outcome that it would have there."""

import contextlib
import ctypes
import gc
import subprocess
import sys
import threading
from unittest import mock

import isograd
import pytest
import torch
import torch.nn.functional as F
from isograd._exact import _exact
from isograd._graphs import _eager, _keys, _routes
from isograd._torch import IS_TESTED_RELEASE
from samples import OPERATORS, bits, compared_among, fresh, operator_calls
from support import assert_same_bits, leaf
from torch import Tensor, nn
from torch.multiprocessing.reductions import StorageWeakRef
from torch.testing._internal.two_tensor import TwoTensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

aten = torch.ops.aten


class Recording(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.seen = []

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        self.seen.append(operator)
        return operator(*args, **kwargs or {})


@contextlib.contextmanager
def in_python():
    """With a second mode on the stack, every call goes to Python."""
    with isograd.exact(), Recording():
        yield


@contextlib.contextmanager
def calls_to_python():
    seen, dispatch = [], type(_exact.MODE).__torch_dispatch__

    def note(mode, operator, *rest):
        seen.append(operator)
        return dispatch(mode, operator, *rest)

    with mock.patch.object(type(_exact.MODE), "__torch_dispatch__", note):
        yield seen


def outcome(call):
    """The results with their layouts or the error, and the generator's state."""
    torch.manual_seed(1)
    try:
        results = tree_leaves(call())
    except Exception as error:
        return type(error), str(error).splitlines()[0], bits(torch.get_rng_state())
    strided = [each for each in results if isinstance(each, Tensor) and each.layout is torch.strided]
    layouts = [[step for size, step in zip(each.shape, each.stride(), strict=True) if size > 1] for each in strided]
    return [*map(bits, results)], layouts, bits(torch.get_rng_state())


def assert_as_in_python(*calls):
    """Each comes after all the others too, so it must not take one of their routes."""
    with in_python():
        expected = [*map(outcome, calls)]
    with isograd.exact():
        for _ in range(3):
            assert [*map(outcome, calls)] == expected
    return expected


x, y, image = torch.randn(4, 6), torch.randn(4, 6), torch.randn(2, 3, 6, 6)
rows, counts = torch.tensor([3, 0]), torch.arange(6)


def written(write):
    """Two tensors after a write to them, and their versions."""
    both = [x.clone(), y.clone()]
    write(both)
    return both, [each._version for each in both if not each.is_inference()]


def into(out, call):
    """The tensor must come back as the same object."""
    assert call(out=out) is out
    return out, out._version


WARM = {
    "two tensors": lambda: x + y,
    "a number": lambda: x * 2.5,
    "a factor": lambda: torch.add(x, y, alpha=3),
    "in place": lambda: x.clone().mul_(y),
    "a string": lambda: F.gelu(x, approximate="tanh"),
    "a type": lambda: x.sum(0, dtype=torch.float64),
    "more results than arguments": lambda: x.frexp(),
    "lists": lambda: F.conv2d(image, image, padding=1),
    "an undefined result": lambda: aten.convolution_backward(
        image[:, :2, :1, :1], image, image, None, [1], [0], [1], False, [0], 1, [False, True, False]
    ),
    "a list with None": lambda: aten.index_put(x, [None, rows], y[:, :2], True),
    "a size from the data": lambda: x.unique(),
    "a cast": lambda: (x.half(), x.to("cpu", torch.int32), counts.float()),
    "a copy": lambda: torch.empty(4, 6).copy_(x),
    "draws": lambda: (torch.randn(3), torch.randint(9, (3,)), F.dropout(x)),
    "a range": lambda: torch.arange(0, 1, 0.125),
    "integers": lambda: (counts * 2, counts / 4),
    "views": lambda: x.t()[1:].unsqueeze(0).unbind(1),
    "moves": lambda: (torch.cat([x, y])[rows], torch.zeros(2), x[0, 0].item()),
    "integers in place": lambda: counts.clone().add_(1),
    "the profiler's marks": torch.profiler.record_function("marked")(lambda: x + y),
    "out": lambda: torch.add(x, y, out=torch.empty(4, 6)),
    "two outs": lambda: torch.max(x, 0, out=(torch.empty(6), torch.empty_like(counts))),
    "lists in place": lambda: written(lambda both: torch._foreach_addcdiv_(both, [x, y], [y, x], [0.5, 2.0])),
    "linear": lambda: F.linear(x, y, y[:, 0]),
    "linear for inference": torch.inference_mode()(lambda: F.linear(x, y)),
    "idle dropout": lambda: F.dropout(x, training=False),
    "complex": lambda: torch.complex(x, y).exp(),
    "no elements": lambda: x[:0].exp(),
    "inference": torch.inference_mode()(lambda: (x @ y.T).softmax(0).reshape(-1)),
}


def test_a_tested_release_has_routes():
    assert _routes.are_available() == IS_TESTED_RELEASE


@pytest.mark.parametrize("name", WARM)
def test_a_warm_call_stays_out_of_python(name):
    assert_as_in_python(WARM[name])
    with isograd.exact(), calls_to_python() as seen:
        WARM[name]()
    # Factories and saved tensors detach by a call of the mode that passes by the dispatcher.
    assert (not {*seen} - {aten.detach.default}) == IS_TESTED_RELEASE


def test_a_warm_step_stays_out_of_python():
    model = nn.Sequential(nn.Linear(6, 8), nn.LayerNorm(8), nn.Tanh(), nn.Linear(8, 3))

    def step():
        loss = F.cross_entropy(model(x), counts[:4] % 3)
        return torch.autograd.grad(loss, [*model.parameters()])

    assert_as_in_python(step)
    with isograd.exact(), calls_to_python() as seen:
        step()
    assert (not {*seen} - {aten.detach.default}) == IS_TESTED_RELEASE


@pytest.mark.parametrize("form", ["foreach", "fused"])
def test_warm_steps_of_an_optimizer(form):
    def train():
        weights = [x.clone().requires_grad_(), y[0].clone().requires_grad_()]
        optimizer = torch.optim.Adam(weights, **{form: True})
        for _ in range(3):
            (weights[0] * weights[1]).sin().sum().backward()
            nn.utils.clip_grad_norm_(weights, 0.5)
            optimizer.step()
        return weights, [each._version for each in weights]

    ((results, *_),) = assert_as_in_python(train)
    assert isinstance(results, list)


def test_the_profiler_sees_a_warm_mark():
    with isograd.exact(), torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        for _ in range(3):
            with torch.profiler.record_function("marked"):
                x.sin()
    marks = [event for event in profile.events() if event.name == "marked"]
    assert len(marks) == 3
    assert all("aten::sin" in [child.name for child in mark.cpu_children] for mark in marks[1:])


def test_pytorch_runs_a_call_on_integers_only_once_if_its_result_is_floating():
    seen = []

    def watched(overload):
        run = in_pytorch(overload)
        return lambda args, kwargs: seen.append(args) or run(args, kwargs)

    in_pytorch = _eager.in_pytorch
    with mock.patch.object(_eager, "in_pytorch", watched):
        divide = _eager.Operator(aten.div.Tensor_mode, varies=False).handler()
    for _ in range(3):
        assert_same_bits(divide([counts, 4], {"rounding_mode": None}), counts / 4)
    assert len(seen) == 1
    assert_same_bits(divide([counts, 4], {"rounding_mode": "floor"}), counts // 4)
    with pytest.raises(RuntimeError, match="must match the size"):
        divide([counts, counts[:5]], {"rounding_mode": None})


def test_pytorch_still_checks_each_new_call_on_integers():
    with isograd.exact():
        for _ in range(2):
            assert torch.hann_window(4).shape == torch.mvlgamma(counts[2:], 1).shape
            with pytest.raises(RuntimeError, match="requires non-negative window_length"):
                torch.hann_window(-4)
            with pytest.raises(RuntimeError, match="p has to be greater"):
                torch.mvlgamma(counts[2:], 0)


def test_the_leak_report_adds_an_operator_once():
    with mock.patch.object(_routes, "open_under", wraps=_routes.open_under) as opened, isograd.leaks():
        x.erfc(), x.double().erfc(), x.half().erfc()
    assert [call.args[1] for call in opened.call_args_list].count(aten.erfc.default) <= 1


def test_operator_samples():
    def compare(info):
        def run(function, inputs):
            args, kwargs = tree_map_only(Tensor, fresh, inputs)
            results = tree_leaves(function(*args, **kwargs))
            roots = [each for each in results if isinstance(each, Tensor) and each.requires_grad]
            leaves = [each for each in tree_leaves((args, kwargs)) if isinstance(each, Tensor) and each.requires_grad]
            tangents = [torch.ones_like(each) for each in roots]
            gradients = torch.autograd.grad(roots, leaves, tangents, allow_unused=True) if roots and leaves else []
            return results, args, gradients

        calls = [*operator_calls(info, [torch.float32, torch.int64, torch.bfloat16, torch.complex64, torch.bool])]
        return assert_as_in_python(*(lambda f=function, i=inputs: run(f, i) for function, *inputs in calls))

    assert len(compared_among(OPERATORS, compare)) >= 600


def test_operator_samples_with_outs():
    def compare(info):
        def run(inputs, emptied):
            args, kwargs = tree_map_only(Tensor, lambda each: fresh(each).detach(), inputs)
            outs = tree_map_only(Tensor, lambda each: emptied(torch.zeros_like(each)), info(*args, **kwargs))
            return info(*args, **kwargs, out=outs), outs

        calls = [*operator_calls(info, [torch.float32, torch.int64])] if info.supports_out else []
        sizes = (lambda out: out, lambda out: out.new_empty(0))
        return assert_as_in_python(*(lambda i=inputs, e=each: run(i, e) for _, *inputs in calls for each in sizes))

    assert len(compared_among(OPERATORS, compare)) >= 300


def in_default_type(dtype, call):
    def run():
        torch.set_default_dtype(dtype)
        try:
            return call()
        finally:
            torch.set_default_dtype(torch.float32)

    return run


def without_storage():
    tensor = x.clone()
    tensor.untyped_storage().resize_(0)
    return tensor


ALIKE = {
    "defaults": [lambda a=alpha: torch.add(x, y, alpha=a) for alpha in (1, 2, 1.0, -0.5, True)],
    "default lists": [lambda p=padding: F.max_pool2d(image, 2, 1, p) for padding in (0, 1, (0, 1))],
    "numbers": [lambda n=number: counts * n for number in (2, 2.0, True, 2j, torch.tensor(2.0, dtype=torch.float64))],
    "strings": [lambda m=mode: x.div(y, rounding_mode=m) for mode in (None, "floor", "trunc", "other")],
    "types": [lambda t=dtype: x.to(t) for dtype in (torch.half, torch.bfloat16, torch.int8, torch.float8_e5m2)],
    "formats": [
        lambda f=form: image.to(torch.half, memory_format=f) for form in (torch.preserve_format, torch.channels_last)
    ],
    "devices": [lambda d=device: torch.randn(2, device=d).device for device in ("cpu", "meta")],
    "ranks": [lambda k=keep: counts.view(2, 3).sum(0, k, dtype=torch.float32) for keep in (False, True)],
    "default types": [
        in_default_type(dtype, call)
        for dtype in (torch.float32, torch.float64)
        for call in (lambda: torch.randn(2), lambda: counts / 3, lambda: torch.arange(2.0))
    ],
    "generators": [lambda: torch.randn(2), lambda: torch.randn(2, generator=torch.Generator().manual_seed(5))],
    "lazy views": [lambda v=view: v(torch.complex(x, y)) @ torch.complex(y, x).T for view in (torch.clone, torch.conj)]
    + [lambda: x.half(), lambda: torch.complex(y, x).conj().imag.half()],
    "layouts": [lambda: x * 2, lambda: x.to_sparse() * 2, lambda: (x.to("meta") * 2).shape],
    "storages": [lambda: x.sin(), lambda: without_storage().sin()],
    "copies": [lambda t=dtype: torch.empty(4, 6, dtype=t).copy_(x * 1e30) for dtype in (torch.float32, torch.int32)],
    "outs": [
        lambda s=shape, t=dtype, c=call: into(torch.zeros(s, dtype=t), c)
        for call in (lambda out: torch.add(x, y, out=out), lambda out: torch.rand(4, 6, out=out))
        for dtype in (torch.float32, torch.float64, torch.int64)
        for shape in [(4, 6), (0, 6), (6, 4), (4, 6)]
    ],
    "outs that overlap": [
        lambda c=call: written(lambda both: c(both[0]))
        for call in (
            lambda t: torch.neg(t[:2], out=t[2:]),
            lambda t: torch.neg(t, out=t),
            lambda t: torch.neg(t[:3], out=t[1:]),
            lambda t: torch.neg(y, out=t[0].expand(4, 6)),
        )
    ],
    "written lists": [
        mode()(lambda w=write: written(w))
        for mode in (torch.no_grad, torch.inference_mode)
        for write in (
            lambda both: torch._foreach_mul_(both, 2.0),
            lambda both: torch._foreach_mul_(both[:1] * 2, 3.0),
            lambda both: torch._foreach_mul_(both, x[0, 0]),
            lambda both: torch._foreach_add_(both, both[::-1]),
            lambda both: torch._foreach_add_(both, [x, y[:3]]),
            lambda both: torch._foreach_add_([each.view(torch.int32) for each in both], 1),
        )
    ],
    "dropout": [
        mode()(lambda p=p, t=training: F.dropout(x, p, t))
        for mode in (torch.no_grad, torch.inference_mode)
        for p, training in [(0.3, False), (0.0, True), (0.3, True), (2.0, False)]
    ],
    "linear": [
        mode()(lambda t=dtype, i=given: F.linear(i.to(t), y.to(t), y[:, 0].to(t)))
        for mode in (torch.no_grad, torch.inference_mode)
        for dtype in (torch.float32, torch.bfloat16)
        for given in (x, image.transpose(0, 2))
    ],
}


@pytest.mark.parametrize("name", ALIKE)
def test_calls_that_differ_have_routes_of_their_own(name):
    assert_as_in_python(*ALIKE[name])


FAILURES = {
    "a dim of a view": (lambda dim: x.unsqueeze(dim), 0, 7),
    "the shape of a view": (lambda size: x.view(size, 4), 6, 7),
    "an index of PyTorch's kernel": (lambda row: x.gather(0, torch.tensor([[row]])), 0, 9),
    "an index in a list": (lambda row: x[torch.tensor([row])], 0, 9),
    "an index among integers": (lambda row: counts.index_add(0, torch.tensor([row]), counts[:1]), 0, 9),
    "a dim": (lambda dim: x.sum(dim), 0, 7),
    "a shape of integers in place": (lambda size: counts.clone().add_(counts[:size]), 6, 5),
    "a shape": (lambda size: x + y[:, :size], 6, 5),
    "a label": (lambda label: F.nll_loss(x, torch.tensor([0, 1, 2, label])), 0, 9),
    "a check after a draw": (lambda weight: torch.multinomial(torch.tensor([1.0, weight]), 1), 1.0, -1.0),
    "a part of a composite": (torch.inference_mode()(lambda dim: x.softmax(dim)), 0, 7),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_warm_call_fails_as_in_python(name):
    call, good, bad = FAILURES[name]
    (result, *_), (error, *_) = assert_as_in_python(lambda: call(good), lambda: call(bad))
    assert isinstance(result, list)
    assert issubclass(error, RuntimeError)
    assert ctypes.CDLL(torch._C.__file__)._ZSt19uncaught_exceptionsv() == 0


def test_a_failure_writes_nothing_twice():
    def divide(by):
        total = torch.full((2,), 64)
        with contextlib.suppress(RuntimeError):
            total.div_(torch.tensor([2, by]), rounding_mode="floor")
        return total

    assert_as_in_python(lambda: divide(1), lambda: divide(0))


def test_an_interrupt_during_a_draw_is_raised():
    with isograd.exact():
        torch.randn(2), torch.randn(2)
        with mock.patch.object(_keys, "_draw_into", side_effect=[KeyboardInterrupt]), pytest.raises(KeyboardInterrupt):
            torch.randn(2)


@pytest.mark.parametrize("call", [torch.sin, torch.t, lambda t: torch.cat([t, t]), lambda t: t.sum(7), lambda t: t[9]])
def test_no_reference_is_kept_or_lost(call):
    with isograd.exact():
        for _ in range(3):
            tensor, storages = x.clone(), []
            uses = tensor._use_count()
            with contextlib.suppress(IndexError):
                storages.append(StorageWeakRef(call(tensor).untyped_storage()))
            gc.collect()
            assert tensor._use_count() == uses
            storages.append(StorageWeakRef(tensor.untyped_storage()))
            del tensor
            assert all(each.expired() for each in storages)


def test_a_result_can_be_resized():
    with isograd.exact():
        for _ in range(2):
            assert_same_bits((x + y).resize_(9, 6)[:4], x + y)


@pytest.mark.parametrize(
    "write", [lambda t: t.mul_(2), lambda t: torch.neg(t, out=t), lambda t: torch._foreach_mul_([t], 2)[0]]
)
def test_a_write_is_known_to_autograd(write):
    with isograd.exact():
        for _ in range(2):
            saved = leaf(3).exp()
            with torch.no_grad():
                assert write(saved) is saved
            with pytest.raises(RuntimeError, match="modified by an inplace operation"):
                saved.sum().backward()


def warm_up():
    with isograd.exact():
        return [x.t().sin() for _ in range(2)][-1]


def test_other_modes_see_what_they_did():
    warm_up()
    with isograd.exact(), Recording() as inner:
        x.t().sin()
    with Recording() as outer, isograd.exact():
        x.t().sin()
    with Recording() as alone:
        x.t().sin()
    assert inner.seen == alone.seen == [aten.t.default, aten.sin.default]
    assert outer.seen == [aten.t.default]


def test_a_subclass_goes_first():
    expected = warm_up()
    with isograd.exact():
        for _ in range(2):
            assert_same_bits(TwoTensor(x, x.clone()).t().sin().b, expected)


def test_the_leak_report_sees_what_is_allowed():
    warm_up()
    with isograd.exact(allow=["aten.sin"]):
        assert_same_bits(*(x.sin() for _ in range(2)))
    with isograd.leaks() as report, isograd.exact(allow=["aten.sin"]):
        x.sin(), x.sin()
    assert sum(report.inexact.values()) == 2


def test_a_route_belongs_to_its_mode():
    wide = torch.randn(4096)
    theirs = wide.sin()
    with isograd.exact():
        assert not any(torch.equal(wide.sin(), theirs) for _ in range(2))
    with isograd.exact(allow=["aten.sin"]):
        assert all(torch.equal(wide.sin(), theirs) for _ in range(2))
    assert torch.equal(wide.sin(), theirs)


def test_a_debugging_aid_sees_a_warm_call():
    with isograd.exact():
        x.log(), x.log()
        with isograd.find_nan(), pytest.raises(FloatingPointError):
            x.log()


def test_threads_learn_and_run_at_once():
    def work():
        tensors = (torch.ones([2] * rank, dtype=torch.float64) for rank in range(8) for _ in range(50))
        return [each.asinh().flip([]).amax().item() for each in tensors]

    results = []
    with isograd.exact():
        threads = [threading.Thread(target=lambda: results.append(work())) for _ in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    with in_python():
        assert results == [work()] * 4


@pytest.mark.parametrize(
    "change",
    [
        "_dispatcher.IS_TESTED_RELEASE = False",
        "_dispatcher._FUNCTIONS['mode_at'] = 'a_name_that_has_changed'",
        "_dispatcher._IVALUE_BYTES = 24",
        "_dispatcher._CONTENTS = 8",
    ],
)
def test_an_unknown_dispatcher_costs_only_time(change):
    losses = "[torch.nn.Linear(9, 9)(torch.randn(2, 9)).tanh().sum().item() for _ in range(3)]"
    script = f"""
import isograd, torch
from isograd._graphs import _routes
from isograd._torch import _dispatcher
{change}
with isograd.exact():
    torch.manual_seed(0)
    print(_routes.are_available(), {losses})
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    with isograd.exact():
        assert printed == f"False {eval(losses)}\n"
