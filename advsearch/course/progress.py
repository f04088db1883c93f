"""A student's progress through the course."""

from dataclasses import dataclass
from pathlib import Path

from advsearch.course import answers
from advsearch.course.exercises import EXERCISES, Exercise
from advsearch.games.tree_text import number_or_none

_HEADER = ("Exercise", "Notebook", "Points", "Last check")


@dataclass
class Progress:
    rows: list[tuple[str, str, int, str]]
    message: str

    def __repr__(self) -> str:
        lines = ["{:17}{:19}{:>6}  {}".format(*row) for row in [_HEADER, *self.rows]]
        return "\n".join([*lines, self.message]).rstrip()

    def _repr_html_(self) -> str:
        from advsearch.drawing.html import styled, table
        from advsearch.drawing.shapes import safe

        return styled(f"{table(_HEADER, self.rows)}<p>{safe(self.message)}</p>")


def progress() -> Progress:
    """Each exercise with the result of its last check, from the answers.json in this folder."""
    saved, message = answers.update(Path.cwd())
    rows = [(e.id, e.notebook or "all", e.points, _status(e, saved)) for e in EXERCISES.values()]
    return Progress(rows, message)


def missing_parts(sheet: answers.Answers) -> list[str]:
    """What a saved worksheet still lacks. Every marked sheet has a cut."""
    parts = {
        "a pruned edge": sheet["pruned"],
        "a number for the value": number_or_none(sheet["value"]) is not None,
        "a leaf for the path": sheet["leaf"],
    }
    return [part for part, given in parts.items() if not given]


def _status(exercise: Exercise, saved: answers.Answers) -> str:
    if exercise.by_a_person:
        return "a person marks this"
    if exercise.id == "worksheet" and saved["worksheet_seed"]:
        return (
            "begun" if missing_parts(saved["worksheets"][saved["worksheet_seed"]]) else "✓ complete"
        )
    if result := saved["results"].get(exercise.id):
        return f"{'✓ passed' if result['passed'] else '✗ not yet'} ({result['score']:.0%})"
    return "not attempted"
