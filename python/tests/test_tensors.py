"""How tensors cross between PyTorch and isograd."""

import copy
import gc
import weakref

import pytest
import torch
from support import assert_like_eager, assert_same_bits, compiled, leaf


def test_every_element_type():
    names = ["float32", "float64", "float16", "bfloat16", "int64", "int32", "int16", "int8", "uint8", "bool"]
    tensors = [torch.randint(5, (3, 2)).to(getattr(torch, name)) for name in names]
    assert_same_bits(compiled(lambda xs: [x.flip(0) for x in xs])(tensors), [x.flip(0) for x in tensors])


def test_results_have_pytorchs_strides():
    def function(image, matrix, scalar, empty):
        y = image * 2
        return y, y[:, 1], matrix.exp(), matrix.sum(0).expand(2, 4), scalar + 1, empty + 1, torch.tensor([1.0, 2.0])

    image = torch.randn(2, 3, 4, 5).contiguous(memory_format=torch.channels_last)
    inputs = image, torch.randn(9, 6)[1::2, 2:].t(), torch.tensor(2.0), torch.empty(0, 3)
    actual, expected = compiled(function)(*inputs), function(*inputs)
    torch.testing.assert_close(actual, expected, check_stride=True)
    assert [y.storage_offset() for y in actual] == [y.storage_offset() for y in expected]
    assert actual[0].untyped_storage().data_ptr() == actual[1].untyped_storage().data_ptr()


def test_inputs_are_written_and_viewed_in_place():
    def function(x):
        x[1].mul_(2)
        return x[2:].t()

    base = torch.ones(6, 3)
    view = compiled(function)(base[1:])
    assert base[:, 0].tolist() == [1, 1, 2, 1, 1, 1]
    assert view.data_ptr() == base[3].data_ptr()
    assert base._version > 0


def test_inputs_that_overlap():
    def function(a, b):
        a.add_(b)
        return b * 2

    def scenario(compile):
        base = torch.randn(10)
        return compile(function)(base[2:6], base[6:]), compile(lambda a, b: a * b)(base[:7], base[3:]), base

    assert_like_eager(scenario)


def test_as_strided_reaches_the_whole_storage():
    def scenario(compile):
        return compile(lambda x: x.as_strided([3, 2], [2, 1], 1) * x.as_strided([2], [3]))(torch.randn(12)[4:7])

    assert_like_eager(scenario)


def test_resize_reads_on_in_the_storage_as_its_in_place_form_does():
    assert compiled(lambda x: torch.ops.aten.resize(x, [4]) + 0)(torch.arange(8.0)[2:4]).tolist() == [2, 3, 4, 5]


def test_an_input_gets_new_storage():
    def function(x):
        x.set_(x * 2)

    x = torch.ones(3)
    compiled(function)(x)
    assert x.tolist() == [2, 2, 2]


def test_results_may_be_written_copied_and_shared():
    def function(x, weight):
        y = x @ weight
        return y, y.detach(), x.sum(0)

    x = leaf(2, 3, 4)
    y, detached, total = compiled(function)(x, leaf(4, 5))
    assert (y.requires_grad, detached.requires_grad) == (True, False)
    y.mul_(2).sum().backward()
    assert_same_bits(detached, y.detach())
    assert_same_bits(copy.deepcopy(total.detach()), total.detach().share_memory_())


def test_overwriting_a_saved_input_is_an_error():
    x = torch.randn(4, 6)
    loss = compiled(lambda x, weight: x[:, 1:] @ weight)(x, leaf(5, 2)).sum()
    x.neg_()
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.parametrize("lazy", [torch._neg_view, lambda t: torch._efficientzerotensor(t.shape)])
def test_lazy_gradients(lazy):
    def scenario(compile):
        x = leaf(4)
        return torch.autograd.grad(compile(lambda x: x.sin())(x), x, lazy(torch.ones(4)))[0] + 0

    assert_like_eager(scenario)


def test_nothing_is_kept():
    step, weight = compiled(lambda x, weight: (x @ weight).tanh()), leaf(3, 3)
    for _ in range(2):
        x = torch.randn(2, 3)
        y = step(x, weight)
        y.sum().backward()
    references = [weakref.ref(tensor) for tensor in (x, y, weight.grad)]
    x = y = weight.grad = None
    gc.collect()
    assert [reference() for reference in references] == [None] * 3
