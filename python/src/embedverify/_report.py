"""A report as typed objects. The fields are the keys of the JSON report, and shares are fractions."""

import csv
import html
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar


class ReportWarning(UserWarning):
    """One of a report's warnings, such as a guess that was made in reading a file."""


@dataclass(frozen=True)
class Result:
    """The verdict of a check, with its error, the error's 99% interval, and its tolerance."""

    id: str
    case: str
    verdict: str
    error: float | None
    low: float | None
    high: float | None
    tolerance: float | None
    note: str = ""


@dataclass(frozen=True)
class Measure:
    """A metric with no claim attached, and its 99% interval. ``json`` has the rest, such as its codec."""

    id: str
    case: str
    value: float | None
    low: float | None
    high: float | None
    json: Mapping[str, Any] = field(repr=False)
    note: str = ""


@dataclass(frozen=True)
class Cause:
    """What broke, in how many rows, and what to do about it."""

    cause: str
    rows: int = 0
    note: str = ""
    advice: str = ""


@dataclass(frozen=True, slots=True)
class BadRow:
    """A row that is known to be bad. ``row`` counts from 0, and is None for an id that is gone."""

    row: int | None
    id: str
    cause: str
    detail: str


@dataclass(frozen=True, repr=False)
class Page:
    """What a command printed, and the same as an HTML page, which a notebook shows."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # The frame keeps the page's style from the notebook's.
        page = html.escape(self.html)
        return f'<iframe sandbox srcdoc="{page}" style="width: 100%; height: 40em; border: 0"></iframe>'


@dataclass(frozen=True, repr=False)
class Report(Page):
    """What one run found. It is true if ``ok`` is, so that ``assert report`` is a gate."""

    ok: bool
    """Whether nothing failed: the command's exit code 0."""
    verdict: str
    """Either "pass", "fail" or "inconclusive"."""
    summary: str
    """The first lines, which say what was decided and why."""
    causes: list[Cause]
    bad_rows: list[BadRow]
    results: list[Result]
    measures: list[Measure]
    warnings: list[str]
    json: Mapping[str, Any]
    """The whole JSON report."""

    def __bool__(self) -> bool:
        return self.ok

    def raise_for_failure(self) -> None:
        """Raises an AssertionError with the report's first lines, unless it is ``ok``."""
        __tracebackhide__ = True  # pytest then shows the caller's line
        if not self.ok:
            raise AssertionError(self.summary)


_Record = TypeVar("_Record", Result, Measure, Cause, BadRow)


def record(kind: type[_Record], keys: Mapping[str, Any]) -> _Record:
    """Fills in a record from a JSON object, which may have more keys."""
    keys = {**keys, "json": keys}
    return kind(**{f.name: keys[f.name] for f in fields(kind) if f.name in keys})


def read_bad_rows(path: Path) -> list[BadRow]:
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        if path.suffix.lower() != ".csv":
            return [record(BadRow, json.loads(line)) for line in file]
        # An apostrophe stands before what a spreadsheet would take for a formula.
        rows = [{key: cell.removeprefix("'") for key, cell in row.items()} for row in csv.DictReader(file)]
        return [record(BadRow, {**row, "row": int(row["row"]) if row["row"] else None}) for row in rows]
