"""Tells a blank exercise from an attempt."""

import dis
import inspect
from typing import Any

from advsearch.arena.players import name_of
from advsearch.search.tracing import NotAttempted

_SETUP = {"RESUME", "NOP", "PUSH_NULL", "PRECALL", "COPY_FREE_VARS", "MAKE_CELL", "EXTENDED_ARG"}


def is_blank(function: Any) -> bool:
    """Is the body only a docstring, `pass`, `...` or `raise NotImplementedError`?

    It reads the bytecode, as a function made in a notebook may have no source to read.
    """
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        return False
    steps = [step for step in dis.get_instructions(code) if step.opname not in _SETUP]
    if "NotImplementedError" in str(steps[0].argrepr):
        return True
    return all(
        step.opname == "RETURN_VALUE" or ("CONST" in step.opname and step.argval in (None, ...))
        for step in steps
    )


def first_blank(*functions: Any) -> NotAttempted | None:
    return next((NotAttempted(name_of(f)) for f in functions if is_blank(f)), None)


def ready(*functions: Any) -> bool:
    """Are these functions written? If not, say so in a line."""
    if blank := first_blank(*functions):
        print(blank)
    return not blank
