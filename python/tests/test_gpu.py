"""Holds a GPU to the CPU's bits, through PyTorch."""

import contextlib
import copy
import threading

import isograd
import pytest
import torch
import torch.distributed as dist
import torch.nn.functional as F
from isograd.distributed import allreduce_hook, average_gradients
from support import Network, assert_same_bits, batch, compiled, gradients
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils._pytree import tree_map_only
from torch.utils.checkpoint import checkpoint

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch has no GPU")

GPU = "cuda"
in_both_ways = pytest.mark.parametrize("prepare", [lambda function, **_: function, compiled], ids=["eager", "compiled"])


def assert_like_cpu(scenario):
    """`scenario` runs under `exact()` with each device as the default, and returns tensors."""
    results = []
    for device in ("cpu", GPU):
        torch.compiler.reset()
        torch.manual_seed(1)
        with isograd.exact(), torch.device(device), sdpa_kernel(SDPBackend.MATH):
            results.append(tree_map_only(torch.Tensor, torch.Tensor.cpu, scenario()))
    assert_same_bits(results[1], results[0])


def train(model, forward, batches, backward=torch.Tensor.backward):
    optimizer = isograd.optim.AdamW(model.parameters(), lr=0.01)
    losses = []
    for inputs in batches:
        losses.append(forward(*inputs))
        backward(losses[-1])
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimizer.step()
        optimizer.zero_grad()
    return [loss.detach() for loss in losses], dict(model.state_dict())


@in_both_ways
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16], ids=str)
def test_training(prepare, dtype):
    def scenario():
        model = Network(dropout=0.2).to(dtype)
        batches = [(images.to(dtype), labels) for images, labels in (batch(8, 12) for _ in range(4))]
        return train(model, prepare(model, fullgraph=True), batches)

    assert_like_cpu(scenario)


def test_compiled_autograd():
    def backward(loss):
        with torch._dynamo.compiled_autograd._enable(compiled(fullgraph=True)):
            loss.backward()

    def scenario():
        model = Network()
        return train(model, compiled(model), [batch() for _ in range(3)], backward)

    assert_like_cpu(scenario)


def test_dynamic_shapes():
    def scenario():
        model = Network()
        return train(model, compiled(model), [batch(size) for size in (4, 7, 33)])

    assert_like_cpu(scenario)


@in_both_ways
def test_a_recomputed_dropout_has_its_first_mask(prepare):
    def loss(x):
        return checkpoint(lambda x: F.dropout(x.sin(), 0.3).exp(), x, use_reentrant=False).sum()

    def scenario():
        x = torch.randn(50, 9, requires_grad=True)
        prepare(loss)(x).backward()
        return x.grad

    assert_like_cpu(scenario)


@in_both_ways
def test_embeddings_sorts_and_sizes_that_depend_on_data(prepare):
    def function(table, indices):
        rows = F.embedding(indices, table).cumsum(0).sort(1).values
        return rows[rows > 0].square().sum()

    def scenario():
        table = torch.randn(13, 70, requires_grad=True)
        loss = prepare(function, fullgraph=True)(table, torch.randint(13, (300,)))
        loss.backward()
        return loss.detach(), table.grad

    assert_like_cpu(scenario)


@in_both_ways
def test_writes_to_views_that_start_between_vectors(prepare):
    def scenario():
        x, y = torch.randn(4099), torch.randn(4099)
        prepare(lambda x, y: x.mul_(y.tanh()))(x[1:-2], y[3:])
        return x

    assert_like_cpu(scenario)


@in_both_ways
def test_numbers_and_tensors_of_the_cpu_beside_those_of_the_gpu(prepare):
    def function(x, scale, offsets):
        total = (x * scale.exp() + offsets.to(x.device)).sum(0)
        return total, total.cpu().sin(), scale + 1

    def scenario():
        x = torch.randn(5, 7)
        results = prepare(function, fullgraph=True)(x, torch.randn((), device="cpu"), torch.randn(7, device="cpu"))
        assert [result.device for result in results] == [x.device, *[torch.device("cpu")] * 2]
        return results

    assert_like_cpu(scenario)


