"""`isograd.export`, through the command. runtime/api/export_test.cc runs exports from C."""

import collections
import copy
import functools
import random
import re
import subprocess
import types

import isograd
import numpy as np
import pytest
import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file
from support import Network, assert_same_bits, batch
from torch import nn
from torch.export import Dim

BATCH = Dim("batch", max=16)


def command(*arguments):
    return subprocess.run(["isograd", *map(str, arguments)], capture_output=True, text=True)


def attempt(folder, **inputs):
    save_file({name: value.detach().contiguous().clone() for name, value in inputs.items()}, folder.parent / "in")
    return command("run", folder, "--inputs", folder.parent / "in", "--output", folder.parent / "out")


def run(folder, **inputs):
    result = attempt(folder, **inputs)
    assert result.returncode == 0, result.stderr
    return load_file(folder.parent / "out")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "export"


@pytest.mark.parametrize("as_program", [False, True])
def test_a_model_has_the_bits_of_exact_at_every_size(folder, as_program):
    model, shapes = Network().eval(), {"images": {0: BATCH}, "labels": {0: BATCH}}
    if as_program:
        isograd.export(torch.export.export(model, batch(), dynamic_shapes=shapes), folder)
    else:
        isograd.export(model, batch(), folder, dynamic_shapes=shapes)
    assert sorted(file.name for file in folder.iterdir()) == ["graph.fx", "state.safetensors"]
    assert "head.weight" in load_file(folder / "state.safetensors")
    for size in (1, 4, 16):
        images, labels = batch(size)
        with isograd.exact():
            assert_same_bits(run(folder, images=images, labels=labels), {"output.0": model(images, labels)})
    images, labels = batch(17)
    assert "this export needs images.size(0) <= 16" in attempt(folder, images=images, labels=labels).stderr
    assert "wrong shape" in attempt(folder, images=images[:3], labels=labels[:2]).stderr
    assert "wrong shape" in attempt(folder, images=batch(17, side=7)[0], labels=labels).stderr


def test_every_command_takes_the_folder(folder):
    isograd.export(nn.Sequential(nn.Embedding(5, 4), nn.Dropout()), (torch.tensor([1, 2]),), folder)
    for arguments in (["run"], ["check"], ["bench", "--seconds", 0], ["explain", "--stage", "lowered"]):
        assert (result := command(*arguments, folder)).returncode == 0, result.stderr
    assert "would replace" in command("run", folder, "--output", folder / "state.safetensors").stderr


def test_arguments_keep_their_names_and_results_their_order(folder):
    weight = torch.randn(3, 2).t()

    def function(input, pair, *rest, scale=2, **more):
        return {"a": input @ weight * scale, "b": (None, pair["x"], rest[0] + more["torch"])}, input.size(0) * 2

    x, y, z = torch.randn(4, 2), torch.randn(3), torch.randn(3)
    isograd.export(function, (x, {"x": y}, z), folder, {"scale": 3, "torch": y})
    with isograd.exact():
        expected = {"output.0": x @ weight * 3, "output.2": y, "output.3": z + y, "output.4": torch.tensor(8)}
    assert_same_bits(run(folder, input=x, torch=y, **{"pair.x": y, "rest.0": z}), expected)


def test_derived_sizes(folder):
    half = Dim("half", min=2, max=8)
    x, y = torch.randn(6), torch.randn(4)
    isograd.export(lambda x, y: x[::2] + y[1:], (x, y), folder, dynamic_shapes=({0: 2 * half}, {0: half + 1}))
    x, y = torch.randn(10), torch.randn(6)
    assert_same_bits(run(folder, x=x, y=y)["output.0"], x[::2] + y[1:])
    assert "x.size(0) >= 4" in attempt(folder, x=x[:2], y=y[:2]).stderr


def test_a_branch_on_a_size_narrows_the_sizes(folder):
    def function(x):
        return x.squeeze() * 2 if x.size(0) < 8 else x

    isograd.export(function, (torch.randn(4, 3),), folder, dynamic_shapes=({0: BATCH},))
    assert "x.size(0) < 8" in attempt(folder, x=torch.randn(9, 3)).stderr
    assert "x.size(0) >= 2" in attempt(folder, x=torch.randn(1, 3)).stderr
    with pytest.raises(ValueError, match=r"x.size\(0\) is marked as dynamic"):
        isograd.export(lambda x: x.view(12), (torch.randn(4, 3),), folder / "b", dynamic_shapes=({0: BATCH},))


