"""Each of PyTorch's decompositions that isograd uses must come down to operators that it lowers."""

import isograd
import pytest
import torch
from isograd._rules._decompositions import DECOMPOSED, decompositions
from support import compiled

generator = torch.Generator().manual_seed(0)
x, y = torch.randn(2, 4, 3, generator=generator)
image = torch.randn(2, 4, 3, 3, generator=generator)
gain = x[:, 0].exp()
classes = torch.tensor([0, 2, 1, 1])
norm = (image, gain, gain + 1, gain + 2, gain + 3, 0.1, 1e-5)

ARGUMENTS = {
    "_batch_norm_no_update.default": norm,
    "_batch_norm_with_update.default": norm,
    "_chunk_cat.default": ([x, y], 0, 2),
    "_euclidean_dist.default": (x, y),
    "affine_grid_generator.default": (x[None, :2], [1, 1, 3, 3], False),
    "block_diag.default": ([x, y],),
    "channel_shuffle.default": (image, 2),
    "count_nonzero.default": (classes,),
    "count_nonzero.dim_IntList": (x > 0, [0]),
    "deg2rad.default": (x,),
    "dist.default": (x, y),
    "hann_window.default": (4,),
    "hann_window.periodic": (5, False),
    "heaviside.default": (x.relu(), y),
    "isin.Scalar_Tensor": (1, classes),
    "isin.Tensor_Scalar": (classes, 1),
    "isin.Tensor_Tensor": (classes, classes[:2]),
    "ldexp.Tensor": (x, y),
    "logaddexp2.default": (x, y),
    "logspace.default": (0, 1, 4),
    "logspace.Scalar_Tensor": (0, gain[0], 4),
    "logspace.Tensor_Scalar": (gain[0], 1, 4),
    "logspace.Tensor_Tensor": (gain[0], gain[1], 4),
    "multi_margin_loss.default": (x, classes),
    "multilabel_margin_loss_forward.default": (x, torch.tensor([[1, -1, 0]] * 4), 1),
    "mvlgamma.default": (gain + 2, 2),
    "norm.Scalar": (x,),
    "norm.ScalarOpt_dim": (x, 3, [1]),
    "rad2deg.default": (x,),
    "renorm.default": (x, 2, 0, 1.0),
    "rot90.default": (x,),
    "rrelu_with_noise_backward.default": (x, y, x.abs(), 0.1, 0.3, True, False),
    "sinc.default": (x,),
    "special_entr.default": (gain,),
    "special_xlog1py.default": (x, y.abs()),
    "tril_indices.default": (3, 4),
    "triu_indices.default": (3, 4, 1),
}
# The functional form and the backward of _batch_norm_with_update.
IMPLIED = {"_batch_norm_with_update_functional.default", "batch_norm_backward.default"}


def test_every_decomposition_has_a_case():
    assert {f"aten.{name}" for name in {*ARGUMENTS, *IMPLIED}} == set(DECOMPOSED)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_decomposed_operator_gives_eagers_values(name):
    packet, overload = name.split(".")
    operator = getattr(getattr(torch.ops.aten, packet), overload)
    if operator not in decompositions():
        pytest.skip("this release of PyTorch has no decomposition for it")

    def results(function):
        args = [value.clone() if isinstance(value, torch.Tensor) else value for value in ARGUMENTS[name]]
        if name != "_batch_norm_with_update.default":
            return function(*args)
        output = function(args[0].requires_grad_(), *args[1:])
        return output, torch.autograd.grad(output, args[0], image.cos()), args[3:5]

    def first(*args):
        result = operator(*args)
        return result[0] if isinstance(result, tuple) else result

    torch.compiler.reset()
    torch.testing.assert_close(results(compiled(first, fullgraph=True)), results(first), rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16, torch.float16, torch.complex64])
def test_cross_and_trace_have_the_bits_of_pytorchs_decompositions(dtype):
    a, b = torch.randn(40, 3, 70, dtype=dtype), torch.randn(70, 3, 1, dtype=dtype).transpose(0, 2)
    cross, trace = torch.ops.aten.linalg_cross.default, torch.ops.aten.trace.default

    def both(a, b):
        return cross(a, b, dim=1), trace(a[:, 0])

    table = torch._decomp.decomposition_table
    torch.compiler.reset()
    with isograd.exact():
        expected = table[cross](a, b, dim=1), table[trace](a[:, 0])
        for results in (both(a, b), compiled(both, fullgraph=True)(a, b)):
            torch.testing.assert_close(results, expected, rtol=0, atol=0)
            assert results[0].is_contiguous()
        with pytest.raises(RuntimeError, match="length 3") as raised:
            cross(a, b)
        assert not isinstance(raised.value, torch.linalg.LinAlgError)
        with pytest.raises(IndexError):
            cross(a[0, 0, 0], b[0, 0, 0])