@in_both_ways
@pytest.mark.parametrize("kernel", ["FLASH_ATTENTION", "EFFICIENT_ATTENTION", "CUDNN_ATTENTION"])
def test_fused_attention_has_the_bits_of_the_cpus(prepare, kernel):
    def run(device, kernel):
        q, k, v = (each.to(device).requires_grad_() for each in torch.randn(3, 2, 4, 50, 64, device="cpu").bfloat16())
        with sdpa_kernel(getattr(SDPBackend, kernel)):
            y = prepare(lambda q, k, v: F.scaled_dot_product_attention(q, k, v, is_causal=True))(q, k, v)
        y.backward(y.detach())
        return [each.cpu() for each in (y.detach(), q.grad, k.grad, v.grad)]

    with isograd.exact():
        torch.manual_seed(1)
        expected = run("cpu", "FLASH_ATTENTION")
        torch.manual_seed(1)
        assert_same_bits(run(GPU, kernel), expected)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_autocast_is_as_accurate_as_pytorchs(dtype):
    model, inputs = Network().to(GPU), [each.to(GPU) for each in batch(16, 8)]

    def gradient(forward, enabled=True):
        model.zero_grad()
        with torch.autocast(GPU, dtype, enabled):
            loss = forward(*inputs)
        loss.backward()
        return nn.utils.parameters_to_vector(gradients(model))

    expected = gradient(model, enabled=False)
    assert gradient(compiled(model, fullgraph=True)).dist(expected) < 2 * gradient(model).dist(expected)


def test_work_follows_the_current_stream():
    function = compiled(lambda x: (x @ x).softmax(0).sum(1).cumsum(0))
    x = torch.randn(300, 300)
    expected, source, stream = function(x), x.to(GPU), torch.cuda.Stream()
    late = torch.zeros_like(source)
    function(late)
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(3):
            late.zero_()
            torch.cuda._sleep(50_000_000)
            assert_same_bits(function(late.copy_(source)).cpu(), expected)


def test_threads_with_streams_of_their_own_share_a_function():
    function = compiled(lambda x: (x @ x).softmax(0).sum(1).cumsum(0))
    inputs = [torch.randn(300, 300) for _ in range(4)]
    function(inputs[0].to(GPU))
    results = {}

    def work(index):
        with torch.cuda.stream(torch.cuda.Stream()):
            x = inputs[index].to(GPU)
            results[index] = torch.stack([function(x) for _ in range(50)]).cpu()

    threads = [threading.Thread(target=work, args=(index,)) for index in range(len(inputs))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert_same_bits(results, {index: function(x).expand(50, -1) for index, x in enumerate(inputs)})


def test_the_gpu_works_on_after_a_bad_index_and_after_running_out_of_memory():
    select, x = compiled(lambda x, indices: x.index_select(0, indices) * 2), torch.ones(3, device=GPU)
    with pytest.raises((IndexError, RuntimeError), match="out of"):
        select(x, torch.tensor([3], device=GPU))
    with pytest.raises(RuntimeError, match="memory"):
        compiled(lambda x: x.expand(1 << 40, 3).sin())(x)
    assert select(x, torch.tensor([2], device=GPU)).item() == 2


def test_a_stream_that_is_being_captured_is_refused():
    function, x = compiled(torch.sin), torch.ones(3, device=GPU)
    expected = function(x)
    with pytest.raises(RuntimeError, match="being captured"), torch.cuda.graph(torch.cuda.CUDAGraph()):
        function(x)
    assert_same_bits(function(x), expected)


def test_a_step_leaves_no_memory_behind():
    model, inputs = Network().to(GPU), [each.to(GPU) for each in batch()]
    forward, used = compiled(model), []
    for _ in range(4):
        forward(*inputs).backward()
        used.append(torch.cuda.memory_allocated())
    assert used[-1] == used[1]


@contextlib.contextmanager
def nccl_group():
    dist.init_process_group("nccl", store=dist.HashStore(), rank=0, world_size=1)
    try:
        yield
    finally:
        dist.destroy_process_group()


def test_averages_of_gradients_on_one_rank():
    def scenario():
        model = Network(dropout=0.2)
        with nccl_group() if model.head.weight.is_cuda else contextlib.nullcontext():
            loss = average_gradients(model, lambda inputs: model(*inputs), [batch() for _ in range(5)])
        return loss, gradients(model)

    assert_like_cpu(scenario)


def test_the_allreduce_hook_on_one_rank():
    plain, x = nn.Linear(9, 4, device=GPU), torch.randn(5, 9, device=GPU)
    with nccl_group(), isograd.exact():
        hooked = nn.parallel.DistributedDataParallel(copy.deepcopy(plain))
        hooked.register_comm_hook(None, allreduce_hook)
        for model in (plain, hooked):
            model(x).square().sum().backward()
    assert_same_bits(gradients(hooked), gradients(plain))
