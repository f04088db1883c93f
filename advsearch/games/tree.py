"""A game tree written out as nested lists."""

from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from advsearch.games.game import Game, illegal
from advsearch.games.tree_text import MAX_DEPTH, MAX_NODES, TOO_DEEP, TOO_MANY, read_tree


@dataclass(frozen=True)
class TreeState:
    path: tuple[int, ...]
    below: Any = field(hash=False)  # a leaf's number, or a tuple of subtrees

    def __str__(self) -> str:
        return str(_as_lists(self.below))


class Tree(Game[TreeState, int]):
    """A number is a leaf and holds MAX's payoff. A list is a node. A move is a child's index.

    MAX is always player 0, and `root` says who moves first: "max" or "min".
    """

    def __init__(self, nested: Any, root: str = "max") -> None:
        if str(root).lower() not in ("max", "min"):
            raise ValueError(f'root must be "max" or "min", not {root!r}.')
        self.root = root.lower()
        self.start = TreeState((), _as_tuples(nested))

    @classmethod
    def parse(cls, text: str, root: str = "max") -> "Tree":
        """Read a tree as people write it: "[[3, 12], [2, 4]]" or "((3 12) (2 4))"."""
        return cls(read_tree(text), root)

    @property
    def nested(self) -> Any:
        """The tree as lists."""
        return _as_lists(self.start.below)

    def to_move(self, state: TreeState) -> int:
        return (len(state.path) + (self.root == "min")) % 2

    def moves(self, state: TreeState) -> list[int]:
        return list(range(len(state.below))) if isinstance(state.below, tuple) else []

    def result(self, state: TreeState, move: int) -> TreeState:
        children = range(len(state.below) if isinstance(state.below, tuple) else 0)
        if move not in children:
            raise illegal(move, children)
        return TreeState((*state.path, int(move)), state.below[int(move)])

    def winner(self, state: TreeState) -> int | None:
        payoff = self.utility(state, 0)
        return None if payoff == 0 else 0 if payoff > 0 else 1

    def utility(self, state: TreeState, player: int) -> float:
        payoff: float = 0 if isinstance(state.below, tuple) else state.below
        return payoff if player == 0 else -payoff

    def max_player(self, state: TreeState) -> int:
        return 0

    def __repr__(self) -> str:
        return f"Tree({self.nested}" + (', root="min")' if self.root == "min" else ")")


def _as_lists(node: Any) -> Any:
    return [_as_lists(child) for child in node] if isinstance(node, tuple) else node


def _as_tuples(nested: Any) -> Any:
    """A checked, immutable copy."""
    count = 0

    def copy(node: Any, path: tuple[int, ...]) -> Any:
        nonlocal count
        count += 1
        if count > MAX_NODES or len(path) > MAX_DEPTH:
            raise ValueError(TOO_MANY if count > MAX_NODES else TOO_DEEP)
        if hasattr(node, "tolist"):  # NumPy's arrays and numbers
            node = node.tolist()
        if isinstance(node, list | tuple) and node:
            return tuple([copy(child, (*path, i)) for i, child in enumerate(node)])
        if isinstance(node, Real) and not isinstance(node, bool) and node == node:
            return node
        where = "tree" + "".join(f"[{i}]" for i in path)
        if isinstance(node, list | tuple):
            raise ValueError(f"{where} is an empty node. Give it a child, or make it a number.")
        advice = " To read a tree from text, use Tree.parse." if isinstance(node, str) else ""
        raise ValueError(f"{where} is {node!r:.60}, but a leaf must be a number.{advice}")

    return copy(nested, ())
