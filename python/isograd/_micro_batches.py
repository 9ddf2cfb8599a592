"""One process's share of a step: its micro-batches, each run as if it were alone, and the sums of their gradients."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor, nn

from isograd import _tree
from isograd._mode import unsupported

Kind = tuple[torch.device, torch.dtype]
Flats = dict[Kind, Tensor]


@contextlib.contextmanager
def only_moving_data() -> Iterator[None]:
    """What PyTorch runs here needs no autograd, and is none of the business of `exact()` and `leaks()`."""
    with torch.no_grad(), torch._C._DisableTorchDispatch():
        yield


class Packing:
    """Lays tensors end to end, in one flat tensor for each device and type."""

    def __init__(self, kinds: Sequence[Kind], shapes: Sequence[torch.Size]) -> None:
        self.lengths: dict[Kind, int] = defaultdict(int)
        self._places = []
        for kind, shape in zip(kinds, shapes, strict=True):
            self._places.append((kind, self.lengths[kind], shape))
            self.lengths[kind] += shape.numel()

    def new_sums(self) -> Flats:
        return {
            (device, dtype): torch.empty(length, dtype=_tree.sum_type(dtype), device=device)
            for (device, dtype), length in self.lengths.items()
        }

    def views(self, flats: Flats) -> list[Tensor]:
        return [flats[kind][start : start + shape.numel()].view(shape) for kind, start, shape in self._places]


class Buffers:
    """The buffers of a model's state dict, and their values at one time. The others are caches."""

    def __init__(self, model: nn.Module) -> None:
        self._saved = [
            (module, name, buffer, buffer.detach().clone())
            for module in model.modules()
            for name, buffer in module._buffers.items()
            if name not in module._non_persistent_buffers_set and buffer is not None and _can_be_written(buffer)
        ]

    def tensors(self) -> list[Tensor]:
        return [buffer for _, _, buffer, _ in self._saved]

    def restore(self) -> None:
        for module, name, buffer, value in self._saved:
            now = module._buffers[name]
            if now is None or (now.shape, now.dtype) != (value.shape, value.dtype):
                raise unsupported(
                    f"average_gradients: unsupported: the buffer {type(module).__name__}.{name} changes its shape or "
                    "type; if it is a cache, register it with persistent=False"
                )
            module._buffers[name] = buffer.copy_(value)


def _can_be_written(tensor: Tensor) -> bool:
    return tensor.layout is torch.strided and torch._debug_has_internal_overlap(tensor) != 1


class Share:
    """Runs micro-batches in order. The last of the packed tensors is the loss."""

    def __init__(self, model: nn.Module, parameters: dict[str, Tensor], loss_of: Callable[[int], Tensor]) -> None:
        self._model = model
        self._parameters = parameters
        self._loss_of = loss_of
        tensors = parameters.values()
        kinds = [(each.device, getattr(each, "grad_dtype", None) or each.dtype) for each in tensors]
        self.device = kinds[0][0]
        self.packing = Packing(
            [*kinds, (self.device, torch.float64)], [*(each.shape for each in tensors), torch.Size()]
        )
        self.is_used = [False] * len(parameters)
        gpus = {device.index for device, _ in kinds if device.type == "cuda"}
        self._generators = [torch.default_generator, *(torch.cuda.default_generators[gpu] for gpu in gpus)]
        self._spare: list[Flats] = []  # Fresh pages cost more than the sums do.

    def run(self, subtrees: Sequence[range], key: int) -> list[Flats]:
        """The sum of each subtree. It leaves the buffers as its first micro-batch did."""
        states = [generator.get_state() for generator in self._generators]
        with only_moving_data():
            before = Buffers(self._model)
        after_first: list[Buffers] = []

        def total(leaves: range) -> Flats:
            if len(leaves) > 1:
                return self._add(*map(total, _tree.halves(leaves)))
            flats = self._run_one(leaves.start, key)
            with only_moving_data():
                if not after_first:
                    after_first.append(Buffers(self._model))
                before.restore()
            return flats

        try:
            sums = [total(subtree) for subtree in subtrees]
        finally:
            self._spare.clear()
            for generator, state in zip(self._generators, states, strict=True):
                generator.set_state(state)
        with only_moving_data():
            after_first[0].restore()
        return sums

    def _add(self, left: Flats, right: Flats) -> Flats:
        for kind, flat in left.items():
            _tree.add(flat, right[kind])
        self._spare.append(right)
        return left

    def _run_one(self, index: int, key: int) -> Flats:
        for generator in self._generators:
            generator.manual_seed((key + index) % 2**64)
        for parameter in self._parameters.values():
            parameter.grad = None
        loss = self._loss_of(index)
        if not isinstance(loss, Tensor) or loss.numel() != 1:
            found = f"a tensor of shape {list(loss.shape)}" if isinstance(loss, Tensor) else type(loss).__name__
            raise TypeError(f"average_gradients: the loss must be a tensor of one element, not {found}")
        loss.backward()
        with only_moving_data():
            flats = self._spare.pop() if self._spare else self.packing.new_sums()
            *slots, loss_slot = self.packing.views(flats)
            loss_slot.copy_(loss.reshape(()))
            self._take_gradients(slots)
        return flats

    def _take_gradients(self, slots: Sequence[Tensor]) -> None:
        for i, (name, parameter) in enumerate(self._parameters.items()):
            gradient, parameter.grad = parameter.grad, None
            if gradient is None:
                slots[i].fill_(-0.0)  # Adding +0 would turn a sum of -0 into +0.
            elif gradient.layout is torch.strided:
                slots[i].copy_(gradient)
                self.is_used[i] = True
            else:
                raise unsupported(f"average_gradients: unsupported sparse gradient of {name}; pass sparse=False")
