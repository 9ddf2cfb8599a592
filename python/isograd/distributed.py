"""Averages gradients over processes in the arithmetic's tree order, on `torch.distributed`."""

import concurrent.futures
import weakref
import zlib
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import Tensor, nn

from isograd import _bridge, _eager, _tree
from isograd._exchange import channel_of
from isograd._micro_batches import Buffers, Flats, Share, only_moving_data
from isograd._mode import hidden_from_dynamo, unsupported

__all__ = ["allreduce_hook", "average_gradients"]

_MicroBatch = TypeVar("_MicroBatch")

_BROADCAST_BYTES = 64 << 20
_seen_models: weakref.WeakSet[nn.Module] = weakref.WeakSet()


def allreduce_hook(group: dist.ProcessGroup | None, bucket: dist.GradBucket) -> torch.futures.Future[Tensor]:
    """A communication hook for `DistributedDataParallel`: `model.register_comm_hook(group, allreduce_hook)`.

    It adds the ranks' gradients as a tree, in f32 at least, and divides by their number. None is the default group.
    """
    group = dist.group.WORLD if group is None else group
    if isinstance(bucket, tuple):  # DDP's Python reducer passes a gradient and its parameter, and takes no result.
        bucket[0].copy_(torch.ops.isograd.average(bucket[0], group.group_name))
        return None
    return _average_bucket(bucket.buffer(), group)


@hidden_from_dynamo
def _average_bucket(gradients: Tensor, group: dist.ProcessGroup) -> torch.futures.Future[Tensor]:
    work = _start_average(gradients, group)
    ended: torch.futures.Future[Any] = torch.futures.Future(devices=[] if gradients.is_cpu else [gradients.device])
    work.add_done_callback(lambda _: ended.set_result(gradients))
    # DDP hears of an error only if a callback raises it.
    return ended.then(lambda _: work.result())


def _start_average(flat: Tensor, group: dist.ProcessGroup) -> concurrent.futures.Future[Tensor]:
    if flat.layout is not torch.strided:
        raise unsupported("allreduce_hook: unsupported sparse gradient; pass sparse=False")
    channel = channel_of(group)
    return channel.average(flat, [flat], [[range(rank, rank + 1)] for rank in range(channel.size)])


def _average(tensor: Tensor, group_name: str) -> Tensor:
    result = tensor.detach().clone(memory_format=torch.contiguous_format)
    _start_average(result.view(-1), dist.distributed_c10d._resolve_process_group(group_name)).result()
    return result


# Compiled autograd traces the Python reducer's hooks, and keeps this as one opaque call.
torch.library.define("isograd::average", "(Tensor tensor, str group_name) -> Tensor")
torch.library.impl("isograd::average", "CompositeExplicitAutograd", _average)
torch.library.register_fake("isograd::average", lambda tensor, _: tensor.new_empty(tensor.shape))


@hidden_from_dynamo
def average_gradients(
    model: nn.Module,
    loss_of: Callable[[_MicroBatch], Tensor],
    micro_batches: Sequence[_MicroBatch],
    *,
    group: dist.ProcessGroup | None = None,
) -> Tensor:
    """Sets each `.grad` to its average over the micro-batches, with the same bits on any number of processes.

    Every rank passes all of the step's micro-batches, and indexes only its share. `loss_of` gives the loss of one.
    Random numbers follow the micro-batch's index and rank 0's generator. Returns the average loss, in f64.
    """
    parameters = _trainable_parameters(model)
    share = Share(model, parameters, lambda index: loss_of(micro_batches[index]))
    ranks = _Ranks(dist.group.WORLD if group is None else group, share.device)
    key = ranks.begin(model, len(micro_batches))
    subtrees = _split(len(micro_batches), ranks.size)
    try:
        sums = share.run(subtrees[ranks.rank], key)
    except Exception:
        ranks.end(share.is_used, has_failed=True)
        raise
    is_used = ranks.end(share.is_used, has_failed=False)
    with only_moving_data():
        ranks.broadcast(Buffers(model).tensors())
        *averages, loss = share.packing.views(ranks.average(sums, subtrees))
        sums.clear()
        for parameter, average, used in zip(parameters.values(), averages, is_used, strict=True):
            parameter.grad = torch.empty_like(parameter, dtype=average.dtype).copy_(average) if used else None
        return loss.clone()


