import inspect
import json
import math
import os
import subprocess
import sys

import isograd
import pytest
import torch
import torch.nn.functional as F
from support import Network, batch, compiled, leaf
from test_manual import FENCE, ROOT
from torch import nn


def command(*arguments):
    return subprocess.run(["isograd", *map(str, arguments)], capture_output=True, text=True, check=False)


def entries(log):
    return [json.loads(line) for line in log.read_text().splitlines()]


def assert_replays(recording):
    """Each call gives, from its folder alone, the digests that the run logged."""
    calls = entries(recording / "digests.log")
    assert calls
    for call in calls:
        replay = command("run", recording / call["folder"])
        assert (replay.returncode, replay.stderr) == (0, "isograd: note: the results have the recorded bits\n"), call
        printed = {line.split()[0]: line.split()[-1] for line in replay.stdout.splitlines()}
        assert all(printed[key] == digest for key, _, kind, digest in call["results"] if "[" in kind), call
    return calls


def place_of(function, code):
    lines, first = inspect.getsourcelines(function)
    (number,) = [first + i for i, line in enumerate(lines) if code in line]
    return f"test_debugging.py:{number} in"


class Deep(nn.Module):
    """Attention under a mask of infinities, and a fault that can be planted between its layers."""

    def __init__(self):
        super().__init__()
        self.first, self.second, self.head = nn.Linear(8, 8), nn.Linear(8, 8), nn.Linear(8, 1)
        self.register_buffer("mask", torch.full((6, 6), -math.inf).triu(1))

    def forward(self, x, floor, shift):
        x = F.dropout(self.first(x), 0.1).tanh()
        x = x + (x @ x.T + self.mask).softmax(-1) @ x
        x = x * (x.relu() + floor).log()
        x = self.second(x)
        x = x + (x.square() + shift).sqrt()
        return self.head(x).mean()


def train(forward, model, steps, flip_at=None):
    torch.manual_seed(1)
    for parameter in model.parameters():
        parameter.data.copy_(torch.arange(parameter.numel()).view_as(parameter) % 7 - 3).div_(8)
    optimizer, x, two = isograd.optim.AdamW(model.parameters()), torch.randn(6, 8), torch.tensor(2.0)
    for step in range(steps):
        if step == flip_at:
            model.second.weight.data.view(torch.int32)[2, 3] ^= 1 << 8
        optimizer.zero_grad()
        forward(x, two, two).backward()
        optimizer.step()


def test_diff_names_the_step_and_the_weight_whose_bit_flipped(tmp_path):
    model = Deep()
    forward = compiled(model)
    for name, flip_at in ("a", None), ("again", None), ("b", 50):
        with isograd.log_digests(tmp_path / f"{name}.log"), isograd.record(tmp_path / name, steps=[50]):
            train(forward, model, 100, flip_at)
    assert [entry["step"] for entry in entries(tmp_path / "a.log")] == [i // 3 for i in range(300)]
    for first, second in ("a.log", "again.log"), ("a", "again"):
        same = command("diff", tmp_path / first, tmp_path / second)
        assert (same.returncode, same.stdout, same.stderr) == (0, "", "")

    logs = command("diff", tmp_path / "a.log", tmp_path / "b.log")
    assert logs.returncode == 1
    assert logs.stdout.startswith("The runs part at step 50, in forward.")
    differing = logs.stdout.partition("Inputs that already differ:\n")[2].splitlines()
    assert "second.weight): f32[8, 8]" in differing[0]
    assert not differing[1].startswith(" ")

    recordings = command("diff", tmp_path / "a", tmp_path / "b")
    assert recordings.returncode == 1
    assert "second.weight): 1 of 64 elements, by up to 256 ULP; first at [2, 3]" in recordings.stdout
    assert place_of(Deep.forward, "self.second(x)") in recordings.stdout.partition("The first node that differs")[2]
    assert any(result[1].endswith("head.bias.grad") for result in assert_replays(tmp_path / "a")[1]["results"])


def test_a_step_of_the_manuals_example_replays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(FENCE.findall((ROOT / "docs/debugging.md").read_text())[0][1], {})
    recorded = assert_replays(tmp_path / "calls")
    logged = [entry for entry in entries(tmp_path / "run.log") if entry["step"] == 2]
    assert [entry["results"] for entry in recorded] == [entry["results"] for entry in logged]
    assert {"forward", "backward", "aten._fused_adamw_.default"} < {entry["call"] for entry in recorded}


def test_eager_operators_are_logged_without_their_fresh_memory(tmp_path):
    for name, garbage, rate in ("a", 1.0, 0.5), ("again", 2.0, 0.5), ("b", 1.0, 0.25):
        torch.manual_seed(0)
        with isograd.exact(), isograd.log_digests(tmp_path / name):
            torch.full((5,), garbage).uniform_().exp().mul(rate)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "again").read_bytes()
    assert len(entries(tmp_path / "a")[0]["random_keys"]) == 1
    report = command("diff", tmp_path / "a", tmp_path / "b").stdout
    assert "of aten.mul.Tensor" in report
    assert "(other): float 0.5 against 0.25" in report
    assert "mul(rate)" in report


