"""Reads a tree from text, as people type it or paste it from code, a PDF or a document."""

import math
import re
import unicodedata
from fractions import Fraction
from typing import Any

MAX_NODES, MAX_DEPTH, MAX_TEXT = 100_000, 200, 2_000_000
TOO_MANY = f"The tree has more than {MAX_NODES:,} nodes, which is the limit. Use a smaller one."
TOO_DEEP = f"The tree is deeper than {MAX_DEPTH} levels, which is the limit. Use a shallower one."
TOO_LONG = "The text is longer than 2 MB, which is the limit. Use a smaller tree."

_CLOSER = {"[": "]", "(": ")", "{": "}"}
_INFINITY = r"""(?:(?:math|np|numpy)\.)?inf(?:inity|\.0)?|∞|\\infty"""
_NUMBER = re.compile(
    rf"""(?:(?P<sign>[-+])\ ?)?(?:
        (?P<infinity>{_INFINITY})
      | float\ *\(\ *['"]\ *(?P<inner_sign>[-+]?)(?P<call>inf(?:inity)?)\ *['"]\ *\)
      | (?P<based>0x[\da-f]{{1,200}}|0b[01]+|0o[0-7]+)
      | (?P<fraction>\d+/0*[1-9]\d*)
      | (?P<decimal>(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)
    )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_TOKEN = re.compile(
    rf"(?:{_NUMBER.pattern})(?![^\s\[\](){{}},;'\"`])|[\[\](){{}},;]|[^\s\[\](){{}},;]+",
    _NUMBER.flags,
)
_OPENING = re.compile(r"""\s*(?:[^\W\d]\w*\s*:?=)?[\s'"`]*""")  # tree = '
_COMMA_IN_A_NUMBER = re.compile(r"(?<=\d),(?:0\d|\d+ +-?\d+,\d)")
_SCHEME_WRAPPER = re.compile(r"(\s*\((?:quote|(?:define|setq)\s+\S+)\s)(.*)\)", re.DOTALL)


def read_tree(text: str) -> Any:
    """Nested lists of numbers. A ValueError gives the line and column of any fault."""
    if not isinstance(text, str):
        raise TypeError(f"Tree.parse reads text, not a {type(text).__name__}. Use Tree(nested).")
    if len(text) > MAX_TEXT or len(text.encode("utf-8", "replace")) > MAX_TEXT:
        raise ValueError(TOO_LONG)
    text = _without_comments(_plain(text)).rstrip(" \n'\"`;")
    if wrapper := _SCHEME_WRAPPER.fullmatch(text):  # blanked, so that columns hold
        text = re.sub(r"\S", " ", wrapper[1]) + wrapper[2]
    opening = _OPENING.match(text)
    top: list[Any] = []
    open_nodes = [(top, 0)]  # each with the position of its bracket
    separator = previous = ""
    count = 0

    def fault(position: int, message: str) -> ValueError:
        line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
        return ValueError(f"At line {line}, column {column}: {message}")

    if inside := _COMMA_IN_A_NUMBER.search(text):
        raise fault(
            inside.start(), "is this comma part of a number? Write 1.5 and 1000, not 1,5 and 1,000."
        )
    for match in _TOKEN.finditer(text, opening.end() if opening else 0):
        token, at = match[0], match.start()
        node, opened_at = open_nodes[-1]
        if token in (",", ";"):
            if not node or previous in (",", ";"):
                raise fault(at, f"a value is missing before this '{token}'.")
            if separator not in ("", token):
                raise fault(
                    at,
                    "commas and semicolons are mixed. If the commas are decimal commas, write "
                    "points. If the semicolons end rows, give each row its own brackets.",
                )
            separator = token
        elif token in _CLOSER.values():
            if node is top:
                raise fault(at, f"this '{token}' has no opening bracket. Remove it, or add one.")
            if token != _CLOSER[text[opened_at]]:
                raise fault(at, f"this bracket should be '{_CLOSER[text[opened_at]]}'.")
            if not node:
                raise fault(opened_at, "this node is empty. Give it a child, or make it a number.")
            open_nodes.pop()
        else:
            if token not in _CLOSER and not match.lastgroup:
                raise fault(at, f"{token[:30]!r} is not a number. Start a comment with #.")
            if token[1:2] == " " and previous not in ("", ",", ";", *_CLOSER):
                raise fault(at, "is this a sign or a sum? Write the sign next to its number.")
            if node is top and top:
                raise fault(at, "the tree has already ended. Put brackets round the whole of it.")
            count += 1
            if count > MAX_NODES or len(open_nodes) - 1 > MAX_DEPTH:
                raise fault(at, TOO_MANY if count > MAX_NODES else TOO_DEEP)
            node.append([] if token in _CLOSER else _number(match))
            if token in _CLOSER:
                open_nodes.append((node[-1], at))
        previous = token
    if len(open_nodes) > 1:
        at = open_nodes[-1][1]
        aside = " Among round brackets, ; starts a comment." * (text[at] == "(")
        raise fault(at, f"this bracket is never closed. Add a '{_CLOSER[text[at]]}'.{aside}")
    if not top:
        raise fault(0, "the text is empty. Write a tree such as [[3, 12], [2, 4]].")
    return top[0]


def number_or_none(text: str) -> float | None:
    """One number, in any spelling that a tree accepts."""
    match = _NUMBER.fullmatch(_plain(text).strip())
    return _number(match) if match else None


def read_number(text: str) -> float:
    if (number := number_or_none(text)) is None:
        raise ValueError(f"{text[:30]!r} is not a number. Write one such as 3, -2.5 or inf.")
    return number


def _number(match: re.Match[str]) -> float:
    digits = match["decimal"]
    size: float = math.inf
    if match["fraction"]:
        size = float(Fraction(match["fraction"]))
    elif match["based"]:
        size = int(match["based"], 0)
    elif digits:
        is_whole = digits.replace("_", "").isdigit() and len(digits) < 300
        size = int(digits) if is_whole else float(digits)
    return -size if (match["sign"] == "-") != (match["inner_sign"] == "-") else size


def _plain(text: str) -> str:
    """The text with look-alike characters made plain, one for one, so that columns hold."""
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    return text.translate({ord(c): _plain_character(c) for c in set(text) if c != "\n"})


def _plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if character.isspace() or category == "Cf":  # Cf: zero-width spaces and direction marks
        return " "
    if category == "Pd" or character in "−˗":
        return "-"
    if category in ("Pi", "Pf") or character in "´′„‚":
        return "'"
    # Only full-width forms: the same step would turn 2² into 22.
    return unicodedata.normalize("NFKC", character) if "！" <= character <= "～" else character


def _without_comments(text: str) -> str:
    text = re.sub("#.*", "", text)
    scheme = re.sub(";.*", "", text)
    is_scheme = "(" in scheme and not any(mark in scheme for mark in ",[{")
    return scheme if is_scheme else re.sub(r"\\\n", " \n", text)
