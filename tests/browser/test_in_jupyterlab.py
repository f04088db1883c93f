"""The widgets in real JupyterLab, under Chromium. The tests share one server."""

import json
import os
import re
import subprocess
import sys
import urllib.error
import urllib.request

import pytest
import reference
from jupyterlab_driver import find_chromium, running_lab
from playwright.sync_api import expect

import advsearch as adv

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    if not find_chromium():
        reason = "Chromium is not installed. Put it on PATH, or set CHROMIUM to its path."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with running_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


def part(widget, name):
    return widget.locator(f"[data-part={name}]").first


def press(widget, action):
    widget.locator(f"[data-action={action}]").first.click()


def click_edge(page, widget, index):
    """An upright line has no width, so it is clicked by its coordinates."""
    widget.scroll_into_view_if_needed()
    box = widget.locator(f".edge[data-index='{index}'] .stem").first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_the_server_wants_its_token_and_opens_on_the_start(lab):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403"):
        direct.open(f"{lab.url}/api/contents")
    lab.page.goto(f"{lab.url}/?token={lab.token}")
    expect(lab.page.locator("h1", has_text="Start here")).to_be_visible()


def test_the_barranca_replay_goes_to_the_cut_under_c_and_back(lab):
    lab.open("03_alpha_beta.ipynb")
    lab.run_all()
    replay = lab.page.locator(".adv-replay").first
    pruned = replay.locator(".node[data-now=pruned]")
    press(replay, "cut")
    expect(part(replay, "sentence")).to_contain_text(
        "Cut at C: MAX can get at least 0 here, but MIN already has −1 at A"
    )
    expect(replay.locator(".adv-now")).to_contain_text("prune")
    expect(part(replay, "path").locator("tr").last).to_have_text("CMAX0−10")
    expect(pruned).to_have_count(2)
    pruned.first.click()
    expect(part(replay, "why")).to_contain_text("because of the cut at C")
    lab.page.keyboard.press("ArrowLeft")
    expect(part(replay, "sentence")).to_contain_text("Back at C")
    expect(pruned).to_have_count(0)
    part(replay, "slider").fill("0")
    expect(part(replay, "sentence")).to_contain_text("Enter the root")
    press(replay, "play")
    expect(part(replay, "count")).to_contain_text("Step 2 ")


def test_a_written_tree_is_edited_and_a_wide_one_zoomed(lab):
    lab.run("adv.replay(adv.Tree([[3, 12], [2, 4], [14, 2]]))", "adv.draw(adv.Barranca())")
    replay = lab.page.locator(".adv-replay")
    replay.locator(".node").nth(3).click()
    press(replay, "reverse")
    expect(replay.locator(".node[data-now=pruned]")).to_have_count(2)
    replay.locator(".node").nth(6).click()
    for typed, where, text in ("x", "error", "not a number"), ("7", "sentence", "worth 4"):
        part(replay, "value").fill(typed)
        lab.page.keyboard.press("Enter")
        expect(part(replay, where)).to_contain_text(text)
    pane = lab.page.locator(".adv-zoom .adv-pane")
    assert pane.evaluate("e => e.scrollWidth <= e.clientWidth")
    lab.page.get_by_label("Zoom in").click()
    before = pane.evaluate("e => e.scrollLeft")
    pane.drag_to(pane, source_position={"x": 400, "y": 50}, target_position={"x": 300, "y": 50})
    assert pane.evaluate("e => e.scrollLeft") > before > 0


def test_a_sheet_is_filled_in_wrongly_and_corrected(lab):
    lab.run("adv.Worksheet([[3, 12, 8], [2, 4, 6], [14, 5, 2]])")
    sheet = lab.page.locator(".adv-sheet")
    click_edge(lab.page, sheet, 9)
    part(sheet, "value").fill("3")
    sheet.locator(".node").nth(4).click()
    press(sheet, "check")
    expect(part(sheet, "feedback")).to_contain_text("At C, after H, α = 3, β = 2")
    expect(sheet.locator(".adv-wrong")).to_contain_text("I")
    press(sheet, "hint")
    expect(part(sheet, "feedback")).to_contain_text("What does the rule say about I?")
    sheet.get_by_label("Prune the edge from C to I").focus()
    lab.page.keyboard.press("Space")
    press(sheet, "check")
    expect(part(sheet, "feedback")).to_contain_text("passed")
    press(sheet, "solution")
    press(sheet, "first")
    press(sheet, "cut")
    expect(part(sheet, "sentence")).to_contain_text("Cut at C")
    press(sheet, "reset")
    expect(sheet.locator(".node.pruned")).to_have_count(0)
    part(sheet, "level").select_option("3")
    press(sheet, "new")
    expect(sheet.locator(".node").nth(20)).to_be_visible()