def _trainable_parameters(model: nn.Module) -> dict[str, Tensor]:
    if not isinstance(model, nn.Module):
        raise TypeError(f"average_gradients: the model must be an nn.Module, not {type(model).__name__}")
    for module in model.modules():
        if isinstance(module, nn.parallel.DistributedDataParallel):
            raise TypeError("average_gradients takes the place of DistributedDataParallel; pass the plain model")
        if isinstance(module, nn.SyncBatchNorm) and module.training:
            raise unsupported("average_gradients: unsupported SyncBatchNorm, which depends on the number of ranks")
    parameters = {name: each for name, each in model.named_parameters() if each.requires_grad}
    if not parameters:
        raise ValueError("average_gradients: the model has no parameter that requires a gradient")
    for name, parameter in parameters.items():
        if type(parameter).__torch_dispatch__ is not Tensor.__torch_dispatch__ or nn.parameter.is_lazy(parameter):
            raise unsupported(f"average_gradients: {name}: unsupported {type(parameter).__name__}")
        _eager.device_of(f"average_gradients: {name}", [parameter])
    return parameters


def _split(count: int, ranks: int) -> list[list[range]]:
    """Each rank takes a run of micro-batches, and adds only whole subtrees of it. So no split changes the order."""
    if count < ranks:
        raise ValueError(f"average_gradients: each of {ranks} processes needs a micro-batch, and there are {count}")
    bounds = [-(-rank * count // ranks) for rank in range(ranks + 1)]
    return [_tree.subtrees(range(count), range(bounds[rank], bounds[rank + 1])) for rank in range(ranks)]


class _Ranks:
    """What the ranks tell each other in one step. Without a group there is one rank."""

    def __init__(self, group: dist.ProcessGroup | None, device: torch.device) -> None:
        self._group = group
        self._device = device
        self._channel = None if group is None else channel_of(group)
        self.rank: int = self._channel.rank if self._channel else 0
        self.size: int = self._channel.size if self._channel else 1

    def begin(self, model: nn.Module, count: int) -> int:
        """Checks that the ranks agree, copies rank 0's model to the others the first time, and gives rank 0's key."""
        with only_moving_data():
            state = [*model.parameters(), *Buffers(model).tensors()]
            outline = zlib.crc32(str([(each.shape, each.dtype, each.requires_grad) for each in state]).encode())
            rows = self._gather([count, outline, model not in _seen_models, _bridge.random_key()])
            counts, outlines, are_new, keys = zip(*rows, strict=True)
            if len(set(counts)) > 1:
                raise ValueError(f"average_gradients: each rank must pass all the micro-batches, not {list(counts)}")
            if len(set(outlines)) > 1:
                raise ValueError("average_gradients: the ranks' models have different parameters or buffers")
            if any(are_new):
                self.broadcast(state)
        _seen_models.add(model)
        return keys[0]

    def end(self, is_used: list[bool], has_failed: bool) -> list[bool]:
        """Which parameters any rank has a gradient for."""
        with only_moving_data():
            failures, *uses = zip(*self._gather([has_failed, *is_used]), strict=True)
        if any(failures) and not has_failed:
            raise RuntimeError(f"average_gradients: a micro-batch failed on rank {failures.index(1)}")
        return [any(column) for column in uses]

    def broadcast(self, tensors: list[Tensor]) -> None:
        if self.size > 1 and tensors:
            dist._broadcast_coalesced(self._group, [tensor.detach() for tensor in tensors], _BROADCAST_BYTES, 0)

    def average(self, sums: list[Flats], subtrees: list[list[range]]) -> Flats:
        averages = {}
        for kind, first in sums[0].items():
            averages[kind] = result = first if first.dtype is kind[1] else torch.empty_like(first, dtype=kind[1])
            if self._channel:
                self._channel.average(result, [flats[kind] for flats in sums], subtrees).result()
            else:
                _tree.average(result, {subtrees[0][0]: first})
        return averages

    def _gather(self, numbers: list[int]) -> list[list[int]]:
        return self._channel.gather(numbers, self._device) if self._channel else [numbers]
