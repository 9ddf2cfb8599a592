"""Runs one ATen operator on isograd, as a graph of one node whose tensors and numbers are all inputs."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch

from isograd import _native, _torch
from isograd._graphs import _bridge, _errors, _keys, _routes, _spelling
from isograd._graphs._graph import Boxed, Description, Node, Notes, is_lazy
from isograd._kinds import any_floats, tensors_in
from isograd._modes._mode import Handler, source_line, unsupported
from isograd._torch import OpOverload, tree_map_only

HOST = -1
FLOATS = frozenset(dtype for dtype in _bridge.DTYPES if dtype.is_floating_point and dtype.itemsize > 1)

_PRODUCTS = frozenset({"aten._int_mm.default", "aten.mm.default", "aten.bmm.default"})
_NARROW = frozenset({torch.int8, torch.uint8, torch.int16})
_GRAPH_NAME = "eager"
_MOST_FLOATING_CALLS = 256  # For each operator. A script may pass a new number each time.
_LITERALS = frozenset({str, torch.dtype, torch.layout, torch.memory_format})
_VALUES = _LITERALS | {type(None), bool, int, float, complex, torch.device}


def prepare_call(call: Node, names: Sequence[str], device: int, only_writes: bool) -> Boxed:
    """A function of the named inputs, which the call takes as ("node", i). Its one result is the call's, or None."""
    inputs = [Node(f"input{i}", None, [], [], "", "") for i in range(len(names))]
    result = None if only_writes else ("node", len(names))
    notes = Notes(operator=call.target, labels=list(enumerate(names)))
    return _native.prepare(Description(_GRAPH_NAME, device, [*inputs, call], results=[result], picks=[0], notes=notes))


def device_of(target: str, tensors: Iterable[torch.Tensor], wanted: torch.device | None = None) -> int:
    """The index of the GPU that a call runs on, or HOST. It refuses tensors that isograd cannot hold."""
    places = {wanted} if wanted else set()
    for tensor in tensors:
        if tensor.dtype not in _bridge.DTYPES:
            raise unsupported(f"{target}: unsupported element type {tensor.dtype}")
        if tensor.layout is not torch.strided or tensor.is_nested:
            raise unsupported(f"{target}: unsupported {'nested tensor' if tensor.is_nested else tensor.layout} layout")
        if not tensor.is_cpu:
            places.add(tensor.device)
    gpus = set()
    for place in places:
        if place.type == "cuda" and not torch.version.hip:
            gpus.add(torch.cuda.current_device() if place.index is None else place.index)
        elif place.type != "cpu":
            raise unsupported(f"{target}: unsupported device {place}")
    if len(gpus) > 1:
        raise RuntimeError(f"{target}: its tensors are on GPUs {sorted(gpus)}, and must be on one")
    return gpus.pop() if gpus else HOST


def reworded(error: RuntimeError) -> RuntimeError:
    """The error without the place in a graph that the user never saw, and with their own line."""
    fault = _errors.fault_in(_GRAPH_NAME, error)
    return type(error)(f"{fault.target}: {fault.problem}\n  from File: {source_line()}") if fault else error


