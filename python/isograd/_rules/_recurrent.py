"""`nn.LSTM`, `nn.GRU`, `nn.RNN` and their cells, by the formulas of PyTorch's eager code on the CPU.

On CUDA, PyTorch has fused cells and projects one step's input at a time. Its tracer loses the dropout between layers.
"""

import functools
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

# A chunk of steps is one graph. Longer ones take longer to compile, and gain little more.
_MOST_FUSED_STEPS = 8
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

    def run(self, x: Tensor, sizes: list[int] | None, state: _State, is_reversed: bool) -> tuple[Tensor, _State]:
        """`x` has time first, or else is packed, with `sizes` sequences at each step."""
        from_input = F.linear(x, self.input_weight, self.input_bias)
        steps = from_input.unbind() if sizes is None else from_input.split(sizes)
        weights = [each for each in self._own_weights() if each is not None]
        if sizes is None and _fusing.can_fuse([from_input, *state, *weights]):
            outputs, state = self._in_chunks(steps[::-1] if is_reversed else steps, state)
            outputs = outputs[::-1] if is_reversed else outputs
        elif is_reversed:
            outputs, state = self._backwards(steps, state)
        else:
            outputs, state = self._forwards(steps, state)
        return torch.stack(outputs) if sizes is None else torch.cat(outputs), state

    def _own_weights(self) -> tuple[Tensor | None, ...]:
        """Those of a step."""
        return self.projection, self.hidden_bias, self.hidden_weight

    def _in_chunks(self, steps: Sequence[Tensor], state: _State) -> tuple[list[Tensor], _State]:
        """Fuses a few steps at a time. Their number is a power of two, so a new length seldom costs a compile."""
        weights = [each for each in self._own_weights() if each is not None]
        has_weight = tuple(each is not None for each in self._own_weights())
        most = min(_MOST_FUSED_STEPS, _MOST_FUSED_BYTES // max(self.hidden_weight.nbytes + steps[0].nbytes, 1))
        outputs: list[Tensor] = []
        while (count := min(most, len(steps) - len(outputs))) > 1:
            count = 1 << count.bit_length() - 1
            formula, uses = _chunk(self.cell, count, len(state), has_weight)
            results = _fusing.fused(formula, [*steps[len(outputs) : len(outputs) + count], *state], weights, uses)
            outputs += results[:count]
            state = tuple(results[count - 1 :])
        rest, state = self._forwards(steps[len(outputs) :], state)
        return outputs + rest, state

    def _forwards(self, steps: Sequence[Tensor], state: _State) -> tuple[list[Tensor], _State]:
        outputs, ended = [], []
        for step in steps:
            if step.size(0) < state[0].size(0):
                ended.append(_rows(state, step.size(0), state[0].size(0)))
                state = _rows(state, 0, step.size(0))
            state = self.step(step, state)
            outputs.append(state[0])
        return outputs, _joined(state, *reversed(ended)) if ended else state

    def _backwards(self, steps: Sequence[Tensor], first: _State) -> tuple[list[Tensor], _State]:
        outputs, state = [], _rows(first, 0, steps[-1].size(0))
        for step in reversed(steps):
            if step.size(0) > state[0].size(0):
                state = _joined(state, _rows(first, state[0].size(0), step.size(0)))
            state = self.step(step, state)
            outputs.append(state[0])
        return outputs[::-1], state


@functools.cache
def _chunk(
    cell: _Cell, count: int, parts: int, has_weight: tuple[bool, ...]
) -> tuple[_fusing.Formula, tuple[int, ...]]:
    """A formula for `count` steps and its uses of these: the steps' inputs, the state's `parts`, and the weights.

    It gives each step's output, and then the rest of the last state.
    """
    weights = range(count + parts, count + parts + sum(has_weight))

    def formula(*uses: Tensor) -> Sequence[Tensor]:
        inputs, state, (hidden, *unused) = uses[:count], uses[count : count + parts], uses[count + parts :]
        outputs = []
        for from_input in inputs:
            weight, bias, projection = (unused.pop() if has else None for has in reversed(has_weight))
            own = _Direction(cell, None, weight, None, bias, projection)
            state, hidden = own.step(from_input, state, hidden), None
            outputs.append(state[0])
        return *outputs, *state[1:]

    return formula, (*range(count + parts), count, *[*weights] * count)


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
    state = own.step(F.linear(x, own.input_weight, own.input_bias), state)
    return state[0] if isinstance(given, Tensor) else state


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
