"""A board's logic, through the messages that the browser sends."""

import time

import pytest
from student_answers import answer
from test_games import GAMES

import advsearch as adv
from advsearch.course import c4_random_player
from advsearch.drawing.sowing import sowing
from advsearch.widgets import board as board_module


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(board_module, "_PAUSE_SECONDS", 0)
    monkeypatch.setattr(board_module, "_FRAME_SECONDS", 0)


def settle(board):
    for _ in range(3000):
        with board._mutex:
            if not board._view["busy"]:
                return board
        time.sleep(0.01)
    raise AssertionError("The board is still thinking.")


def click(board, move):
    board._receive("move", move=str(move), turn=board._view["turn"])
    return settle(board)


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_every_legal_move_can_be_clicked(game):
    board, record = (
        adv.board(game, adv.human, adv.human),
        adv.play(game, *[adv.random_player(3)] * 2),
    )
    for move, state in zip(record.moves, record.states, strict=False):
        for legal in map(str, game.moves(state)):
            assert f'data-move="{legal}"' in board._view["svg"] or legal in dict(
                board._view["buttons"]
            )
        click(board, move)
    assert board.record == record and not board._error
    assert len(adv.replay(record)._view["frames"]) == len(record.states)


def test_undo_redo_swap_and_depth():
    board = click(adv.board(adv.Connect4(), second=adv.alphabeta_player(1)), 4)
    for action, moves in ("undo", []), ("redo", [4, 1]), ("swap", [4, 1, 1]), ("new", [1]):
        board._receive(action)
        assert settle(board).record.moves == moves
    board._receive("depth", player=0, depth="3")
    assert board._view["sides"][0]["depth"] == 3


def test_a_stale_or_illegal_click_moves_nothing():
    board = click(adv.board(adv.Mancala(), adv.human, adv.human), 2)
    board._receive("move", move="7", turn=0)
    assert "opponent's" in click(board, 3)._error and board.record.moves == [2]


def test_undo_ends_an_endless_player():
    def endless(game, state):
        while True:
            game.moves(state)

    board = adv.board(adv.Connect4(), adv.human, endless)
    board._receive("move", move="4", turn=0)
    thought = board._thought
    while not thought._working:
        time.sleep(0.01)
    board._receive("undo")
    thought.join(30)
    assert not thought.is_alive() and board.record.moves == []


def test_an_illegal_reply_is_shown_and_the_game_goes_on():
    board = click(adv.play_c4(adv.human, lambda board, symbol: print("hm") or 0), 4)
    assert "0 is not a legal move" in board._view["problem"] and board._view["printed"] == "hm\n"
    assert click(board, 3).record.moves == [4, 3] and not board._view["problem"]


def test_two_computers_pause_and_step():
    board = adv.board(adv.TicTacToe(), adv.lazy_player, adv.lazy_player)
    board._receive("pause")
    before = len(settle(board).record.moves)
    board._receive("step")
    assert len(settle(board).record.moves) == before + 1
    board._receive("pause")
    assert settle(board).record.winner == 0


def test_thinking_gives_exact_values_and_a_tree():
    board = adv.board(adv.Barranca())
    board._receive("thinking", show=True)
    assert settle(board)._analysis.values == {1: "−1", 2: "1", 3: "0", 4: "0"}
    assert "claim 2, worth 1" in board._view["svg"]
    board._receive("tree")
    assert "14 of 24 leaves" in settle(board)._tree


def test_exercise_boards_play_through_the_students_code():
    minimax = answer("loop")[1]
    assert settle(adv.play_nim([5], minimax)).record.moves == [(0, 2)]
    assert settle(adv.play_welter([3, 1], minimax, *answer("lists")[1:])).record.moves == [(3, 0)]
    with pytest.warns(UserWarning, match="smaller coins"):
        assert not adv.play_welter([9, 6, 3], minimax, *answer("welter")[1:])._view["busy"]
    assert adv.Connect4().is_terminal(adv.play_c4(c4_random_player, c4_random_player).states[-1])


def test_sowing_shows_each_stone_and_the_capture():
    game = adv.Mancala(3)
    frames, said = sowing(game, game.position([2, 1, 0, 0, 5, 1, 1, 0], 0), 0)
    assert len({frame.description for frame in frames}) == 2
    assert "empty hole 2: a capture of 6, with hole 4" in said
