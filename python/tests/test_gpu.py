"""Holds a GPU to the CPU's bits, through PyTorch.

With ISOGRAD_EMULATED_GPU=1, tensors stay on the CPU and the CUDA back end's emulator stands in for the GPU.
"""

import contextlib
import copy
import os
import re
import threading

import isograd
import pytest
import torch
import torch.distributed as dist
import torch.nn.functional as F
from isograd import _native
from isograd.distributed import allreduce_hook, average_gradients, clip_grad_norm_
from support import Network, assert_same_bits, batch, compiled, gradients
from torch import nn
from torch.distributed.fsdp import fully_shard
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils._pytree import tree_map_only
from torch.utils.checkpoint import checkpoint

IS_EMULATED = bool(os.environ.get("ISOGRAD_EMULATED_GPU"))
GPU = "cpu" if IS_EMULATED else "cuda"
pytestmark = pytest.mark.skipif(not IS_EMULATED and not torch.cuda.is_available(), reason="PyTorch has no GPU")
on_real_gpu = pytest.mark.skipif(IS_EMULATED, reason="it needs PyTorch's own streams or memory")
in_both_ways = pytest.mark.parametrize("prepare", [lambda function, **_: function, compiled], ids=["eager", "compiled"])


@pytest.fixture(autouse=True)
def emulator():
    _native.emulate_gpu(IS_EMULATED)
    yield
    _native.emulate_gpu(False)


def assert_like_cpu(scenario):
    """`scenario` runs under `exact()` with each device as the default, and returns tensors."""
    results = []
    for device, is_emulated in [("cpu", False), (GPU, IS_EMULATED)]:
        _native.emulate_gpu(is_emulated)
        torch.compiler.reset()
        torch.manual_seed(1)
        with isograd.exact(), torch.device(device):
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
        model = Network(dropout=0.3).to(dtype)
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
def test_the_choice_of_an_attention_kernel_changes_no_bit(prepare, kernel):
    def scenario():
        q, k, v = (each.requires_grad_() for each in torch.randn(3, 2, 4, 50, 64).bfloat16().unbind())
        with sdpa_kernel(getattr(SDPBackend, kernel if q.is_cuda else "FLASH_ATTENTION")):
            y = prepare(lambda q, k, v: F.scaled_dot_product_attention(q, k, v, is_causal=True))(q, k, v)
        y.backward(y.detach())
        return y.detach(), q.grad, k.grad, v.grad

    assert_like_cpu(scenario)


@in_both_ways
def test_autocast_and_a_stock_optimizer(prepare):
    def scenario():
        model, inputs = Network(dropout=0.3), batch()
        optimizer, forward = torch.optim.AdamW(model.parameters()), prepare(model)
        for _ in range(2):
            with torch.autocast(inputs[0].device.type):
                loss = forward(*inputs)
            loss.backward()
            optimizer.step()
        return dict(model.state_dict())

    assert_like_cpu(scenario)


def test_recurrent_layers_and_a_generator_of_the_device():
    def scenario():
        model = nn.Sequential(nn.RMSNorm(5), nn.LSTM(5, 7, 2, dropout=0.3))
        model(torch.randn(3, 2, 5, generator=torch.Generator(torch.get_default_device()).manual_seed(3)))[
            0
        ].sum().backward()
        return gradients(model)

    assert_like_cpu(scenario)


@pytest.mark.parametrize("bits", [8, 12])
def test_integer_products(bits):
    def scenario():
        model = isograd.convert_to_integer_products(nn.Linear(256, 130), bits)
        compiled(model)(torch.randn(70, 256)).square().sum().backward()
        return gradients(model)

    assert_like_cpu(scenario)


@on_real_gpu
@pytest.mark.parametrize("bits", [None, 8, 12])
@pytest.mark.parametrize("sizes", [(4100, 1300, 1153), (2500, 2304, 2048)], ids=str)
def test_layers_that_fill_the_gpu(sizes, bits):
    def scenario():
        model, x = nn.Sequential(nn.Linear(*sizes[1:]), nn.GELU()), torch.randn(sizes[:2], requires_grad=True)
        y = compiled(isograd.convert_to_integer_products(model, bits) if bits else model)(x)
        y.backward(y.detach())
        return y.detach(), x.grad, gradients(model)

    assert_like_cpu(scenario)


@on_real_gpu
def test_attention_by_blocks_and_rows_that_outgrow_registers():
    def scenario():
        q, k, v = (each.requires_grad_() for each in torch.randn(3, 1, 8, 4500, 32).unbind())
        y = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        y.backward(y.detach())
        return y.detach(), q.grad, k.grad, v.grad, [torch.randn(300, n).log_softmax(1) for n in (50257, 70001)]

    assert_like_cpu(scenario)


def test_factorisations_and_transforms():
    def scenario():
        x = torch.randn(2, 12, 12)
        return torch.linalg.solve(x, x[..., :2] + 1), torch.linalg.svdvals(x), torch.view_as_real(torch.fft.rfft(x))

    assert_like_cpu(scenario)


