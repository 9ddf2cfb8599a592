"""`nn.LSTM`, `nn.GRU`, `nn.RNN` and their cells, by the formulas of PyTorch's eager code on the CPU.

On CUDA, PyTorch has fused cells and projects one step's input at a time. Its tracer loses the dropout between layers.
"""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from isograd._rules import _fusing
from isograd._torch import OpOverload

aten = torch.ops.aten

# The hidden state, and after it an LSTM's cell state.
_State = tuple[Tensor, ...]
# Takes the projections of the input and of the hidden state, and gives the next state.
_Cell = Callable[[Tensor, Tensor, _State], _State]

# A chunk of steps is one graph. On a Zen 5 it costs 30 µs to call, and 3 ms a step to record and compile.
_MOST_FUSED_STEPS = 32
# Its backward gives the weights' gradient for each step, and all of these are in memory at once.
_MOST_FUSED_BYTES = 8 << 20


def _add(x: Tensor, y: Tensor) -> Tensor:
    """PyTorch adds in place, so under autocast the sum has the type of `x`."""
    return (x + y).to(x.dtype)


def _lstm_cell(from_input: Tensor, from_hidden: Tensor, state: _State) -> _State:
    gates = _add(from_hidden, from_input).unsafe_chunk(4, 1)
    enter, keep, candidate, show = gates[0].sigmoid(), gates[1].sigmoid(), gates[2].tanh(), gates[3].sigmoid()
    memory = _add(keep * state[1], enter * candidate)
    return show * memory.tanh(), memory


def _gru_cell(from_input: Tensor, from_hidden: Tensor, state: _State) -> _State:
    inputs, hiddens = from_input.unsafe_chunk(3, 1), from_hidden.unsafe_chunk(3, 1)
    reset, keep = _add(hiddens[0], inputs[0]).sigmoid(), _add(hiddens[1], inputs[1]).sigmoid()
    candidate = (inputs[2] + hiddens[2] * reset).tanh()
    return (_add((state[0] - candidate) * keep, candidate),)


def _plain_cell(activation: Callable[[Tensor], Tensor]) -> _Cell:
    return lambda from_input, from_hidden, _: (activation(_add(from_hidden, from_input)),)


