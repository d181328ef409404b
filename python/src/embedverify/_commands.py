"""A function for each command, with a keyword for each flag. None leaves the flag out."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias, TypeVar

from ._arguments import arguments
from ._check import check
from ._process import private_folder, run
from ._report import Page, Report


class Rows(Protocol):
    """An array, a tensor, a list, a data frame or one of its columns."""

    def __getitem__(self, key: Any, /) -> Any: ...


T = TypeVar("T")
Many: TypeAlias = T | Iterable[T]
Path: TypeAlias = str | os.PathLike[str]
# Vectors, or the path of a file, a folder or a store, or a list of the paths of shards.
Vectors: TypeAlias = Path | Rows
# A value for each row, the name of a column, a path, or a list of a pathlib.Path for each shard.
Column: TypeAlias = Path | Iterable[Any]


def data(
    vectors: Vectors,
    *,
    ids: Column | None = None,
    texts: Column | None = None,
    labels: Column | None = None,
    history: Path | None = None,
    accept: bool | None = None,
    new_model: bool | None = None,
    bad_rows: Path | None = None,
    reference: Vectors | None = None,
    reference_table: str | None = None,
    reference_column: str | None = None,
    reference_ids: Column | None = None,
    reference_texts: Column | None = None,
    reference_queries: Vectors | None = None,
    queries: Vectors | None = None,
    queries_table: str | None = None,
    queries_column: str | None = None,
    k: int | None = None,
    metric: str | None = None,
    min_recall: float | None = None,
    rescore: Many[int] | None = None,
    min_accuracy: float | None = None,
    gamma: float | None = None,
    bandwidth: float | None = None,
    groups: Column | None = None,
    sample: int | None = None,
    twins: int | None = None,
    standardize: bool | None = None,
    normalize: bool | None = None,
    classes: Many[str | int] | None = None,
    label_column: str | None = None,
    unpack_bits: bool | None = None,
    table: str | None = None,
    column: str | None = None,
    input_format: str | None = None,
    dtype: str | None = None,
    dims: int | None = None,
    only: Many[str] | None = None,
    skip: Many[str] | None = None,
    tolerance: Mapping[str, float] | None = None,
    strict: bool | None = None,
    baseline: Path | Report | None = None,
    seed: int | None = None,
    config: Path | None = None,
    format: str | None = None,
    out: Many[Path] | None = None,
    verbose: bool | None = None,
) -> Report:
    """Checks a set of vectors, alone or against a history, a baseline or a reference."""
    return check("data", locals())


def search(
    vectors: Vectors,
    *,
    queries: Vectors | None = None,
    index: Path | None = None,
    index_table: str | None = None,
    results: Path | Rows | None = None,
    ids: Column | None = None,
    query_ids: Column | None = None,
    qrels: Path | Mapping[Any, Any] | None = None,
    new_model: bool | None = None,
    bad_rows: Path | None = None,
    queries_table: str | None = None,
    queries_column: str | None = None,
    k: int | None = None,
    metric: str | None = None,
    min_recall: float | None = None,
    reference: Vectors | None = None,
    reference_table: str | None = None,
    reference_column: str | None = None,
    reference_ids: Column | None = None,
    reference_queries: Vectors | None = None,
    table: str | None = None,
    column: str | None = None,
    input_format: str | None = None,
    dtype: str | None = None,
    dims: int | None = None,
    only: Many[str] | None = None,
    skip: Many[str] | None = None,
    tolerance: Mapping[str, float] | None = None,
    strict: bool | None = None,
    baseline: Path | Report | None = None,
    seed: int | None = None,
    config: Path | None = None,
    format: str | None = None,
    out: Many[Path] | None = None,
    verbose: bool | None = None,
) -> Report:
    """Checks a search: its queries, the recall of its index, and its relevance."""
    return check("search", locals())


def compress(
    vectors: Vectors,
    *,
    queries: Vectors | None = None,
    codec: Many[str] | None = None,
    rescore: Many[int] | None = None,
    rows: Many[int] | None = None,
    ids: Column | None = None,
    query_ids: Column | None = None,
    qrels: Path | Mapping[Any, Any] | None = None,
    new_model: bool | None = None,
    queries_table: str | None = None,
    queries_column: str | None = None,
    k: int | None = None,
    metric: str | None = None,
    min_recall: float | None = None,
    table: str | None = None,
    column: str | None = None,
    input_format: str | None = None,
    dtype: str | None = None,
    dims: int | None = None,
    only: Many[str] | None = None,
    skip: Many[str] | None = None,
    tolerance: Mapping[str, float] | None = None,
    strict: bool | None = None,
    baseline: Path | Report | None = None,
    seed: int | None = None,
    config: Path | None = None,
    format: str | None = None,
    out: Many[Path] | None = None,
    verbose: bool | None = None,
) -> Report:
    """Finds how small the vectors can be before search suffers."""
    return check("compress", locals())


def predict(
    vectors: Vectors,
    *,
    labels: Column | None = None,
    classifier: str | None = None,
    train_size: Many[int] | None = None,
    target: float | None = None,
    all_classes: bool | None = None,
    gamma: Many[float] | None = None,
    bandwidth: Many[float] | None = None,
    groups: Column | None = None,
    sample: int | None = None,
    twins: int | None = None,
    standardize: bool | None = None,
    normalize: bool | None = None,
    classes: Many[str | int] | None = None,
    label_column: str | None = None,
    unpack_bits: bool | None = None,
    table: str | None = None,
    column: str | None = None,
    input_format: str | None = None,
    dtype: str | None = None,
    dims: int | None = None,
    seed: int | None = None,
    config: Path | None = None,
    format: str | None = None,
    out: Many[Path] | None = None,
    verbose: bool | None = None,
) -> Report:
    """Predicts a classifier's accuracy at any training size, from a labelled pilot."""
    return check("predict", locals())


def inspect(
    vectors: Vectors,
    *,
    labels: Column | None = None,
    label_column: str | None = None,
    unpack_bits: bool | None = None,
    table: str | None = None,
    column: str | None = None,
    input_format: str | None = None,
    dtype: str | None = None,
    dims: int | None = None,
    seed: int | None = None,
    config: Path | None = None,
) -> dict[str, Any]:
    """Returns what is read from the input, as the keys of ``verify inspect --format json``."""
    keywords = locals() | {"format": "json"}
    with private_folder() as folder:
        return dict(json.loads(run(["inspect", *arguments(keywords, folder)], folder)[1]))


def history(path: Path, *, format: str | None = None, seed: int | None = None, config: Path | None = None) -> Page:
    """Returns the runs in a history: as a table, and in a notebook as trends."""
    keywords = {"vectors": path, "seed": seed, "config": config}
    with private_folder() as folder:
        text, page = (
            run(["history", *arguments(keywords | {"format": f}, folder)], folder)[1] for f in (format, "html")
        )
    return Page(text, page)