def test_a_digest_log_has_the_cpus_digests(tmp_path):
    logs = []

    def scenario():
        model, inputs, log = Network(), batch(), tmp_path / f"{len(logs)}.log"
        with isograd.log_digests(log), isograd.record(tmp_path / str(len(logs))), isograd.find_nan():
            loss = compiled(model, fullgraph=True)(*inputs)
        logs.append(re.findall(r'"([0-9a-f]{16,})"', log.read_text().partition('"results"')[2].partition("\n")[0]))
        return loss.detach()

    assert_like_cpu(scenario)
    assert logs[0]
    assert logs[1] == logs[0]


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


@on_real_gpu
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


@on_real_gpu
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


@on_real_gpu
def test_the_gpu_works_on_after_a_bad_index_and_after_running_out_of_memory():
    select, x = compiled(lambda x, indices: x.index_select(0, indices) * 2), torch.ones(3, device=GPU)
    with pytest.raises((IndexError, RuntimeError), match="out of"):
        select(x, torch.tensor([3], device=GPU))
    rows = torch.cuda.get_device_properties(0).total_memory // 12 + 1
    with pytest.raises(torch.OutOfMemoryError, match=r"CUDA out of memory\."):
        compiled(lambda x: x.expand(rows, 3).contiguous())(x)
    assert select(x, torch.tensor([2], device=GPU)).item() == 2


@on_real_gpu
def test_a_stream_that_is_being_captured_is_refused():
    function, x = compiled(torch.sin), torch.ones(3, device=GPU)
    expected = function(x)
    with pytest.raises(RuntimeError, match="being captured"), torch.cuda.graph(torch.cuda.CUDAGraph()):
        function(x)
    assert_same_bits(function(x), expected)


@on_real_gpu
def test_a_step_leaves_no_memory_behind():
    model, inputs = Network().to(GPU), [each.to(GPU) for each in batch()]
    forward, used = compiled(model), []
    for _ in range(4):
        forward(*inputs).backward()
        used.append(torch.cuda.memory_allocated())
    assert used[-1] == used[1]


@on_real_gpu
def test_all_memory_is_pytorchs_and_a_backward_frees_what_it_has_passed():
    layers, size = 16, 4 * 4096 * 4096
    model = nn.Sequential(*(each for _ in range(layers) for each in (nn.Linear(4096, 4096, False), nn.Tanh()))).to(GPU)
    forward, x = compiled(model), torch.randn(4096, 4096, device=GPU)

    def outside_pytorch():
        free, total = torch.cuda.mem_get_info()
        return total - free - torch.cuda.memory_reserved()

    before, loss = outside_pytorch(), forward(x).sum()
    saved = torch.cuda.memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    loss.backward()
    assert torch.cuda.max_memory_allocated() - saved < layers * size * 3 // 4  # The gradients alone take layers * size.
    assert outside_pytorch() - before < 2 * size


@contextlib.contextmanager
def nccl_group():
    dist.init_process_group("nccl", store=dist.HashStore(), rank=0, world_size=1)
    try:
        yield
    finally:
        dist.destroy_process_group()


def test_averages_of_gradients_on_one_rank():
    def scenario():
        model = Network(dropout=0.3)
        with nccl_group() if model.head.weight.is_cuda else contextlib.nullcontext():
            loss = average_gradients(model, lambda inputs: model(*inputs), [batch() for _ in range(5)])
        return loss, gradients(model)

    assert_like_cpu(scenario)


@on_real_gpu
def test_a_sharded_model_on_one_rank():
    def scenario():
        model = nn.Sequential(nn.Linear(16, 64), nn.Dropout(0.1), nn.Linear(64, 16))
        batches, is_sharded = torch.randn(32, 16).chunk(4), model[0].weight.is_cuda
        with nccl_group() if is_sharded else contextlib.nullcontext():
            for module in (model[0], model[2], model) if is_sharded else ():
                fully_shard(module)
            optimizer = isograd.optim.AdamW(model.parameters())
            for _ in range(2):
                average_gradients(model, lambda x: (model(x) - x).square().mean(), batches)
                clip_grad_norm_(model.parameters(), 0.1)
                optimizer.step()
            return [(each.full_tensor() if is_sharded else each).detach() for each in model.parameters()]

    assert_like_cpu(scenario)


@on_real_gpu
def test_the_allreduce_hook_on_one_rank():
    plain, x = nn.Linear(9, 4, device=GPU), torch.randn(5, 9, device=GPU)
    with nccl_group(), isograd.exact():
        hooked = nn.parallel.DistributedDataParallel(copy.deepcopy(plain))
        hooked.register_comm_hook(None, allreduce_hook)
        for model in (plain, hooked):
            model(x).square().sum().backward()
    assert_same_bits(gradients(hooked), gradients(plain))
