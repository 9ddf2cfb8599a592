"""Compiled autograd with the same bits everywhere.

Installing this package is enough for `torch.compile(model, backend="isograd")`. `exact()` covers the rest of a script,
and `leaks()` lists what it would cover.
"""

import torch

from isograd import optim
from isograd._exact import exact
from isograd._leaks import leaks

__all__ = ["exact", "leaks", "optim"]

if torch.distributed.is_available():
    from isograd import distributed as distributed