def test_sizes_that_depend_on_data(folder):
    isograd.export(lambda x: x[x > 0].exp(), (torch.randn(9),), folder)
    x = torch.randn(9)
    with isograd.exact():
        assert_same_bits(run(folder, x=x)["output.0"], x[x > 0].exp())


def test_a_large_half_weight_is_never_converted_whole(folder):
    model, x = nn.Linear(256, 20_000, dtype=torch.bfloat16), torch.randn(40, 256, dtype=torch.bfloat16)
    isograd.export(model, (x,), folder)
    with isograd.exact():
        assert_same_bits(run(folder, input=x)["output.0"], model(x))
    arena = re.search(r"arena: (\d+) bytes", command("explain", folder, "--stage", "plan").stdout)[1]
    assert int(arena) < model.weight.nbytes


OPTIMIZERS = {
    "AdamW": torch.optim.AdamW,
    "fused Adam": lambda weights: torch.optim.Adam(weights, amsgrad=True, fused=True),
    "SGD": lambda weights: torch.optim.SGD(weights, lr=0.1, momentum=0.9, weight_decay=0.01),
    "RMSprop": torch.optim.RMSprop,
    "our AdamW": isograd.optim.AdamW,
    "our SGD": lambda weights: isograd.optim.SGD(weights, lr=0.1, momentum=0.9, nesterov=True),
}


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_a_training_step(folder, name):
    model = Network(dropout=0.25) if name == "our AdamW" else Small()
    optimizer = OPTIMIZERS[name](model.parameters())

    def step(images, labels):
        optimizer.zero_grad()
        loss = model(images, labels)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimizer.step()
        return loss

    batches = [batch(size) for size in (4, 3, 5)]
    before, generator = copy.deepcopy(model.state_dict()), torch.get_rng_state()
    isograd.export(step, batches[0], folder, dynamic_shapes=({0: BATCH}, {0: BATCH}))
    assert_same_bits(model.state_dict(), before)
    assert not optimizer.state
    assert all(parameter.grad is None for parameter in model.parameters())
    assert torch.equal(torch.get_rng_state(), generator)
    assert torch.equal(load_file(folder / "state.safetensors")["rng_state"], generator)

    state = {}
    for images, labels in batches:
        results = run(folder, images=images, labels=labels, **state)
        state = {key.removeprefix("mutated."): value for key, value in results.items() if key != "output.0"}
        with isograd.exact():
            assert_same_bits(results["output.0"], step(images, labels))
    expected = model.state_dict(prefix="model.") | {"rng_state": torch.get_rng_state()}
    for key, parameter in model.named_parameters():
        expected |= {f"optimizer.model.{key}.{part}": value for part, value in optimizer.state[parameter].items()}
    assert_same_bits(state, expected)


class Doubled(torch.autograd.Function):
    @staticmethod
    def forward(_, x):
        return x * 2

    @staticmethod
    def backward(_, gradient):
        return gradient * 2


class Small(nn.Module):
    """With a custom function of a parameter, and a buffer that it rebinds."""

    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(5, 3))
        self.register_buffer("mean", torch.zeros(3))

    def forward(self, images, labels):
        x = images.mean((2, 3))
        self.mean = self.mean * 0.9 + x.mean(0) * 0.1
        return F.cross_entropy(F.linear(F.dropout(x - self.mean), Doubled.apply(self.weight)), labels)


def test_a_step_by_hand_with_a_rate_that_is_an_argument(folder):
    weight, average = torch.randn(3, requires_grad=True), {"value": torch.zeros(3)}

    def step(x, rate):
        nonlocal weight
        (x * weight).sin().sum().backward()
        with torch.no_grad():
            weight -= rate * weight.grad
            average["value"] = average["value"] * 0.5 + weight
        weight.grad = None

    x, rate, originals = torch.randn(3), torch.tensor(0.25), (weight, average["value"])
    isograd.export(step, (x, torch.tensor(0.5)), folder)
    assert weight is originals[0]
    assert average["value"] is originals[1]
    with isograd.exact():
        step(x, rate)
    assert_same_bits(run(folder, x=x, rate=rate), {"mutated.weight": weight, "mutated.average.value": average["value"]})


