"""Checks embeddings, by running the command ``verify`` on arrays, data-frame columns or files.

    report = embedverify.data(vectors, ids=ids, texts=texts, history="state/")
    report.raise_for_failure()

Each function is a command, and each keyword one of its flags: ``verify data --help`` describes them.
"""

from ._commands import compress, data, history, inspect, predict, search
from ._process import Error
from ._report import BadRow, Cause, Measure, Page, Report, ReportWarning, Result

__all__ = [
    "BadRow",
    "Cause",
    "Error",
    "Measure",
    "Page",
    "Report",
    "ReportWarning",
    "Result",
    "compress",
    "data",
    "history",
    "inspect",
    "predict",
    "search",
]