@pytest.mark.parametrize("is_compiled", [True, False])
def test_find_nan_names_the_source_line(tmp_path, is_compiled):
    model, x = Deep(), torch.randn(6, 8)
    forward = compiled(model) if is_compiled else model
    with isograd.exact(), isograd.find_nan():
        forward(x, torch.tensor(1.0), torch.tensor(1.0)).backward()
        for floor, shift, code, deed in (
            (0.0, 1.0, ".log()", r"log\(0\) gives -inf"),
            (1.0, -99.0, ".sqrt()", "gives NaN"),
        ):
            with isograd.record(tmp_path / code), pytest.raises(FloatingPointError, match=deed) as raised:
                forward(x, torch.tensor(floor), torch.tensor(shift))
            replay = command("run", "--find-nan", max((tmp_path / code).glob("0*")))
            assert replay.returncode == 1
            for report in str(raised.value), replay.stdout:
                assert place_of(Deep.forward, code) in report.partition("\n  from ")[2].splitlines()[0]


def test_find_nan_in_a_backward_an_input_and_an_optimizer():
    root, x = compiled(lambda x: x.sqrt().sum()), torch.tensor([4.0, 0.0], requires_grad=True)
    with isograd.find_nan():
        loss = root(x)
        with pytest.raises(FloatingPointError, match=r"(?s)backward:.*div\(1, 0\) gives inf at \[1\].*x.grad.*x.sqrt"):
            loss.backward()
        with pytest.raises(FloatingPointError, match=r"already holds NaN at \[0\] of f32\[2\].*\n  from x"):
            root(torch.tensor([math.nan, 1.0], requires_grad=True))
        x.grad = torch.zeros(2)
        with pytest.raises(FloatingPointError, match=r"(?s)_fused_adam_.*div\(0, 0\).*reaches params\[0\].*step\(\)"):
            isograd.optim.Adam([x], eps=0).step()
    assert root(x).isnan()


def test_a_recording_replays_with_changing_sizes_and_floats_in_bf16(tmp_path):
    model = Network(dropout=0.2)
    forward = compiled(lambda images, labels, scale: model(images, labels) * scale, dynamic=True)
    with isograd.record(tmp_path), torch.autocast("cpu", torch.bfloat16):
        for size, scale in (4, 0.3), (7, 1.7):
            forward(*batch(size), scale).backward()
    assert [call["call"] for call in assert_replays(tmp_path)] == ["forward", "backward"] * 2


def test_a_recording_replays_aliases_strides_and_sizes_from_data(tmp_path):
    def tangled(x, y, table):
        x.mul_(2)
        return y + 1, table[table > 0] * torch.tensor([2.0])

    base = torch.randn(12)
    with isograd.record(tmp_path), torch._dynamo.config.patch(capture_dynamic_output_shape_ops=True):
        compiled(tangled, fullgraph=True)(base[:8], base[4:], torch.randn(3, 5).T)
        compiled(lambda x: x.as_strided([3, 2], [2, 1], 1) * 2)(base[4:7])
        with isograd.exact():
            torch._foreach_add_([base[:4], base[6::2]], [base[4:8], torch.ones(()).expand(3)], alpha=0.3)
            base[:0].sum(), base.view(3, 4).T.max(0), torch.randint(9, (3,))
    assert len(assert_replays(tmp_path)) == 6


def test_a_recording_replays_compiled_autograd_and_the_parts_around_pytorch(tmp_path):
    x = leaf(5)
    x.register_hook(lambda gradient: gradient * 3)
    with isograd.record(tmp_path):
        loss = x.sin().exp().sum()
        with torch._dynamo.compiled_autograd._enable(torch.compile(backend="isograd")):
            loss.backward()
        compiled(lambda x: torch.cond(x.sum() > 0, torch.cos, torch.sin, [x.exp()]) + 1, fullgraph=True)(x.detach())
    calls = [call["call"] for call in assert_replays(tmp_path)]
    assert calls[0] == "graph"
    assert calls[-3::2] == ["graph, part 1", "graph, part 2"]


