"""Runs a command that makes a report, and reads the report back."""

import json
import os
import re
import tomllib
import warnings
from pathlib import Path
from typing import Any

from ._arguments import arguments
from ._process import Error, private_folder, run
from ._report import Cause, Measure, Report, ReportWarning, Result, read_bad_rows, record


def check(command: str, keywords: dict[str, Any]) -> Report:
    """Bad rows are asked for if the keywords include "bad_rows", even as None."""
    keywords = keywords | {
        name: value for name, value in _outputs(keywords["config"]).items() if keywords.get(name, "") is None
    }
    with private_folder() as folder:
        saved = {kind: folder / f"report.{kind}" for kind in ("json", "html", "txt")}
        out, listed = keywords["out"] or [], folder / "bad_rows.jsonl"
        keywords["out"] = [*([out] if isinstance(out, str | os.PathLike) else out), *saved.values()]
        if "bad_rows" in keywords:
            keywords["bad_rows"] = keywords["bad_rows"] or listed
        ok, text = run([command, *arguments(keywords, folder)], folder)
        whole = json.loads(saved["json"].read_bytes())
        page, table = saved["html"].read_text("utf-8"), saved["txt"].read_text("utf-8")
        bad_rows = read_bad_rows(Path(keywords["bad_rows"])) if "bad_rows" in keywords else []

    def lasting(text: str) -> str:
        """Names nothing by its place in the folder, which is gone. A table may break a path across lines."""
        wrapped = r"\s*".join(["", *map(re.escape, str(listed))])
        return re.sub(wrapped, " report.bad_rows", text).replace(f"{folder}{os.sep}", "")

    report = Report(
        text=lasting(text),
        html=lasting(page),
        ok=ok,
        verdict=whole["verdict"],
        summary=lasting(table).partition("\n\n")[0],
        causes=[record(Cause, keys) for keys in whole["causes"] or []],
        bad_rows=bad_rows,
        results=[record(Result, keys) for keys in whole["results"] or []],
        measures=[record(Measure, keys) for keys in whole["measures"] or []],
        warnings=[lasting(warning) for warning in whole["warnings"] or []],
        json=whole,
    )
    for warning in report.warnings:
        warnings.warn(warning, ReportWarning, stacklevel=3)
    return report


def _outputs(config: Any) -> dict[str, Any]:
    """Returns the files that a config file asks for. The flags that fetch the report would override them."""
    if config is None:
        return {}
    try:
        data = Path(config).read_bytes()
        keys = tomllib.loads(data.decode(json.detect_encoding(data)))
    except (OSError, ValueError) as error:
        raise Error(f"{config}: {error}") from None
    return {key.replace("-", "_"): keys[key] for key in ("out", "bad-rows", "bad_rows") if key in keys}