def test_the_marked_sheet_survives_a_restart_and_a_change_of_name(lab):
    def sign_in(name):
        part(sheet, "name").fill(name)
        lab.page.keyboard.press("Enter")

    lab.run("adv.marked_worksheet()")
    sheet, problem = lab.page.locator(".adv-sheet"), adv.Worksheet.random("Zoë Lee", 3)
    paths, search = list(problem.names.values()), adv.trace(problem.tree)
    sign_in("Zoë Lee")
    expect(part(sheet, "feedback")).to_contain_text("Not complete")
    expect(sheet.locator("[data-action=hint]")).to_be_hidden()
    for path in search.pruned:
        click_edge(lab.page, sheet, paths.index(path))
    part(sheet, "value").fill(str(search.value))
    sheet.locator(".node").nth(paths.index(search.line)).click()
    expect(part(sheet, "feedback")).to_contain_text("✓ Complete")
    lab.restart_kernel()
    lab.run_all()
    expect(part(sheet, "value")).to_have_value(str(search.value))
    sign_in("someone else")
    expect(part(sheet, "value")).to_have_value("")
    sign_in("ZOË  lee")
    expect(sheet.locator(".edge[aria-checked=true]")).to_have_count(len(search.pruned))
    saved = json.loads((lab.folder / "answers.json").read_text(encoding="utf-8"))["worksheets"][
        "zoëlee"
    ]
    assert (
        reference.value(saved["tree"]) == int(saved["value"])
        and tuple(saved["leaf"]) == search.line
    )


@pytest.mark.parametrize("game", ["Connect4()", "Mancala(4, 3, extra_turn=True)"])
def test_a_whole_game_against_the_computer(lab, game):
    lab.run(f"adv.board(adv.{game})", f"adv.board(adv.{game})")
    board, other = lab.page.locator(".adv-board").first, lab.page.locator(".adv-board").last
    while True:
        expect(part(board, "status")).to_contain_text(re.compile("your turn|wins|draw"))
        if "your turn" not in part(board, "status").inner_text():
            break
        played = board.get_attribute("data-played")
        board.locator("[data-move][aria-disabled=false]").first.click()
        expect(board).not_to_have_attribute("data-played", played)
    moves = json.loads(f"[{part(board, 'moves').inner_text().removeprefix('Moves:')}]")
    rules = eval(f"adv.{game}")
    assert rules.winner(rules.after(moves)) == 1
    expect(other).to_have_attribute("data-played", "0")


def test_undo_while_it_thinks_and_a_player_that_raises(lab):
    lab.run(
        "adv.board(adv.Connect4(), adv.human, adv.minimax_player(12))",
        "def clumsy(game, state):\n    return 1 / 0\nadv.board(adv.TicTacToe(), adv.human, clumsy)",
        "adv.board(adv.Connect4(), adv.human, adv.human)",
    )
    slow, clumsy, friends = (lab.page.locator(".adv-board").nth(i) for i in range(3))
    slow.locator("[data-move='4']").click()
    expect(part(slow, "status")).to_contain_text("thinking")
    slow.locator("[data-move='5']").click()
    expect(part(slow, "error")).to_contain_text("computer's turn")
    press(slow, "undo")
    expect(part(slow, "status")).to_contain_text("your turn")
    expect(slow.locator(".disc")).to_have_count(0)

    clumsy.locator("[data-move='4']").click()
    expect(part(clumsy, "problem")).to_contain_text("line 2, in clumsy: return 1 / 0")
    lab.page.keyboard.press("4")
    expect(part(clumsy, "error")).to_contain_text("Slot 4 is taken")
    lab.page.keyboard.press("0")
    expect(part(clumsy, "moves")).to_have_text("Moves: 4, 0")

    friends.locator("[data-move='1']").dblclick(delay=100)
    expect(friends).to_have_attribute("data-played", "1")
    lab.page.keyboard.press("ArrowRight")
    lab.page.keyboard.press("Enter")
    expect(part(friends, "moves")).to_have_text("Moves: 1, 2")


def test_pictures_outlive_the_kernel(lab):
    name = lab.run("adv.replay(adv.Barranca())", "adv.board(adv.Mancala())")
    expect(lab.page.locator(".adv-board")).to_be_visible()
    expect(lab.page.locator(".adv svg:visible")).to_have_count(2)
    lab.command("docmanager:save")
    lab.shut_down_kernel()
    lab.open(name)
    expect(lab.page.locator(".adv-still svg:visible")).to_have_count(2)
    expect(lab.page.get_by_text("Error displaying widget").first).to_be_hidden()
    export = [sys.executable, "-m", "nbconvert", "--to", "html", "--stdout", lab.folder / name]
    assert subprocess.check_output(export).count(b"data:image/svg+xml;base64,") >= 2


def test_the_button_makes_a_hand_in(lab):
    lab.run('adv.hand_in("minimax")')
    lab.page.get_by_label("Your name").fill("Zoë Lee")
    lab.page.get_by_text("Check and pack").click()
    expect(lab.page.get_by_text("Hand in this file")).to_contain_text("not attempted")
    assert (lab.folder / "hand-in-Zoë-Lee.zip").exists()
