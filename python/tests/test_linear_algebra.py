"""Factorisations are held to LAPACK's scaled residuals, which must stay below 30, and FFTs to a transform in f64."""

import math

import isograd
import pytest
import torch
from torch import linalg

LIMIT = 30
TYPES = [torch.float32, torch.float64, torch.complex64, torch.complex128]
KINDS = ["random", "ill-conditioned", "rank-deficient", "clustered", "graded", "tiny", "huge", "zero"]
# One loop, and several levels of blocks with a ragged end.
SIZES = [5, 75]


def wide(x):
    return x.to(torch.complex128 if x.is_complex() else torch.float64)


def matrix(kind, rows, columns, dtype, hermitian=False):
    """Made by PyTorch, in double precision."""
    generator = torch.Generator().manual_seed(rows * 1000 + columns)
    double, info, k = wide(torch.ones(1, dtype=dtype)).dtype, torch.finfo(dtype), min(rows, columns)
    u, v = (linalg.qr(torch.randn(n, k, dtype=double, generator=generator)).Q for n in (rows, columns))
    values = torch.rand(k, dtype=torch.float64, generator=generator) + 0.1
    if kind == "ill-conditioned":
        values = torch.logspace(0, math.log10(info.eps) + 2, k, dtype=torch.float64)
    elif kind == "rank-deficient":
        values[k // 3 :] = 0
    elif kind == "clustered":
        values = 1 + (values > 0.6) + values * info.eps * 4
    a = (u * values) @ (u if hermitian else v).mH
    if kind == "graded":
        rows_scale, columns_scale = (torch.logspace(0, -6, n, dtype=torch.float64) for n in (rows, columns))
        a = rows_scale[:, None] * a * columns_scale
    return (a * {"tiny": info.tiny / info.eps * 1e3, "huge": info.max / 1e4, "zero": 0}.get(kind, 1)).to(dtype)


def exactly(function, *args, **kwargs):
    with isograd.exact():
        return function(*args, **kwargs)


def assert_small(difference, scale, dtype, what):
    """`scale` is the matrix, or the norm, that the difference is measured against."""
    norm = linalg.matrix_norm(wide(scale), 1).item() if torch.is_tensor(scale) else scale
    size = linalg.matrix_norm(difference, 1).item()
    assert size == 0 or size / norm / (max(difference.shape) * torch.finfo(dtype).eps / 2) < LIMIT, what


def assert_orthogonal(q, what):
    assert_small(wide(q).mH @ wide(q) - torch.eye(q.size(1)), 1, q.dtype, what)


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("shape", [(5, 5), (75, 75), (90, 37), (3, 7), (20, 70)])
def test_lu_qr_and_svd(shape, dtype):
    for kind in KINDS:
        a = matrix(kind, *shape, dtype)
        p, lower, upper = map(wide, exactly(linalg.lu, a))
        assert_small(p @ lower @ upper - a, a, dtype, kind)
        q, r = exactly(linalg.qr, a, mode="complete")
        assert_small(wide(q) @ wide(r) - a, a, dtype, kind)
        assert_orthogonal(q, kind)
        u, values, vh = exactly(linalg.svd, a)
        k = len(values)
        assert_small(wide(u[:, :k]) * values @ wide(vh[:k]) - a, a, dtype, kind)
        assert_orthogonal(u, kind)
        assert_orthogonal(vh.mH, kind)
        assert (values[:-1] >= values[1:]).all()
        assert torch.equal(values, exactly(linalg.svdvals, a))


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("n", [*SIZES, 17, 130])
def test_eigh(n, dtype):
    wilkinson = torch.diag((torch.arange(n) - n // 2).abs()) + torch.diag(torch.ones(n - 1), -1)
    for kind in [*KINDS, "wilkinson"]:
        a = (wilkinson + wilkinson.tril(-1).T).to(dtype) if kind == "wilkinson" else matrix(kind, n, n, dtype, True)
        values, vectors = exactly(linalg.eigh, a.tril() + torch.full_like(a, math.nan).triu(1))
        assert_small(wide(vectors) * values @ wide(vectors).mH - a, a, dtype, kind)
        assert_orthogonal(vectors, kind)
        assert (values[:-1] <= values[1:]).all()


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("n", [1, 2, 3, 5, 40])
def test_eig(n, dtype):
    special = {"jordan": torch.diag(torch.ones(n - 1), -1) + torch.eye(n), "cycle": torch.eye(n).roll(1, 0)}
    for kind in [*KINDS, *special]:
        a = special[kind].to(dtype) if kind in special else matrix(kind, n, n, dtype)
        values, vectors = map(wide, exactly(linalg.eig, a))
        assert_small(a.to(vectors.dtype) @ vectors - vectors * values, a, dtype, kind)
        torch.testing.assert_close(linalg.vector_norm(vectors, dim=0).float(), torch.ones(n))
        assert_small((values.sum() - wide(a).trace()).expand(1, n), a, dtype, kind)
        if not dtype.is_complex:
            assert sorted(values.imag.tolist()) == sorted((-values.imag).tolist())
            assert not vectors.imag[:, values.imag == 0].any()


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("n", [*SIZES, 150])
def test_cholesky_and_solves(n, dtype):
    for kind in set(KINDS) - {"rank-deficient", "zero"}:
        a, positive = matrix(kind, n, n, dtype), matrix(kind, n, n, dtype, True)
        factor = wide(exactly(linalg.cholesky, positive))
        assert_small(factor @ factor.mH - positive, positive, dtype, kind)
        b, indefinite = a[:, :3] + a[:, 1:4], a / 2 + a.mH / 2
        ldl = exactly(linalg.ldl_factor, indefinite, hermitian=True)
        for left, x in [
            (a, exactly(linalg.solve, a, b)),
            (a.mH, exactly(linalg.solve, a, b.mH, left=False).mH),
            (indefinite, exactly(linalg.ldl_solve, *ldl, b, hermitian=True)),
            (a, exactly(linalg.lstsq, a, b, driver="gels").solution),
        ]:
            size = linalg.matrix_norm(wide(x), 1).item()
            assert_small((wide(left) @ wide(x) - b) / size, left, dtype, kind)


FACTORISATIONS = {
    "cholesky": lambda a: [linalg.cholesky_ex(a @ a.mT + torch.eye(a.size(-1))).L],
    "lu": linalg.lu_factor_ex,
    "qr": linalg.qr,
    "eigh": linalg.eigh,
    "svd": linalg.svd,
    "eig": linalg.eig,
    "ldl": linalg.ldl_factor_ex,
    "exp": lambda a: [linalg.matrix_exp(a)],
}


@pytest.mark.parametrize("name", FACTORISATIONS)
@pytest.mark.parametrize("n", [6, 20])
def test_a_result_ignores_its_batch_and_compiling(name, n):
    function = FACTORISATIONS[name]
    batch = torch.stack([matrix(kind, n, n, torch.float32) * (i + 1) for i, kind in enumerate(KINDS[:5] * 8)])
    together = exactly(function, batch)
    for i in range(5):
        assert all(map(torch.equal, exactly(function, batch[i]), (each[i] for each in together)))
    assert all(map(torch.equal, exactly(torch.compile(lambda a: tuple(function(a)), fullgraph=True), batch), together))


def test_the_largest_element_of_a_vector_is_positive():
    a = matrix("random", 30, 30, torch.complex64)
    for vectors in (exactly(linalg.eigh, a)[1], exactly(linalg.svd, a).Vh.mH, exactly(linalg.eig, a)[1]):
        largest = vectors.gather(0, vectors.abs().argmax(0, keepdim=True))
        assert (largest.real > 0).all()
        assert largest.imag.abs().max() < 1e-6


@pytest.mark.parametrize("n", [4, 40])
def test_a_diagonal_matrix_has_exact_results(n):
    values = torch.arange(1.0, n + 1) / 7
    found, vectors = exactly(linalg.eigh, values.diag())
    assert torch.equal(found, values)
    assert torch.equal(vectors, torch.eye(n))
    assert torch.equal(exactly(linalg.svdvals, values.diag()), values.flip(0))


@pytest.mark.parametrize("compiles", [False, True])
def test_errors_and_info_are_pytorchs(compiles):
    wrap = torch.compile if compiles else lambda function: function
    bad = torch.stack([torch.eye(70), torch.eye(70)])
    bad[1, 66, 66] = 0
    for function in (linalg.cholesky_ex, linalg.lu_factor_ex, linalg.inv_ex, linalg.ldl_factor_ex):
        assert exactly(wrap(lambda a, function=function: function(a)[-1]), bad).tolist() == [0, 67]
    for function, message in [(linalg.cholesky, "order 67"), (linalg.inv, "element 67 is zero")]:
        with pytest.raises(linalg.LinAlgError, match=message):
            exactly(wrap(lambda a, function=function: function(a) + 1), bad)
    with pytest.raises(linalg.LinAlgError, match="NaN"):
        exactly(wrap(lambda a: linalg.svdvals(a)), bad / 0)


@pytest.mark.parametrize("name", ["det", "slogdet", "solve", "inv"])
@pytest.mark.parametrize("is_transposed", [False, True])
def test_gradients_from_saved_factors(name, is_transposed):
    function = {"slogdet": lambda a: linalg.slogdet(a)[1], "solve": lambda a: linalg.solve(a, a[0].detach() + 1)}.get(
        name
    )
    function = function or getattr(linalg, name)
    a = matrix("random", 4, 4, torch.float64).requires_grad_()

    def gradient(run):
        return torch.autograd.grad(run(a.mT if is_transposed else a).sin().sum(), a)

    torch.testing.assert_close(exactly(gradient, function), gradient(function))
    torch.testing.assert_close(gradient(torch.compile(lambda x: function(x), backend="isograd")), gradient(function))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("n", [1, 2, 7, 13, 17, 48, 97, 400, 1001, 1024, 4099, 30030])
def test_fft(n, dtype):
    x = torch.randn(3, n, dtype=dtype.to_complex(), generator=torch.Generator().manual_seed(n))
    half = x[:, : n // 2 + 1]
    for function, given in [(torch.fft.fft, x), (torch.fft.ifft, x), (torch.fft.rfft, x.real), (torch.fft.irfft, half)]:
        found, wanted = exactly(function, given, n), function(wide(given), n)
        assert (found - wanted).norm() <= 4 * torch.finfo(dtype).eps / 2 * math.log2(2 * n) * wanted.norm()
        assert torch.equal(exactly(function, given[1], n), found[1])
        assert torch.equal(exactly(function, given.T.contiguous(), n, 0).T, found)


def test_eig_balances_a_badly_scaled_matrix():
    a, scales = torch.randn(6, 6, dtype=torch.float64), 10.0 ** (4 * torch.arange(6.0, dtype=torch.float64))
    found = exactly(linalg.eigvals, a * scales[:, None] / scales)
    torch.testing.assert_close(found.abs().sort().values, linalg.eigvals(a).abs().sort().values)


@pytest.mark.parametrize("options", [{}, {"atol": 0.5}, {"atol": torch.tensor(0.5)}, {"tol": 0.5, "hermitian": True}])
@pytest.mark.parametrize("scope", [torch.no_grad, torch.inference_mode])
def test_a_rank_is_written_to_its_out(scope, options):
    with isograd.exact(), scope():
        out = torch.tensor(-1)
        assert torch.linalg.matrix_rank(torch.tensor([1.0, 2.0, 0.0]).diag(), **options, out=out) is out
    assert out.item() == 2
