"""Handing in and marking. It runs students' code, and is no sandbox."""

from collections.abc import Callable
from typing import Any


def load_answer(exercise_id: str) -> tuple[Callable[..., Any], ...] | None:
    """Your functions for an exercise, in `check`'s order, from this folder's saved notebooks.

    If there are none yet, it says so and returns None.
    """
    from advsearch.course.handin import running

    return running.load_answer(exercise_id)
