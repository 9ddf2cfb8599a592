"""The command gives PyTorch's values for the files that the installed release prints."""

import io
import subprocess

import pytest
import torch
import torch.nn.functional as F
from functorch.compile import make_boxed_func
from safetensors.torch import load_file, save_file
from torch import nn
from torch._dynamo.repro.after_aot import save_graph_repro
from torch._inductor.compile_fx import compile_fx
from torch.utils._pytree import tree_leaves


def run(folder, text, inputs=None):
    (folder / "pasted").write_text(text)
    arguments = ["isograd", "run", folder / "pasted", "--output", folder / "out"]
    if inputs is not None:
        save_file({name: torch.as_tensor(x).detach().contiguous().clone() for name, x in inputs.items()}, folder / "in")
        arguments += ["--inputs", folder / "in"]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    results = load_file(folder / "out")
    return [results[key] for key in sorted(results, key=lambda key: (len(key), key)) if key.startswith("output.")]


class Printed(nn.Module):
    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.layers = function, nn.ModuleList(layers)

    def forward(self, x, flag):
        return self.function(x, *self.layers)


def each(x, *layers):
    return [layer(x) for layer in layers]


def losses(x):
    labels, weight = x.argmax(1), x[0, :, 0, 0].abs()
    return [
        *(
            F.cross_entropy(scores, target, w, reduction=reduction, label_smoothing=smoothing, **ignored)
            for scores, target, ignored in [
                (x, labels, {"ignore_index": 1}),
                (x[:, :, 0, 0], labels[:, 1, 1], {}),
                (x, x.flip(0).softmax(1), {}),
            ]
            for w, reduction, smoothing in [(None, "mean", 0.0), (weight, "none", 0.1), (weight, "mean", 0.2)]
        ),
        F.nll_loss(x[..., 0], labels[..., 0]),
        F.l1_loss(x, x.flip(0)),
        F.kl_div(x, x.flip(0).softmax(1), reduction="sum"),
        F.cosine_similarity(x, x[:1]),
        F.pairwise_distance(x, x.flip(0)),
        F.normalize(x),
        F.one_hot(labels, 4),
        torch.cdist(x, x.flip(0)),
        *(torch.linalg.norm(x, dim=1), x.std(1), x.var(), x.var(2, unbiased=False), *torch.var_mean(x, 1)),
        *(torch.max(x, x.flip(0)), torch.min(x, x.flip(0)), x.argsort(1), x.argsort(stable=True, descending=True)),
    ]


def shapes(x):
    row, truth = x[0, 0, 0], x > 0
    return [
        *(x.to("cpu", torch.float64), x.to("cpu"), x.to(truth), truth.type_as(x), row.expand_as(x), x.view_as(x)),
        *(x.movedim(1, -1), x.movedim((0, 1), (2, 0)), x[0, 0].T, x.mT, x.swapaxes(0, 2), x.ravel(), x.tile(2)),
        *(torch.hstack([x, x]), torch.hstack([row, row]), torch.vstack([row, row]), torch.concat([x, x], 1)),
        *(x.repeat_interleave(2, 1), row.repeat_interleave(2), *x.tensor_split(3, 1), *x.tensor_split([1, 4], 2)),
        *(*torch.meshgrid(row, row[:2], indexing="xy"), *torch.broadcast_tensors(row, x), row.outer(row)),
        *(
            row.diag(1),
            x[0, 0].diag(),
            x.diff(prepend=x[..., :1]),
            x.diff(0, prepend=x),
            truth & truth.flip(0) | ~truth,
            x.clip(0, 1),
        ),
        *(F.pad(x, (1, 2, 0, 1), mode) for mode in ("constant", "reflect", "replicate", "circular")),
        torch.einsum("bcij,bdjk->bcdki", x, x),
        torch.einsum("...ii,c...->c", x[:, :1], x[0, :, :2, :1]),
        torch.einsum("ij,jk,k", x[0, 0], x[0, 1], row),
    ]


def attention(x):
    mask, attend = x[0, 0] > -1, F.scaled_dot_product_attention
    return [
        attend(x, x, x, is_causal=True),
        attend(x, x[:, :2], x[:, 2:], mask, enable_gqa=True, scale=0.3),
        attend(x[0], x[1, :1], x[1, :, :, :3], x[1, 1]),
        attend(x[0, 0], x[0, 1], x[0, 2]),
    ]


def blocks(x):
    with torch.no_grad():
        with torch.autocast("cpu", enabled=False):
            y = x.float().cos()
        z = y.sin()
    with torch.no_grad():
        return z * 2, (y + z).tanh()


def resampling(x):
    return [
        F.interpolate(x, scale_factor=1.5, mode="bicubic"),
        F.interpolate(x, size=(4, 3), mode="bilinear", antialias=True),
        F.interpolate(x[0], scale_factor=2.0, mode="linear", align_corners=True),
        F.interpolate(x[None], scale_factor=0.5, mode="nearest-exact"),
        F.grid_sample(x, x[..., :2], align_corners=False),
    ]


