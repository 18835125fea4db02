"""Finds, searches and filters text files the way PySys's assertions do."""

import operator
import os
import re
from collections.abc import Iterable, Sequence

_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


def ignoring_case(path: str) -> str:
    """Returns the existing path that differs from this one only in case, or else the path itself."""
    parent, name = os.path.split(path)
    if os.path.exists(path) or not name:
        return path
    parent = ignoring_case(parent)
    entries = os.listdir(parent) if os.path.isdir(parent) else []
    return os.path.join(parent, next((entry for entry in entries if entry.lower() == name.lower()), name))


def read_lines(path: str) -> list[str]:
    """Returns the lines of a file. Bytes that are not UTF-8 stay distinct."""
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        return file.readlines()


def keep_lines(lines: Iterable[str], expressions: Sequence[str], exclude: bool = True) -> list[str]:
    """Drops the lines that match any expression, or keeps only those. No expressions means no filter."""
    if not expressions:
        return list(lines)
    return [line for line in lines if any(re.search(e, line) for e in expressions) != exclude]


def replace_all(lines: Iterable[str], replacements: Sequence[tuple[str, str]]) -> list[str]:
    result = list(lines)
    for pattern, replacement in replacements:
        result = [re.sub(pattern, replacement, line) for line in result]
    return result


def grep(path: str, expression: str, ignores: Sequence[str] = ()) -> list[re.Match[str]]:
    """Returns the first match in each line that is not ignored."""
    if not expression:
        raise ValueError("the expression is empty")
    found = map(re.compile(expression).search, keep_lines(read_lines(path), ignores))
    return [match for match in found if match]


def satisfies(count: int, condition: str) -> bool:
    """Tests a count against a condition such as '==2' or '>=3+2'."""
    parts = re.fullmatch(r"([=!<>]=|[<>])(\d+(?:\+\d+)*)", condition.replace(" ", ""))
    if not parts:
        raise ValueError(f"unsupported condition {condition!r}")
    return bool(_COMPARISONS[parts[1]](count, sum(map(int, parts[2].split("+")))))
