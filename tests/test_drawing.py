import sys
from itertools import pairwise
from xml.etree import ElementTree

import pygraphviz
import pytest
import reference
from hypothesis import given, settings
from pypdf import PdfReader

import advsearch as adv
from advsearch.heuristics import connect4

NASTY = '<script>alert("$x$")</script> &amp; \\N \\'


def nodes(svg):
    return [e for e in ElementTree.fromstring(svg).iter() if "node" in e.get("class", "").split()]


def having(svg, name):
    return [node for node in nodes(svg) if name in node.get("class").split()]


def words(element):
    return "".join(element.itertext())


def test_barranca():
    svg = adv.draw(adv.Barranca(), labels={(1, 3): "C"}).svg
    assert [len(having(svg, name)) for name in ("node", "visited", "pruned", "best")] == [
        65,
        41,
        24,
        5,
    ]
    assert "≥0C" in map(words, nodes(svg))
    assert "α ≥ β: 14 of 24 leaves evaluated" in svg and svg.count('class="snip"') == 6 + 1


@settings(max_examples=40)
@given(reference.TREES)
def test_each_bound_is_true_and_no_nodes_overlap(nested):
    drawing, rows = adv.draw(adv.Tree(nested)), {}
    for spot, node in zip(drawing._spots, nodes(drawing.svg), strict=True):
        x, y = map(float, node.get("transform").split(")")[0].removeprefix("translate(").split())
        rows.setdefault(y, []).append(x)
        if not spot.pruned:
            true = adv.minimax(adv.Tree(nested), spot.state).value
            shown = float(words(node).lstrip("≤≥").replace("−", "-").replace("∞", "inf"))
            assert {"≤": true <= shown, "≥": true >= shown}.get(words(node)[0], true == shown)
    assert all(right - left >= 28 for row in rows.values() for left, right in pairwise(row))


def test_labels_stay_text(tmp_path):
    drawing = adv.draw(adv.Tree([1, 2]), labels={(0,): NASTY, (1,): "\x00"})
    assert "1" + NASTY in map(words, nodes(drawing.svg))
    redrawn = pygraphviz.AGraph(string=drawing.dot).draw(format="svg", prog="dot")
    assert NASTY in ElementTree.fromstring(redrawn).itertext()
    drawing.save(tmp_path / "tree.pdf")
    assert NASTY in PdfReader(tmp_path / "tree.pdf").pages[0].extract_text()


def test_a_large_tree_folds_and_counts_what_it_hides(capfd):
    search = adv.trace(adv.Connect4(), depth=6, evaluate=connect4.win_loss)
    svg = adv.draw(search).svg
    stubs = [
        int(words(e).replace(",", ""))
        for e in ElementTree.fromstring(svg).iter()
        if e.get("class") == "stub"
    ]
    assert len(nodes(svg)) == 400 and "folded" in svg
    assert len(having(svg, "visited")) + sum(stubs) == search.nodes
    assert len(nodes(adv.draw(adv.Tree(list(range(1999)))).svg)) == 2000
    assert capfd.readouterr().err == ""
    assert adv.replay(search)._view["steps"][-1]["sentence"].startswith("Done")


@pytest.mark.parametrize(
    "game",
    [
        adv.Nim([1, 2]),
        adv.Welter([3, 1]),
        adv.Barranca(),
        adv.TicTacToe(),
        adv.Connect4(),
        adv.Mancala(),
    ],
    ids=repr,
)
def test_states_draw_alone_and_in_trees(game, tmp_path):
    bundle = game.start._repr_mimebundle_()
    assert ElementTree.fromstring(bundle["image/svg+xml"]).get("aria-label") == " ".join(
        str(game.start).split("\n")
    )
    drawing = adv.draw(adv.trace(game, depth=1), states=True)
    assert drawing.svg.count('class="state"') == 1 + len(game.moves(game.start))
    drawing.save(tmp_path / "tree.PNG")
    assert (tmp_path / "tree.PNG").read_bytes().startswith(b"\x89PNG")


def test_a_deep_cut_names_the_ancestor():
    search = adv.trace(adv.Tree([5, [[[3, 9], 7], 8]]))
    assert "MAX already has 5 at Top" in search.text({(): "Top"})
    whys = [node["why"] for node in adv.replay(search)._view["nodes"] if node["pruned"]]
    assert len(whys) == 1 and "cut at node 1→0→0" in whys[0] and "at the root" in whys[0]


def test_without_graphviz_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(RuntimeError, match="apt install"):
        adv.draw(adv.Tree([1]))


def test_results_show_names_as_text_and_features_as_rings():
    players = {NASTY: adv.lazy_player, "b": adv.random_player(1), "<i>": lambda *_: "<b>"}
    html = adv.tournament(adv.TicTacToe(), players, games=2, progress=False)._repr_mimebundle_()[
        "text/html"
    ]
    assert "&lt;script&gt;" in html and not any(tag in html for tag in ("<script", "<i>", "<b>"))
    board = adv.Connect4().after("41414")
    assert adv.highlight(board, connect4.open_columns(board, 0, 3)).svg.count('class="ring"') == 3
    with pytest.raises(ValueError, match="cells"):
        adv.highlight(board, [(0, 0)])