PROGRAMS = {
    "images": lambda: Printed(
        each,
        *(nn.Conv2d(4, 2, 3), nn.Conv2d(4, 2, (2, 3), padding="same", dilation=(1, 2)), nn.Conv3d(2, 3, 2)),
        *(nn.ConvTranspose2d(4, 2, 3, 2, output_padding=1), nn.utils.parametrizations.weight_norm(nn.Conv2d(4, 2, 1))),
        *(nn.BatchNorm2d(4), nn.GroupNorm(2, 4), nn.InstanceNorm2d(4, affine=True), nn.LayerNorm(6), nn.RMSNorm(6)),
        *(nn.MaxPool2d(3, 2, 1), nn.MaxPool3d(2), nn.AdaptiveAvgPool2d(1), nn.AdaptiveAvgPool2d((2, 4))),
        *(nn.ReLU6(), nn.SELU(), nn.PReLU(4), nn.LogSigmoid(), nn.Dropout(), nn.Dropout2d(), nn.AlphaDropout()),
    ),
    "sequences": lambda: Printed(
        lambda x, *layers: each(x[0], *layers),
        *(nn.Conv1d(6, 2, 3), nn.ConvTranspose1d(6, 2, 2), nn.MaxPool1d(2), nn.AdaptiveMaxPool1d(4)),
        *(nn.GRU(6, 3, 2, batch_first=True, bidirectional=True), nn.RNN(6, 2, bias=False)),
        # PyTorch 2.9 prints a wrong shape for an LSTM's last state.
        *([nn.LSTM(6, 4, 2, bidirectional=True, proj_size=3)] if torch.__version__ >= "2.14" else []),
        nn.TransformerEncoderLayer(6, 2, 8),
    ),
    **{each.__name__: lambda each=each: Printed(each) for each in (losses, shapes, attention, blocks, resampling)},
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_printed_exported_program(tmp_path, name):
    model, x = PROGRAMS[name]().eval(), torch.randn(2, 4, 6, 6)
    program = torch.export.export(model, (x, True))
    tensors = program.state_dict | program.constants
    inputs = {spec.arg.name: tensors[spec.target] for spec in program.graph_signature.input_specs if spec.target}
    torch.testing.assert_close(run(tmp_path, str(program), inputs | {"x": x}), tree_leaves(model(x, True)))


def inductors_graphs(function, *inputs, dynamic=False):
    """Each with its inputs and its fx_graph_runnable.py. Nothing is compiled."""
    found = []

    def keep(module, examples, **_):
        text = io.StringIO()
        save_graph_repro(text, module, examples, "inductor", save_dir=None)

        def call(*args):
            names = [node.name for node in module.graph.find_nodes(op="placeholder")]
            found.append((module, dict(zip(names, args, strict=True)), text.getvalue()))
            return module(*args)

        return make_boxed_func(call)

    with torch._inductor.config.patch(force_disable_caches=True, shape_padding=False):
        compiled = torch.compile(function, backend=lambda *graph: compile_fx(*graph, keep), dynamic=dynamic)
        compiled(*inputs).sum().backward()
    return found


@pytest.mark.parametrize("dynamic", [False, True])
def test_a_runnable_file(tmp_path, dynamic):
    weight = torch.randn(4, 3, dtype=torch.float64, requires_grad=True)
    x, rows = torch.randn(4, 5, dtype=torch.float64).t(), torch.tensor([0, 2])
    graphs = inductors_graphs(lambda x, rows: (x @ weight).relu()[rows], x, rows, dynamic=dynamic)
    assert len(graphs) == 2
    for module, inputs, text in graphs:
        expected = [torch.as_tensor(result) for result in module(*inputs.values()) if result is not None]
        torch.testing.assert_close(run(tmp_path, text, inputs), expected)
        pasted = "\ufeff" + "".join(f"12:00:01 job | {line}\r\n" for line in text.splitlines())
        assert [(y.dtype, y.shape) for y in run(tmp_path, pasted)] == [(y.dtype, y.shape) for y in expected]


def test_inductors_random_operators_take_keys_as_ours_do(tmp_path):
    def noisy(x):
        return F.dropout(x, 0.25) + torch.randn(64) + torch.randint(3, 9, (64,))

    x = torch.randn(64, requires_grad=True)
    module, inputs, _ = inductors_graphs(noisy, x)[0]
    text = module.print_readable(print_output=False)
    assert "inductor_seeds" in text
    ours = """def forward(self, x: "f32[64]"):
        mask = torch.ops.aten.rand.default([64]) > 0.25
        y = mask * x * 1.3333333333333333 + torch.ops.aten.randn.default([64])
        return (y + torch.ops.aten.randint.low(3, 9, [64]), mask)
    """
    torch.testing.assert_close(run(tmp_path, text, inputs), run(tmp_path, ours, {"x": x}), rtol=0, atol=0)
