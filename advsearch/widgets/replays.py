"""`replay`: steps through a search or a played game."""

from advsearch.games.game import AnyGame
from advsearch.search.story import Labels
from advsearch.search.tracing import Trace, as_trace
from advsearch.widgets.base import Widget
from advsearch.widgets.search_replay import SearchReplay


def replay(
    trace_or_game: Trace | AnyGame, *, labels: Labels | None = None, states: bool = False
) -> Widget:
    """Step through a search. A bare game means trace(game), and the options are `draw`'s."""
    return SearchReplay(as_trace(trace_or_game)._log, labels, states)
