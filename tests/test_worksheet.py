import hashlib

import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import advsearch as adv
from advsearch.widgets.worksheet import PracticeSheet

TEXTBOOK = adv.Worksheet("((3 12 8) (2 4 6) (14 5 2))")


@given(reference.TREES, st.booleans(), st.booleans())
def test_only_the_right_answer_scores_1(nested, is_max, strict):
    sheet = adv.Worksheet(nested, root="max" if is_max else "min", strict=strict)
    right, value = set(reference.evaluated(nested, is_max, strict)), reference.value(nested, is_max)
    line = adv.minimax(sheet.tree).line
    assert sheet.grade(right, value, line).score == 1
    for leaf in reference.leaves(nested):
        assert sheet.grade(right ^ {leaf}, value, line).score < 1
        node, optimal = nested, True
        for level, move in enumerate(leaf, 1):
            node = node[move]
            optimal &= reference.value(node, is_max == (level % 2 == 0)) == value
        assert sheet.grade(path=leaf).score == 0.25 * optimal


def test_typed_answers():
    assert TEXTBOOK.grade("a b, E f;g/h\nK-l and m", " 3.0 ", "A → b → E").passed
    assert adv.Worksheet([-3, -5]).grade("B C", "−3", "A-B").passed
    assert TEXTBOOK.grade(["E", "f", "G", (1, 0), [2, 0], "L", "M"], 3, ["A", "B", "E"]).passed
    assert TEXTBOOK.grade(path="A C E").score == TEXTBOOK.grade(path="A B").score == 0
    assert not TEXTBOOK.grade("", " ").attempted
    assert "Path: not attempted" in str(TEXTBOOK.grade(value=3))
    with pytest.raises(ValueError, match="no node 'Z'.*A, B, C"):
        TEXTBOOK.grade("E z")
    with pytest.raises(ValueError, match="200 nodes"):
        adv.Worksheet(adv.TicTacToe())


def test_partial_credit_and_the_first_wrong_decision():
    too_little, too_much = TEXTBOOK.grade("E F G H I K L M", 3), TEXTBOOK.grade("E F G H K L", 3)
    assert too_little.score == too_much.score == 0.5
    assert "At C, after H, α = 3, β = 2" in str(too_little) and "I is pruned" in str(too_little)
    assert "At D, after L, α = 3, β = 5" in str(too_much) and "M is searched" in str(too_much)


def test_a_game_is_a_sheet_too():
    search = adv.trace(adv.Barranca())
    assert adv.Worksheet(adv.Barranca()).grade(search.visited, 1, search.line).passed


def test_the_five_mistakes_are_recognised():
    sheet = adv.Worksheet.random(0, 4)
    nested = sheet.tree.nested
    for mistake, leaves in {
        "other-equality-rule": reference.evaluated(nested, strict=True),
        "missed-deep-cut": reference.evaluated(nested, deep=False),
        "right-to-left": reference.evaluated(nested, backwards=True),
        "no-pruning": reference.leaves(nested),
        "max-min-swapped": reference.evaluated(nested, is_max=False),
    }.items():
        assert sheet.grade(leaves).mistakes == [mistake]
    assert TEXTBOOK.grade(value=6).mistakes == ["max-min-swapped"]
    assert TEXTBOOK.grade("E K", 5).mistakes == []


@pytest.mark.parametrize("level", [1, 2, 3, 4])
@pytest.mark.parametrize("root", ["max", "min"])
def test_random_problems_are_worth_doing(level, root):
    for seed in range(15):
        tree = adv.Worksheet.random(seed, level, root=root).tree
        leaves, is_max = reference.leaves(tree.nested), root == "max"
        assert len(leaves) <= 30 and max(map(len, leaves)) == min(level + 1, 4)
        assert (len(set(map(len, leaves))) > 1) == (level >= 3)
        searches = [reference.evaluated(tree.nested, is_max, strict) for strict in (False, True)]
        assert (searches[0] != searches[1]) == (level == 4)
        for strict in False, True:
            assert len({len(p) % 2 for p in adv.trace(tree, strict=strict).pruned}) == min(level, 2)
            shallow = reference.evaluated(tree.nested, is_max, strict, deep=False)
            assert level < 3 or shallow != searches[strict]


def test_a_seed_keeps_its_tree_for_ever():
    """Saved sheets are marked against these trees. If this fails, undo the change."""
    trees = [
        adv.Worksheet.random(s, level).tree.nested
        for s in [*range(10), "Zoë"]
        for level in (1, 2, 3, 4)
    ]
    assert hashlib.sha256(str(trees).encode()).hexdigest()[:16] == "aada7006597e7ef1"
    for same in ("ZOË  Weiß", " zoe\u0308\u00a0weiss", "ZoëWeiss"), (7, "7", 7.0, "７"):
        assert len({str(adv.Worksheet.random(seed, 3).tree) for seed in same}) == 1


@pytest.mark.parametrize(("returned", "passes"), [("≤2", True), ("3", True), ("4", False)])
def test_the_second_mode_accepts_fail_soft_and_fail_hard(returned, passes):
    widget = PracticeSheet(adv.Worksheet([[3, 5], [2, 9]]))
    rows = ["-inf inf 3", "-inf inf 3", f"3 ∞ {returned}", "-inf inf -", "-inf 3 -", "3 inf -"]
    table = {str(index): row.split() for index, row in enumerate(rows)}
    widget._receive("answer", answer={"pruned": [6], "value": "3", "leaf": 3, "table": table})
    widget._receive("check", detailed=True)
    assert ("passed" in widget._feedback["html"]) == passes
    assert passes or "C returns 2 (or 3, fail-hard)" in widget._feedback["html"]