@pytest.mark.parametrize("kind", [torch.optim.Adam, isograd.optim.Adam])
def test_an_optimizer_that_has_begun_takes_its_rate_from_an_argument(folder, kind):
    model = torch.compile(nn.Linear(3, 2))
    optimizer = kind(model.parameters())

    def step(x, rate):
        optimizer.param_groups[0]["lr"] = rate
        model(x).square().sum().backward()
        optimizer.step()
        optimizer.zero_grad()

    x, rate = torch.randn(4, 3), torch.tensor(0.125)
    with isograd.exact(), torch.compiler.set_stance("force_eager"):
        step(x, torch.tensor(0.5))
        isograd.export(step, (x, torch.tensor(0.25)), folder)
        step(x, rate)
    assert_same_bits(run(folder, x=x, rate=rate)["mutated.model.weight"], model.weight)


def test_an_optimizer_that_only_a_library_holds_is_put_back(folder):
    model = nn.Linear(3, 2)
    optimizer = torch.optim.Adam(model.parameters())
    held = types.MappingProxyType({0: model, 1: optimizer})

    def step(x):
        held[1].zero_grad()
        held[0](x).sum().backward()
        held[1].step()

    x = torch.randn(3)
    isograd.export(step, (x,), folder)
    assert not optimizer.state
    with isograd.exact():
        step(x)
    assert_same_bits(run(folder, x=x)["mutated.Linear.weight"], model.weight)


def test_a_parameters_hooks_are_exported_though_idle_on_the_example(folder):
    model = nn.Linear(3, 2)
    optimizers = {parameter: torch.optim.SGD([parameter], lr=0.1, momentum=0.5) for parameter in model.parameters()}

    def update(parameter):
        optimizers[parameter].step()
        optimizers[parameter].zero_grad()

    model.weight.register_hook(lambda gradient: gradient.clamp(-10, 10))
    for parameter in model.parameters():
        parameter.register_post_accumulate_grad_hook(update)

    def step(x):
        model.requires_grad_(True)
        model(x).sum().backward()
        model.requires_grad_(False)

    x = torch.tensor([1.0, 50.0, -50.0])
    isograd.export(step, (torch.ones(3),), folder)
    assert model.weight.requires_grad
    with isograd.exact():
        step(x)
    assert_same_bits(run(folder, x=x)["mutated.model.weight"], model.weight)


def test_a_custom_function_takes_a_parameter_outside_its_module(folder):
    model, x = nn.Sequential(nn.Linear(3, 2)), torch.randn(3)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)

    def step(x):
        optimizer.zero_grad()
        F.linear(x, Doubled.apply(model[0].weight), Doubled.apply(model[0].bias)).square().sum().backward()
        optimizer.step()

    isograd.export(step, (x,), folder)
    with isograd.exact():
        step(x)
    assert_same_bits(run(folder, x=x), dict(model.state_dict(prefix="mutated.model.")))


def test_a_tensor_that_only_a_backward_writes_is_put_back(folder):
    model, total, x = nn.Linear(3, 2), torch.zeros(2), torch.randn(3)

    def count(gradient):
        total.add_(gradient)

    def step(x):
        y = model(x)
        y.register_hook(count)
        y.sum().backward()

    isograd.export(step, (x,), folder)
    assert_same_bits(total, torch.zeros(2))
    assert_same_bits(run(folder, x=x), {"mutated.constant": torch.ones(2)})


@pytest.mark.parametrize("kind", [list, collections.deque])
def test_a_delay_line(folder, kind):
    line = kind(torch.zeros(2) for _ in range(3))

    def delay(x):
        line.insert(0, x * 2)
        return x + line.pop()

    isograd.export(delay, (torch.randn(2),), folder)
    state = {}
    for x in torch.randn(5, 2):
        results = run(folder, x=x, **state)
        state = {key.removeprefix("mutated."): value for key, value in results.items()}
        assert_same_bits(results["output.0"], delay(x))


def test_state_in_a_tuple_that_is_replaced_is_refused(folder):
    line = tuple(torch.zeros(2) for _ in range(3))

    def delay(x):
        nonlocal line
        oldest, line = line[0], (*line[1:], x * 2)
        return x + oldest

    with pytest.raises(NotImplementedError, match=r"it replaces what holds line\.0"):
        isograd.export(delay, (torch.randn(2),), folder)


def test_no_stand_in_stays_in_what_a_method_reaches(folder):
    recent = collections.deque([None], maxlen=1)

    @functools.cache
    def table():
        return torch.arange(3.0)

    class Model(nn.Module):
        def forward(self, x):
            recent.append(x)
            return x + table()

    x = torch.randn(3)
    isograd.export(Model(), (x,), folder)
    assert recent[0] is None
    assert_same_bits(run(folder, x=x)["output.0"], x + table())


