"""Run as a script, it prints the digest of a short training run."""

import hashlib
import os
import subprocess
import sys

import torch
from safetensors.torch import load_file, save_file
from support import BASELINE_ISA, Network, assert_same_bits, batch, compiled
from torch._dynamo.backends.common import aot_autograd


def train():
    model, (images, labels) = Network(dropout=0.2), batch(size=8, side=12)
    torch.manual_seed(3)
    for tensor in [*model.parameters(), images]:
        # PyTorch's own random floats change with the processor.
        tensor.detach().copy_(torch.randint(-(2**20), 2**20, tensor.shape) / 2**21)
    labels.random_(5)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1, weight_decay=0.01)
    forward, update = compiled(model), compiled(optimizer.step)
    for _ in range(3):
        forward(images, labels).backward()
        update()
        optimizer.zero_grad()
    return hashlib.sha256(b"".join(tensor.numpy().tobytes() for tensor in model.state_dict().values())).hexdigest()


def test_training_gives_one_digest():
    other = {"OMP_NUM_THREADS": "3", "MKL_DYNAMIC": "FALSE", "ATEN_CPU_CAPABILITY": "default"}
    other["ISOGRAD_ISA"] = BASELINE_ISA
    torch.set_num_threads(1)
    assert subprocess.check_output([sys.executable, __file__], env=os.environ | other, text=True).strip() == train()


def test_the_command_gives_the_same_bits(tmp_path):
    def function(x, weight):
        return torch.nn.functional.gelu(x @ weight).softmax(-1).std(0)

    def print_graph(graph, _):
        (tmp_path / "graph.fx").write_text(graph.print_readable(False, include_stride=True))
        return graph

    inputs = torch.randn(37, 300), torch.randn(300, 21)
    torch.compile(function, backend=aot_autograd(fw_compiler=print_graph))(*inputs)
    save_file({"arg0_1": inputs[0], "arg1_1": inputs[1]}, tmp_path / "in.safetensors")
    command = "isograd run graph.fx --backend interpreter --inputs in.safetensors --output out.safetensors"
    subprocess.run(command.split(), cwd=tmp_path, check=True)
    assert_same_bits(compiled(function)(*inputs), load_file(tmp_path / "out.safetensors")["output.0"])


if __name__ == "__main__":
    print(train())
