"""Turns keywords into a command line, saving as files the values that are not files yet."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ._report import Report
from ._save import is_table, plain, save_column, save_vectors

# For each keyword that takes vectors: the keyword that chooses their column, and those of the columns beside them.
_VECTORS = {
    "vectors": ("column", ("ids", "texts", "labels", "groups")),
    "reference": ("reference_column", ("reference_ids", "reference_texts")),
    "queries": ("queries_column", ("query_ids",)),
    "reference_queries": ("queries_column", ()),
}
_COLUMNS = {keyword for _, beside in _VECTORS.values() for keyword in beside}

# Keywords that, for the reference and the queries, default to those of the vectors.
_DEFAULTS = {
    "reference_column": "column",
    "queries_column": "column",
    "reference_ids": "ids",
    "reference_texts": "texts",
}


def arguments(keywords: Mapping[str, Any], folder: Path) -> list[str]:
    """Returns the flags, and then the input, which is the keyword "vectors"."""
    given = _select_columns({name: value for name, value in keywords.items() if value is not None})
    values = {name: _values(name, value, folder / name) for name, value in given.items()}
    files = values.pop("vectors", [])
    return [f"--{name.replace('_', '-')}={item}" for name, items in values.items() for item in items] + ["--", *files]


def _select_columns(given: dict[str, Any]) -> dict[str, Any]:
    """Replaces each data frame, and each name of one of its columns, with the column."""
    selected = dict(given)
    if is_table(given.get("vectors")) and _paths(given.get("reference"), str | os.PathLike):
        # The names are about to become files, which hold the frame's rows and not the reference's.
        for keyword in ("ids", "texts"):
            if _is_column(given.get(keyword), given["vectors"]):
                selected.setdefault(f"reference_{keyword}", given[keyword])
    for name, (chooser, beside) in _VECTORS.items():
        table: Any = given.get(name)
        if not is_table(table):
            continue
        for keyword in (chooser, *beside):
            column = given.get(keyword, given.get(_DEFAULTS.get(keyword, "")))
            if _is_column(column, table):
                selected.pop(keyword, None)
                selected[name if keyword == chooser else keyword] = table[column]
            elif keyword == chooser:
                raise TypeError(f"{name} is a table: name its column of vectors with {chooser}=, or pass an array")
    return selected


def _is_column(name: object, table: Any) -> bool:
    return isinstance(name, str) and name in getattr(table, "column_names", table)


def _values(name: str, value: Any, stem: Path) -> list[str]:
    """Returns a string for each time that the flag is given."""
    if isinstance(value, str | os.PathLike):
        return [os.fspath(value)]
    if name in _VECTORS:
        return _paths(value, str | os.PathLike) or [save_vectors(value, stem)]
    if name in _COLUMNS:
        return _paths(value, os.PathLike) or [save_column(value, stem)]
    if name in ("results", "qrels", "baseline"):
        return [_save_whole(value, stem)]
    if name == "out":
        return [os.fspath(path) for path in value]
    if isinstance(value, Mapping):
        return [f"{key}={_word(item)}" for key, item in value.items()]
    items = plain(value)
    return [_word(item) for item in (items if isinstance(items, Iterable) else [items])]


def _paths(value: Any, kinds: Any) -> list[str]:
    """Returns the paths that a value is, one or a list of them, or nothing."""
    items = value if isinstance(value, list | tuple) else [value]
    return [os.fspath(item) for item in items] if all(isinstance(item, kinds) for item in items) else []


def _word(value: Any) -> str:
    """Spells an item of a list, which the command would split at a comma. A count may be written 1e6."""
    value = plain(value)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).replace(",", r"\,")


def _save_whole(value: Any, stem: Path) -> str:
    if not isinstance(value, Report | Mapping):
        return save_vectors(value, stem)
    whole = value.json if isinstance(value, Report) else {str(plain(key)): item for key, item in value.items()}
    path = stem.with_suffix(".json")
    with path.open("w", encoding="ascii") as file:
        json.dump(whole, file, default=lambda item: str(item) if plain(item) is item else plain(item))
    return str(path)