class _Direction(NamedTuple):
    """One direction of one layer."""

    cell: _Cell
    input_weight: Tensor
    hidden_weight: Tensor
    input_bias: Tensor | None = None
    hidden_bias: Tensor | None = None
    projection: Tensor | None = None

    def step(self, from_input: Tensor, state: _State, hidden: Tensor | None = None) -> _State:
        """`hidden` stands for `state[0]` in the product."""
        from_hidden = F.linear(state[0] if hidden is None else hidden, self.hidden_weight, self.hidden_bias)
        hidden, *rest = self.cell(from_input, from_hidden, state)
        return hidden if self.projection is None else hidden @ self.projection.t(), *rest

    def project_and_step(self, x: Tensor, state: _State) -> _State:
        return self.step(F.linear(x, self.input_weight, self.input_bias), state)

    def run(self, x: Tensor, sizes: list[int] | None, state: _State, is_reversed: bool) -> tuple[Tensor, _State]:
        """`x` has time first, or else is packed, with `sizes` sequences at each step."""
        from_input = F.linear(x, self.input_weight, self.input_bias)
        pieces = self._pieces(from_input, sizes, state)
        outputs, state = self._backwards(pieces, state) if is_reversed else self._forwards(pieces, state)
        if sizes is None and pieces[0].dim() == 2:
            return torch.stack(outputs), state
        # No view comes between a state and the `cat`, so that the state's gradient always starts with its output's.
        rows = torch.cat([each.flatten(0, -2) for each in outputs])
        return aten._unsafe_view.default(rows, [*x.shape[:2], rows.size(1)]) if sizes is None else rows, state

    def _own_weights(self) -> tuple[Tensor | None, ...]:
        """Those of a step."""
        return self.projection, self.hidden_bias, self.hidden_weight

    def _pieces(self, from_input: Tensor, sizes: list[int] | None, state: _State) -> Sequence[Tensor]:
        """Matrices for single steps, or else chunks to fuse: a few steps of one size, with time first."""
        step_bytes = state[0].size(0) * from_input.size(-1) * from_input.itemsize
        most = min(_MOST_FUSED_STEPS, _MOST_FUSED_BYTES // max(self.hidden_weight.nbytes + step_bytes, 1))
        is_sorted = sizes is None or sizes == sorted(sizes, reverse=True)
        if most < 2 or not is_sorted or not _fusing.can_fuse([from_input, *state, *_present(self._own_weights())]):
            return from_input.unbind() if sizes is None else from_input.split(sizes)
        if sizes is None:
            return from_input.split_with_sizes(_powers_of_two(from_input.size(0), most))
        runs = itertools.groupby(sizes)
        shapes = [(count, rows) for rows, run in runs for count in _powers_of_two(len([*run]), most)]
        parts = from_input.split_with_sizes([count * rows for count, rows in shapes])
        return [part.unflatten(0, shape) for part, shape in zip(parts, shapes, strict=True)]

    def _advance(self, piece: Tensor, state: _State, is_reversed: bool) -> tuple[Sequence[Tensor], _State]:
        """Gives the outputs too: a stack of those of a chunk's earlier steps, if any, and then the last step's."""
        if piece.dim() == 2:
            state = self.step(piece, state)
            return state[:1], state
        weights = self._own_weights()
        formula, uses = _chunk(self.cell, piece.size(0), len(state), _presence(weights), is_reversed)
        results = _fusing.fused(formula, [piece, *state], _present(weights), uses)
        return results[: len(results) - len(state) + 1], tuple(results[-len(state) :])

    def _forwards(self, pieces: Sequence[Tensor], state: _State) -> tuple[list[Tensor], _State]:
        outputs: list[Tensor] = []
        ended = []
        for piece in pieces:
            if piece.size(-2) < state[0].size(0):
                ended.append(_rows(state, piece.size(-2), state[0].size(0)))
                state = _rows(state, 0, piece.size(-2))
            own, state = self._advance(piece, state, is_reversed=False)
            outputs += own
        return outputs, _joined(state, *reversed(ended)) if ended else state

    def _backwards(self, pieces: Sequence[Tensor], first: _State) -> tuple[list[Tensor], _State]:
        outputs: list[Tensor] = []
        state = _rows(first, 0, pieces[-1].size(-2))
        for piece in reversed(pieces):
            if piece.size(-2) > state[0].size(0):
                state = _joined(state, _rows(first, state[0].size(0), piece.size(-2)))
            own, state = self._advance(piece, state, is_reversed=True)
            outputs += own
        return outputs[::-1], state


def _present(weights: Sequence[Tensor | None]) -> list[Tensor]:
    return [each for each in weights if each is not None]


def _presence(weights: Sequence[Tensor | None]) -> tuple[bool, ...]:
    return tuple([each is not None for each in weights])


def _powers_of_two(total: int, most: int) -> list[int]:
    """Lengths of chunks that add up to `total`. There are few such lengths, so a new total seldom costs a compile."""
    longest = 1 << most.bit_length() - 1
    return [longest] * (total // longest) + [1 << bit for bit in range(most.bit_length() - 1) if total >> bit & 1]


@functools.cache
def _chunk(
    cell: _Cell, count: int, parts: int, has_weight: tuple[bool, ...], is_reversed: bool
) -> tuple[_fusing.Formula, tuple[int, ...]]:
    """A formula for `count` steps and its uses of these: their stacked inputs, the state's `parts`, and the weights.

    It gives the outputs of all steps but the last as one stack, if there are any, and then the last state.
    """
    weights = range(1 + parts, 1 + parts + sum(has_weight))
    order = slice(None, None, -1 if is_reversed else 1)

    def formula(inputs: Tensor, *uses: Tensor) -> Sequence[Tensor]:
        state, (hidden, *unused) = uses[:parts], uses[parts:]
        outputs = []
        # Where a step has no gradient, the backward of `unbind` would name the number of rows.
        for from_input in inputs.unsafe_split(1)[order]:
            weight, bias, projection = (unused.pop() if has else None for has in reversed(has_weight))
            own = _Direction(cell, None, weight, None, bias, projection)
            state, hidden = own.step(from_input.squeeze(0), state, hidden), None
            outputs.append(state[0])
        return (torch.stack(outputs[:-1][order]), *state) if count > 1 else state

    return formula, (*range(1 + parts), 1, *[*weights] * count)


@functools.cache
def _single(cell: _Cell, parts: int) -> _fusing.Formula:
    """A formula for one call of a cell. It takes the state's `parts`, the input, and the weights."""

    def formula(*given: Tensor) -> Sequence[Tensor]:
        own = _Direction(cell, *given[parts + 1 :])
        return own.project_and_step(given[parts], given[:parts])

    return formula


def _rows(state: _State, start: int, end: int) -> _State:
    return tuple(each[start:end] for each in state)


def _joined(*states: _State) -> _State:
    return tuple(torch.cat(parts) for parts in zip(*states, strict=True))


def _as_state(given: Tensor | Sequence[Tensor]) -> _State:
    return (given,) if isinstance(given, Tensor) else tuple(given)


def _layers(
    cell: _Cell,
    x: Tensor,
    sizes: list[int] | None,
    first: _State,
    weights: Sequence[Tensor],
    has_biases: bool,
    layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
) -> Any:
    directions = 1 + bidirectional
    count = layers * directions
    batch = x.size(1) if sizes is None else sizes[0]
    if not x.size(0) or len(weights) % count or any(each.shape[:2] != (count, batch) for each in first):
        return NotImplemented
    states, width, last = list(zip(*(each.unbind() for each in first), strict=True)), len(weights) // count, []
    for layer in range(layers):
        if layer and dropout and train:
            x = torch.dropout(x, dropout, train=True)
        outputs = []
        for place in range(layer * directions, (layer + 1) * directions):
            own: list[Any] = [*weights[place * width : (place + 1) * width]]
            own[2:2] = [] if has_biases else [None, None]
            output, state = _Direction(cell, *own).run(x, sizes, states[place], place % directions == 1)
            outputs.append(output)
            last.append(state)
        x = torch.cat(outputs, -1) if bidirectional else outputs[0]
    return x, *(torch.stack(parts) for parts in zip(*last, strict=True))


def _padded(cell: _Cell, x: Tensor, first: Any, *options: Any) -> Any:
    *others, batch_first = options
    results = _layers(cell, x.transpose(0, 1) if batch_first else x, None, _as_state(first), *others)
    return (results[0].transpose(0, 1), *results[1:]) if batch_first and results is not NotImplemented else results


def _packed(cell: _Cell, x: Tensor, sizes: Tensor, first: Any, *options: Any) -> Any:
    return _layers(cell, x, sizes.tolist(), _as_state(first), *options)


def _one_step(cell: _Cell, x: Tensor, given: Any, *weights: Any) -> Any:
    state, own = _as_state(given), _Direction(cell, *weights)
    if x.dim() != 2 or any(each.shape != (x.size(0), own.hidden_weight.size(1)) for each in state):
        return NotImplemented
    tensors = [*state, x, *_present(weights)]
    # Compiled autograd would add up the gradients of fused cells in another order than those of their operators.
    if not torch.is_grad_enabled() and _suits_single(own, x, tensors) and _fusing.can_fuse(tensors):
        uses = tuple(range(len(tensors)))
        state = tuple(_fusing.fused(_single(cell, len(state)), [*state, x], _present(weights), uses))
    else:
        state = own.project_and_step(x, state)
    return state[0] if isinstance(given, Tensor) else state


def _suits_single(own: _Direction, x: Tensor, tensors: Sequence[Tensor]) -> bool:
    """Other calls are rare or wrong, and the separate operators say what is wrong with them."""
    gates, biases = own.hidden_weight.shape[:1], _present([own.input_bias, own.hidden_bias])
    has_shapes = own.input_weight.shape == (*gates, x.size(1)) and [each.shape for each in biases] in ([], [gates] * 2)
    return has_shapes and len({each.dtype for each in tensors}) == 1


def _formulas(name: str, cell: _Cell) -> dict[OpOverload, Callable[..., Any]]:
    return {
        getattr(aten, name).input: functools.partial(_padded, cell),
        getattr(aten, name).data: functools.partial(_packed, cell),
        getattr(aten, f"{name}_cell").default: functools.partial(_one_step, cell),
    }


# Each gives NotImplemented for a call that PyTorch refuses.
FORMULAS = {
    **_formulas("lstm", _lstm_cell),
    **_formulas("gru", _gru_cell),
    **_formulas("rnn_tanh", _plain_cell(torch.tanh)),
    **_formulas("rnn_relu", _plain_cell(torch.relu)),
}