def in_pytorch(overload: OpOverload) -> Handler:
    """Runs PyTorch's own kernel, and reports a bad index as isograd does."""
    takes_index = any(parameter.name in ("index", "indices") for parameter in _torch.schema_of(overload).arguments)

    def run(args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        try:
            return overload(*args, **kwargs)
        except IndexError as error:
            raise _errors.BadIndexError(*error.args) from None
        except RuntimeError as error:
            if takes_index and _has_bad_index(overload, args, kwargs):
                raise _errors.BadIndexError(*error.args) from None
            raise

    return run


def _has_bad_index(overload: OpOverload, args: Sequence[Any], kwargs: dict[str, Any]) -> bool:
    """Some of PyTorch's kernels raise a plain `RuntimeError` for one, so this tries the call on isograd."""
    with contextlib.suppress(RuntimeError):
        if _torch.schema_of(overload).is_mutable:
            args, kwargs = tree_map_only(torch.Tensor, torch.clone, (args, kwargs))
        try:
            Operator(overload, varies=True).handler()(args, kwargs)
        except _errors.BadIndexError:
            return True
    return False


def _outline(values: Iterable[Any]) -> tuple[Any, ...]:
    """All of a call's arguments but their tensors' elements and strides, as a key."""
    return tuple(map(_outline_of, values))


def _outline_of(value: Any) -> Any:
    if isinstance(value, torch.Tensor) and value.layout is torch.strided and not value.is_nested:
        return value.dtype, value.device, value.shape
    if isinstance(value, list | tuple):
        return _outline(value)
    return (type(value), value) if type(value) in _VALUES else object()  # The last equals no other.


def _annotation_of(result: Any) -> str:
    """Its type and rank, with sizes that are left open."""
    if not isinstance(result, torch.Tensor) or result.dtype not in _bridge.DTYPES:
        return ""
    return f"{_bridge.DTYPES[result.dtype]}[{', '.join(f's{i}' for i in range(result.ndim))}]"


class Operator:
    """One overload, and a function for each way of calling it. Each function caches its kernels by shape."""

    def __init__(self, overload: OpOverload, varies: bool, substitute: Callable[..., Any] | None = None) -> None:
        """Unless it `varies`, calls on integers alone stay PyTorch's. `substitute` runs in isograd's place."""
        self._overload = overload
        self._target = str(overload)
        self._varies = varies
        self._substitute = substitute
        self._teaches = False
        self._functions: dict[tuple[Any, ...], tuple[Boxed, list[int]]] = {}  # With its inputs' parameters.
        # Calls without floating operands for which PyTorch has given a floating result, and that result's annotation.
        self._floating_calls: dict[tuple[Any, ...], str] = {}
        parameters = _torch.schema_of(overload).arguments
        self._names = [parameter.name for parameter in parameters]
        self._has_outs = any(parameter.is_out for parameter in parameters)
        self._in_pytorch = in_pytorch(overload)
        written = [each for each in parameters if each.alias_info and each.alias_info.is_write]
        self._written_lists = [each.name for each in written if isinstance(each.type, torch.ListType)]
        # A written tensor that is a result too must come back as the same object.
        aliases = [result.alias_info.before_set for result in _torch.schema_of(overload).returns if result.alias_info]
        self._returned = [each.name for alias in aliases for each in written if each.alias_info.before_set == alias]
        self._writes = _routes.Writes(*([*map(self._names.index, x)] for x in (self._returned, self._written_lists)))
        # The errors of a pointwise kernel are never about an index, so `in_pytorch` would change none.
        is_pointwise = torch.Tag.pointwise in overload.tags
        self._may_pass = not self._written_lists and not self._has_outs and (is_pointwise or not self._returned)
        self._takes_default_type = any(each.name == "dtype" and each.default_value is None for each in parameters)

    def handler(self) -> Handler:
        is_special = self._substitute or self._has_outs or self._written_lists or not self._names
        # PyTorch hands its linear algebra negated views as they are.
        if is_special or "linalg" in self._target or self._returned not in ([], self._names[:1]):
            return self._run_any
        return self._run_any if {"device", "generator"} & {*self._names} else self._run_common

    def open_routes(self, mode: object) -> None:
        """Call it only if the handler gets the mode's calls as they come, and gives their results as they are."""
        returned, lists = self._writes
        results = _torch.schema_of(self._overload).returns
        only_writes = len(returned) == len(results) and returned == sorted({*returned} - {*lists})
        if (only_writes or not (returned or lists or self._has_outs)) and not self._substitute:
            self._teaches = True
            _routes.open_under(mode, self._overload)

    def _run_common(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        """Looks at the first tensor only. Lowering refuses the others unless they are on the CPU too."""
        first = args[0]
        if getattr(first, "dtype", None) not in FLOATS or not first.is_cpu:
            return self._run_any(args, kwargs)
        try:
            result = self._call(args, kwargs, HOST, "", self._teaches)
        except RuntimeError as error:
            tensors = tensors_in((*args, *kwargs.values()))
            if any(not tensor.is_cpu for tensor in tensors):
                return self._run_any(args, kwargs)
            device_of(self._target, tensors)
            raise reworded(error) from None
        return first if self._returned else result

    def _call(self, args: Sequence[Any], kwargs: dict[str, Any], device: int, annotation: str, teaches: bool) -> Any:
        values = [*args, *kwargs.values()]
        key = (device, annotation, tuple(kwargs), *[value if type(value) in _LITERALS else None for value in values])
        if (known := self._functions.get(key)) is None:
            spelled = [
                _spelling.argument(value, {}) if type(value) in _LITERALS else ("node", i)
                for i, value in enumerate(values)
            ]
            keywords = list(zip(kwargs, spelled[len(args) :], strict=True))
            call = Node("result", self._target, spelled[: len(args)], keywords, annotation, "")
            names = [*self._names[: len(args)], *kwargs]
            places = [*map(self._names.index, names)] if self._teaches else []
            known = self._functions[key] = prepare_call(call, names, device, bool(self._returned)), places
        function, places = known
        if teaches:
            _routes.teach_function(self._overload, function, places, self._writes)
        return function(values)[0]

    def _run_any(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        tensors, wanted = tensors_in((*args, *kwargs.values())), kwargs.get("device")
        if any(map(is_lazy, tensors)):
            return self._run_resolved(args, kwargs)
        annotation = ""
        is_faster_here = self._target in _PRODUCTS and all(tensor.dtype in _NARROW for tensor in tensors)
        if not self._varies and not is_faster_here and not any_floats(tensors):
            # Only the result tells whether integers stay integers. PyTorch's kernel also checks the arguments.
            call = torch.get_default_dtype(), _outline(args), *kwargs, _outline(kwargs.values())
            if (known := self._floating_calls.get(call)) is None:
                with _torch.without_modes():
                    result = self._in_pytorch(args, kwargs)
                if not any_floats(tensors_in([result])):
                    if self._teaches and self._may_pass:
                        _routes.teach_passing(self._overload, self._writes)
                    return result
                if len(self._floating_calls) >= _MOST_FLOATING_CALLS:
                    self._floating_calls.clear()
                known = self._floating_calls[call] = _annotation_of(result)
                del result
            annotation = known
        if wanted.type == "meta" if wanted else any(tensor.is_meta for tensor in tensors):
            return self._overload(*args, **kwargs)
        if self._substitute:
            return self._substitute(*args, **kwargs)
        options = {name: value for name, value in kwargs.items() if name not in ("device", "pin_memory")}
        is_factory = not tensors or (
            self._target.startswith("aten.linspace") and not any(t.is_complex() for t in tensors)
        )
        has_complex = any(isinstance(arg, complex) for arg in args)
        if (
            self._varies
            and self._takes_default_type
            and is_factory
            and not has_complex
            and options.get("dtype") is None
        ):
            options["dtype"] = torch.get_default_dtype()
        device = device_of(self._target, tensors, wanted)
        teaches = self._teaches and device == HOST and not kwargs.get("pin_memory")
        result = self._run_on(device, args, options, annotation, teaches)
        if wanted and wanted.type == "cpu":
            result = result.cpu()
        return result.pin_memory() if kwargs.get("pin_memory") else self._finish(result, args, kwargs)

    def _run_on(self, device: int, args: Sequence[Any], kwargs: dict[str, Any], annotation: str, teaches: bool) -> Any:
        generator = kwargs.get("generator") or next((arg for arg in args if type(arg) is torch.Generator), None)
        if generator:
            args = [None if arg is generator else arg for arg in args]
            kwargs = {name: None if value is generator else value for name, value in kwargs.items()}
        token = _keys.source.set(generator) if generator else None
        try:
            return self._call(args, kwargs, device, annotation, teaches)
        except RuntimeError as error:
            raise reworded(error) from None
        finally:
            if token:
                _keys.source.reset(token)

    def _run_resolved(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        """A lazy view that is written to gets a plain stand-in, which is copied back."""
        plain_args, plain_kwargs = tree_map_only(torch.Tensor, _bridge.plain, (args, kwargs))
        result = self._run_any(plain_args, plain_kwargs)
        given = dict(zip(self._names, args, strict=False)) | kwargs
        plain = dict(zip(self._names, plain_args, strict=False)) | plain_kwargs
        for name in self._returned:
            if given[name] is not plain[name]:
                given[name].copy_(plain[name])
        return self._finish(result, args, kwargs)

    def _finish(self, result: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if not self._returned and not self._written_lists:
            return result
        given = dict(zip(self._names, args, strict=False)) | kwargs
        # PyTorch leaves it to the kernel to tell autograd of writes to lists.
        torch.autograd.graph.increment_version(tensors_in(given[name] for name in self._written_lists))
        returned = [given[name] for name in self._returned]
        return returned[0] if len(returned) == 1 else tuple(returned) or None