def test_a_write_that_a_view_would_miss_is_refused(folder):
    cache = torch.zeros(8)
    head, tail = cache[:4], cache[4:]
    example = torch.ones(1), torch.tensor([0])
    with pytest.raises(NotImplementedError, match="cache and tail share memory"):
        isograd.export(lambda x, at: cache.index_copy_(0, at, x)[0] + tail.sum(), example, folder)
    isograd.export(lambda x, at: head.index_copy_(0, at, x)[0] + tail.sum(), example, folder)
    assert_same_bits(run(folder, x=torch.ones(1), at=torch.tensor([3]))["mutated.head"], torch.eye(4)[3])


def test_a_refusal_leaves_no_gradient(folder):
    weight = torch.randn(3, requires_grad=True)

    def step(x):
        (Doubled.apply(weight) * x).sum().backward()
        return float(x.sum()) > 0 and x

    with pytest.raises(NotImplementedError, match="needs a tensor's value in Python"):
        isograd.export(step, (torch.randn(3),), folder)
    assert weight.grad is None


def test_a_count_in_a_class_is_refused(folder):
    class Model(nn.Module):
        calls = 0

        def forward(self, x):
            Model.calls += 1
            return x.sin() if Model.calls < 100 else x

    with pytest.raises(NotImplementedError, match=r"each call changes Model\.calls"):
        isograd.export(Model(), (torch.randn(2),), folder)
    assert Model.calls == 0


@pytest.mark.parametrize(
    "generator", [random, np.random, random.Random(0), np.random.RandomState(0), np.random.default_rng(0)]
)
def test_a_rare_branch_on_another_generator_is_refused(folder, generator):
    twin = {random: random.Random(), np.random: np.random.RandomState()}.get(generator) or copy.deepcopy(generator)
    if isinstance(generator, types.ModuleType):
        generator.seed(0)
        twin.seed(0)
    with pytest.raises(NotImplementedError, match="which is not PyTorch's generator"):
        isograd.export(lambda x: x if generator.random() < 1e-6 else x.sin(), (torch.randn(2),), folder)
    assert generator.random() == twin.random()


def test_what_a_graph_cannot_hold_is_refused(folder):
    model, x = nn.Linear(3, 2), torch.randn(4, 3)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    scheduler = torch.optim.lr_scheduler.StepLR(optimizer, step_size=100)
    before = copy.deepcopy(model.state_dict())

    def never_cleared(x):
        model(x).sum().backward()
        optimizer.step()

    def scheduled(x):
        optimizer.zero_grad()
        never_cleared(x)
        scheduler.step()

    for function, message in [
        (never_cleared, "model.weight differs"),
        (scheduled, r"each call changes scheduler\.\w+, a Python number"),
        (lambda x: x if x.sum() > 0 else -x, "needs a tensor's value in Python"),
        (torch.special.airy_ai, "cannot export aten.special_airy_ai.default: unsupported operator"),
    ]:
        with pytest.raises(NotImplementedError, match=message):
            isograd.export(function, (x,), folder)
    assert not any(folder.parent.iterdir())
    assert scheduler.last_epoch == 0
    assert_same_bits(model.state_dict(), before)


def test_nothing_is_written_over(folder):
    folder.mkdir(mode=0o700)
    isograd.export(torch.sin, (torch.randn(2),), folder)
    assert folder.stat().st_mode & 0o777 == 0o700
    text = (folder / "graph.fx").read_text()
    for taken in (folder, folder / "graph.fx"):
        with pytest.raises(FileExistsError):
            isograd.export(torch.cos, (torch.randn(2),), taken)
    assert (folder / "graph.fx").read_text() == text
    with pytest.raises(TypeError, match="must be a tuple"):
        isograd.export(torch.cos, torch.randn(2), folder.parent / "other")


def test_a_name_stays_text(folder):
    name = "a'); import os #\n\"é"
    model = nn.Sequential()
    model.add_module(name, nn.Linear(2, 2))
    x = torch.randn(2)
    isograd.export(lambda batch: model(batch[name]), ({name: x},), folder)
    with isograd.exact():
        assert_same_bits(run(folder, **{f"batch.{name}": x})["output.0"], model(x))