def test_a_call_that_fails_is_recorded(tmp_path):
    with isograd.record(tmp_path), pytest.raises(RuntimeError, match="7"):
        compiled(lambda x, index: x[index] + 1)(torch.ones(3), torch.tensor([7]))
    replay = command("run", tmp_path / "000000-graph")
    assert replay.returncode == 1
    assert "index 7" in replay.stderr


def test_limits_and_a_full_disk_stop_only_the_aid(tmp_path):
    x = torch.ones(256)
    for aid, warning in [
        (isograd.record(tmp_path / "few", max_calls=2), "limit of 2 calls"),
        (isograd.record(tmp_path / "small", max_size="2K"), "limit of 2"),
        (isograd.log_digests("/dev/full"), "No space left"),
    ]:
        with isograd.exact(), aid, pytest.warns(UserWarning, match=warning) as warned:
            assert (x + 1 + 1 + 1 + 1)[0] == 5
        assert len(warned) == 1
    assert [len(list((tmp_path / name).glob("0*"))) for name in ("few", "small")] == [2, 1]
    with pytest.raises(NotADirectoryError), isograd.record(tmp_path / "few/digests.log/inside"):
        pass


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "log").write_text("precious")
    (tmp_path / "run/000000-aten.exp.default").mkdir(parents=True)
    with isograd.exact(), isograd.record(tmp_path / "run"):
        torch.ones(2).exp()
        with (
            pytest.warns(UserWarning, match="is taken"),
            isograd.record(tmp_path / "run"),
            isograd.log_digests(tmp_path / "log"),
        ):
            torch.ones(2).sin()
    assert (tmp_path / "log").read_text() == "precious"
    assert entries(tmp_path / "run/digests.log")[0]["folder"] == "000001-aten.exp.default"
    assert [entries(tmp_path / log)[0]["call"] for log in ("log.1", "run.1/digests.log")] == ["aten.sin.default"] * 2


def test_steps_with_two_optimizers_and_a_compiled_one(tmp_path):
    first, second = leaf(3), leaf(3)
    first.grad, second.grad = torch.ones(3), torch.ones(3)
    steps = compiled(torch.optim.SGD([first]).step), isograd.optim.SGD([second]).step
    isograd.set_step(17)
    with isograd.log_digests(tmp_path / "log"):
        for step in steps * 3:
            step()
    assert [entry["step"] for entry in entries(tmp_path / "log")] == [17, 18, 18, 19, 19, 20]


def test_counting_steps_breaks_no_graph(tmp_path):
    class Halving(torch.optim.Optimizer):
        def step(self):
            weight.mul_(0.5)

    weight = torch.ones(3)
    step = compiled(Halving([weight], {}).step, fullgraph=True)
    with isograd.log_digests(tmp_path / "log"):
        for _ in range(12):
            step()
    assert [entry["step"] for entry in entries(tmp_path / "log")] == list(range(12))


SCRIPT = """
import isograd, torch
with isograd.exact():
    optimizer = isograd.optim.SGD([weight := torch.ones(3, requires_grad=True)])
    for x in torch.utils.data.DataLoader([1.0, 2.0], num_workers=1, collate_fn=lambda x: torch.tensor(x).exp(),
                                         multiprocessing_context="fork"):
        (weight * x).sum().backward()  # "é\\t" \\ def forward(
        optimizer.step()
    weight.detach().neg().sqrt()
"""


def test_the_environment_turns_them_on_for_each_process(tmp_path):
    script = tmp_path / os.fsdecode(b'odd "\xff name.py')
    script.write_text(SCRIPT, encoding="utf-8")
    switches = {"LOG_DIGESTS": "log", "RECORD": "calls", "RECORD_STEPS": "1", "FIND_NAN": "1"}
    variables = os.environ | {f"ISOGRAD_{name}": value for name, value in switches.items()}
    variables |= {"RANK": "1", "WORLD_SIZE": "2"}
    run = subprocess.run([sys.executable, script], cwd=tmp_path, env=variables, capture_output=True, check=False)
    assert b"FloatingPointError: at step 2, " in run.stderr
    assert {path.name for path in tmp_path.iterdir()} == {script.name, "log.rank1", "log.rank1.worker0", "calls.rank1"}
    assert [entry["call"] for entry in entries(tmp_path / "log.rank1.worker0")] == ["aten.exp.default"] * 2
    calls = assert_replays(tmp_path / "calls.rank1")
    assert {call["step"] for call in calls} == {1}
    assert calls[0]["origin"].endswith('# "é\\t" \\ def forward(')
    assert "agree in the" in command("diff", tmp_path / "log.rank1", tmp_path / "calls.rank1").stdout
