"""The docs' examples, and the rules of the package's layout."""

import ast
import doctest
from pathlib import Path

import pytest

import advsearch as adv

ROOT = Path(__file__).parent.parent
LAYERS = ["games textfile", "search heuristics", "arena", "drawing", "course", "widgets"]
LAYERS += ["display lab cli __init__ __main__"]
LEVEL = {name: level for level, layer in enumerate(LAYERS) for name in layer.split()}


@pytest.mark.parametrize("page", ["library.md", "arena.md"])
def test_the_examples_in_the_docs(page):
    result = doctest.testfile(str(ROOT / "docs" / page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_imports_run_one_way():
    for path in (ROOT / "advsearch").rglob("*.py"):
        own = path.relative_to(ROOT).parts[1].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("advsearch"):
                other = (*node.module.split("."), node.names[0].name)[1]
                assert LEVEL[other] <= LEVEL[own], f"{path} imports {node.module}"


def test_every_public_name_loads_and_is_documented():
    docs = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    for name in adv.__all__:
        assert getattr(adv, name).__doc__ and name in docs, name
