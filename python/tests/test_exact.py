import concurrent.futures
import copy
import functools
import threading

import isograd
import pytest
import torch
import torch.nn.functional as F
from isograd import _native
from isograd._graphs import _eager
from support import Network, assert_same_bits, batch, compiled, gradients, leaf
from torch import nn
from torch._inductor.output_code import CompiledFxGraph
from torch._subclasses import FakeTensorMode
from torch.testing._internal.two_tensor import TwoTensor
from torch.utils.checkpoint import checkpoint


def draw():
    torch.manual_seed(0)
    return torch.randn(20)


@functools.cache
def exact_draw():
    with isograd.exact():
        numbers = draw()
    assert not torch.equal(numbers, draw())
    return numbers


def grown(x):
    y = x + 1
    return y.resize_(20, 20)[0, :5]


CALLS = {
    "keywords": lambda x: torch.add(x, x, alpha=0.3).sum(0, dtype=torch.float64),
    "strings": lambda x: F.gelu(x, approximate="tanh") + F.gelu(x),
    "tuples": lambda x: (*x.max(1), *torch.var_mean(x.t(), 0)),
    "in place": lambda x: (x[1:, ::2].mul_(3).exp_(), x),
    "overlap": lambda x: x.addcmul_(x, x),
    "lists": lambda x: (torch._foreach_add_([x[0], x[1]], [x[2], x[3]], alpha=2), torch._foreach_norm([x])),
    "out": lambda x: (torch.mm(x, x.t(), out=x.new_empty(0)), torch.sin(x, out=x[0, :1] * 2)),
    "several outs": lambda x: tuple(torch.sort(x, out=(x.new_empty(0), torch.empty(0, dtype=torch.int64)))),
    "integers": lambda x: (torch.arange(9) / 7, torch.arange(9).sin(), torch.arange(9) // 2, torch.arange(0, 1, 0.1)),
    "conversions": lambda x: (x.bfloat16(), (x * 9).int(), torch.empty(5).half().copy_(x[0]), x.to(torch.complex64)),
    "formats": lambda x: (x.view(1, 2, 2, 5).to(torch.float16, memory_format=torch.channels_last), x.t().exp()),
    "sizes from data": lambda x: (x[x > 0], x.round().unique(), x.index_put((x > 0,), x[x > 0] * 2)),
    "empty": lambda x: (x[:0].exp(), x[:0].sum(0)),
    "meta": lambda x: (x.to("meta").exp().shape, torch.randn(3, device="meta").shape, x.to("meta", torch.half).shape),
    "resize": grown,
    "decomposed": lambda x: (x.sinc(), F.pairwise_distance(x, x * x), torch.logspace(0, 1, 4)),
    "subclass": lambda x: TwoTensor(x, x + 1).exp().b,
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.filterwarnings("ignore:An output with one or more elements was resized")
def test_calls_give_what_pytorch_does(name):
    x = torch.randn(4, 5)
    expected = CALLS[name](x.clone())
    with isograd.leaks() as report, isograd.exact():
        actual = CALLS[name](x)
    torch.testing.assert_close(actual, expected, check_stride=True)
    assert not report.inexact


def test_results_that_are_arguments_keep_their_identity_and_version():
    x, out = torch.ones(3), torch.empty(3)
    with isograd.exact():
        assert torch.ops.aten.exp_(x) is x
        assert torch.ops.aten.exp.out(x, out=out) is out
        version = x._version
        torch._foreach_mul_([x], 2)
    assert x._version > version > 0


def test_the_default_type_holds():
    torch.set_default_dtype(torch.float64)
    try:
        with isograd.exact():
            tensors = [torch.randn(2), torch.linspace(0, 1, 3), torch.arange(0, 1, 0.5), torch.arange(1, 3) / 3]
            assert torch.randperm(3).dtype is torch.randint(3, (1,)).dtype is torch.int64
    finally:
        torch.set_default_dtype(torch.float32)
    assert {tensor.dtype for tensor in tensors} == {torch.float64}
    assert tensors[-1].tolist() == [1 / 3, 2 / 3]


def test_a_new_number_costs_no_compile():
    operator, x = _eager.Operator(torch.ops.aten.add.Tensor, varies=False), torch.ones(3)
    sums = [operator.handler()([x, float(i)], {"alpha": i / 2})[0].item() for i in range(4)]
    assert sums == [1, 1.5, 3, 5.5]
    assert [_native.compile_count(function) for function, _ in operator._functions.values()] == [1]


def test_eager_and_compiled_operators_give_the_same_bits():
    def step(function):
        x.grad = None
        y = function(x)
        y.backward(torch.ones_like(y))
        return y, x.grad

    x, weight = leaf(9, 300), torch.randn(300, 7)
    expected = step(compiled(lambda x: (x @ weight).tanh().softmax(-1).log().sum(0)))
    with isograd.exact():
        assert_same_bits(step(lambda x: (x @ weight).tanh().softmax(-1).log().sum(0)), expected)


@pytest.mark.parametrize("name", ["network", "lstm", "transformer"])
def test_models_train_and_infer(name):
    model, args = {
        "network": lambda: (Network(), batch()),
        "lstm": lambda: (nn.LSTM(6, 5, bidirectional=True), [torch.randn(4, 3, 6)]),
        "transformer": lambda: (nn.TransformerEncoderLayer(8, 2, 16, 0, batch_first=True), [torch.randn(2, 5, 8)]),
    }[name]()

    def scenario(model):
        def forward():
            result = model(*args)
            return result[0] if isinstance(result, tuple) else result

        forward().exp().sum().backward()
        model.eval()
        with torch.inference_mode():
            return forward(), gradients(model), model.state_dict()

    expected = scenario(copy.deepcopy(model))
    with isograd.leaks() as report, isograd.exact():
        actual = scenario(model)
    torch.testing.assert_close(actual, expected, rtol=1e-4, atol=1e-4)
    assert not report.inexact


@pytest.mark.parametrize(
    "call",
    [
        lambda x: torch.special.airy_ai(x),
        lambda x: x * x.to(torch.complex32),
        lambda x: torch.complex(x.half(), x.half()),
        lambda x: x.to_sparse() @ x.to_sparse(),
        lambda x: torch.polygamma(200, x),
    ],
)
def test_what_isograd_lacks_is_an_error_with_the_line(call):
    place = rf"test_exact.py:{call.__code__.co_firstlineno} in <lambda>, code: lambda x"
    with isograd.exact(), pytest.raises(NotImplementedError, match=f"unsupported.*\n.*{place}"):
        call(torch.eye(2))


def test_an_error_leaves_it_usable_and_the_settings_as_they_were():
    start = threading.Thread.start
    with pytest.raises(RuntimeError, match=r"^aten.mm.default: .*\n.*test_exact.py"), isograd.exact():
        torch.ones(2, 3) @ torch.ones(2, 3)
    assert torch.backends.mkldnn.enabled
    assert threading.Thread.start is start
    assert not torch.equal(draw(), exact_draw())


def test_it_nests_and_decorates():
    with isograd.exact():
        assert_same_bits(isograd.exact()(draw)(), draw())
        assert not torch.backends.mkldnn.enabled
        inside = draw()
    assert_same_bits(inside, exact_draw())


def test_it_nests_with_compiling_both_ways():
    def function(x):
        y = x.sin()
        with isograd.exact():
            return y + torch.compiler.disable(draw)()

    x = torch.zeros(20)
    assert_same_bits(compiled(function)(x), exact_draw())
    torch.compiler.reset()
    sine = compiled(lambda x: x.sin(), fullgraph=True)
    with isograd.exact():
        sine(x)
    with isograd.exact(), torch.compiler.set_stance("fail_on_recompile"):
        sine(x)


def test_isograd_stands_in_for_inductor():
    x = torch.randn(50, 300)
    with isograd.exact():
        assert_same_bits(torch.compile(lambda x: x.erf().sum(1), fullgraph=True)(x), x.erf().sum(1))


def test_what_inductor_compiled_earlier_is_refused():
    # Inductor itself would need a C++ compiler.
    graph = object.__new__(CompiledFxGraph)
    with isograd.exact(), pytest.raises(NotImplementedError, match="unsupported graph compiled by Inductor"):
        graph([])


def test_autocast():
    def scenario():
        with torch.autocast("cpu"):
            y = F.linear(x, weight).relu()
        return y, torch.autograd.grad(y.sum(), weight)

    x, weight = torch.randn(5, 8), leaf(3, 8)
    expected = scenario()
    with isograd.leaks() as report, isograd.exact():
        actual = scenario()
    torch.testing.assert_close(actual, expected, rtol=1e-2, atol=1e-2)
    assert str(report) == "No leaks."


def test_the_branch_of_a_cond_is_exact():
    x = torch.randn(5000)
    with isograd.exact():
        function = lambda x: torch.cond(x[0] < 99, lambda x: x.erf().sum(), lambda x: x.sum(), [x])  # noqa: E731
        assert_same_bits([function(x), compiled(function, fullgraph=True)(x)], [x.erf().sum()] * 2)


def test_new_threads_inherit_it():
    with isograd.exact(), concurrent.futures.ThreadPoolExecutor(1) as pool:
        inside = pool.submit(draw).result()
    assert_same_bits(inside, exact_draw())


def test_fake_tensors_stay_fake():
    with FakeTensorMode() as mode, isograd.exact():
        assert torch.randn(3).exp().fake_mode is mode


def noisy(x):
    # Halves make eager dropout's scale exact.
    return F.dropout(F.dropout(x, 0.5) + torch.rand_like(x), 0.75) + torch.randint(9, x.shape)


def broken(x):
    y = F.dropout(x, 0.5)
    torch._dynamo.graph_break()
    return F.dropout(y + torch.rand_like(x), 0.75) + torch.randint(9, x.shape)


@pytest.mark.parametrize(
    "function",
    [
        compiled(noisy),
        compiled(broken),
        functools.partial(checkpoint, noisy, use_reentrant=False),
        functools.partial(checkpoint, noisy, use_reentrant=True),
    ],
)
def test_random_numbers_do_not_depend_on_compiling_or_recomputation(function):
    def run(function):
        torch.manual_seed(3)
        x = torch.ones(7, 30).t().requires_grad_()
        y = function(x)
        y.sum().backward()
        return y, x.grad, torch.get_rng_state()

    with isograd.exact():
        assert_same_bits(run(function), run(noisy))


def test_masks_and_initial_weights_are_those_of_compiled_code():
    def run(wrap):
        torch.manual_seed(3)
        return wrap(lambda x: (F.dropout(x, 0.1) == 0, x.clone().uniform_(-0.3, 0.3), x.clone().normal_(0, 0.02)))(x)

    x = torch.ones(1000)
    expected = run(compiled)
    with isograd.exact():
        assert_same_bits(run(lambda function: function), expected)


def test_explicit_generators():
    def draws(generator):
        weights = nn.init.trunc_normal_(torch.empty(50), generator=generator)
        chosen = torch.multinomial(weights.abs(), 3, generator=generator)
        return weights, chosen, torch.randperm(9, generator=generator), torch.rand(3, generator=generator)

    with isograd.exact():
        state = torch.get_rng_state()
        explicit = draws(torch.Generator().manual_seed(7))
        assert_same_bits(torch.get_rng_state(), state)
        torch.manual_seed(7)
        assert_same_bits(draws(None), explicit)


def test_a_data_loader_with_forked_workers():
    with isograd.exact():
        data = torch.randn(8, 3)
        loader = torch.utils.data.DataLoader(data, 4, shuffle=True, num_workers=1, multiprocessing_context="fork")
        assert_same_bits(torch.cat(list(loader)).sort(0).values, data.sort(0).values)
