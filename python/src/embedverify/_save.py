"""Saves vectors and columns as files, a few rows at a time, so that neither is ever copied whole."""

import json
import math
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._process import Error

_BLOCK_ROWS = 256

# A row without a vector is saved as NaN, which the command reports. Its type widens integers only.
_NO_VECTOR = np.full((1, 1), np.nan, np.float16)


def is_table(value: object) -> bool:
    """Tells a data frame of pandas, Polars, Arrow or Hugging Face, or a dict of columns."""
    return isinstance(value, Mapping) or hasattr(type(value), "columns") or hasattr(type(value), "column_names")


def save_vectors(value: Any, stem: Path) -> str:
    """Saves a matrix, or a sequence of vectors, and returns the file's name."""
    if hasattr(value, "tocsr"):
        rows = value.tocsr()
        np.savez(stem, format="csr", shape=rows.shape, data=rows.data, indices=rows.indices, indptr=rows.indptr)
        return f"{stem}.npz"
    _require_sequence(value, stem.name)
    first = next((piece for piece in _pieces(value, stem.name) if piece is not _NO_VECTOR), None)
    if first is None:
        raise Error(f"{stem.name}: there is no vector")
    path, dtype = stem.with_suffix(".npy"), first.dtype
    while (needed := _write_npy(value, path, first.shape[1:], dtype)) != dtype:
        dtype = needed
    return str(path)


def _write_npy(value: Any, path: Path, row_shape: tuple[int, ...], dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Returns dtype if it held every row. Otherwise it stops, and returns a wider type."""
    with path.open("wb") as file:
        header = {"descr": dtype.str, "fortran_order": False, "shape": (len(value), *row_shape)}
        np.lib.format.write_array_header_1_0(file, header)
        row = 0
        for piece in _pieces(value, path.stem):
            if piece is _NO_VECTOR:
                piece = np.broadcast_to(piece[0, 0], (1, *row_shape))
            if piece.shape[1:] != row_shape:
                raise Error(f"{path.stem}: row {row} has the shape {piece.shape[1:]}, and the first {row_shape}")
            if not np.can_cast(piece.dtype, dtype):
                return np.promote_types(piece.dtype, dtype)
            file.write(np.ascontiguousarray(piece, dtype).data)
            row += len(piece)
    return dtype


def _pieces(value: Any, name: str) -> Iterator[NDArray[Any]]:
    """Yields the rows in order: a block at a time if they are a matrix, and otherwise one by one."""
    for block in _blocks(value):
        if not isinstance(block, list | tuple):
            block = _array(block)
            if block.dtype != object:
                yield _numbers(block, name)
                continue
        for row in block:
            vector = None if _is_missing(row) else _numbers(_array(row), name)
            yield _NO_VECTOR if vector is None or vector.size == 0 else vector[np.newaxis]


def _array(value: Any) -> NDArray[Any]:
    if hasattr(value, "detach"):  # a PyTorch tensor, perhaps with a gradient or on a GPU
        value = value.detach().cpu().to_dense()
        if str(value.dtype).startswith(("torch.bfloat16", "torch.float8")):  # which NumPy lacks
            value = value.float()
    if isinstance(value, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(value), np.nan, value.data)
    return np.asarray(value)


def _numbers(array: NDArray[Any], name: str) -> NDArray[Any]:
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind not in "OV":  # Python's own numbers, or the bfloat16 of JAX
        raise TypeError(f"{name}: expected vectors of real numbers, but found the type {array.dtype}")
    return array.astype(np.float64)


def save_column(values: Any, stem: Path) -> str:
    """Saves a value for each row, such as ids or texts, and returns it as FILE:COLUMN."""
    if isinstance(values, Iterator | type({}.keys()) | type({}.values())):
        values = list(values)
    _require_sequence(values, stem.name)
    path = stem.with_suffix(".json")
    with path.open("w", encoding="ascii") as file:
        file.write("[")
        for i, block in enumerate(_blocks(values)):
            records = [{"value": _cell(value, stem.name)} for value in plain(block)]
            file.write(("," if i else "") + json.dumps(records)[1:-1] + "\n")
        file.write("]")
    return f"{path}:value"


def _cell(value: Any, name: str) -> str | int | float | None:
    value = plain(value)
    if isinstance(value, list):
        if len(value) != 1:
            raise Error(f"{name}: expected one value for each row, but found a list of {len(value)}")
        return _cell(value[0], name)
    if _is_missing(value):
        return None
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value if type(value) in (int, float) else str(value)


def plain(value: Any) -> Any:
    """Turns an array, a tensor, a series or one of their scalars into Python's own values."""
    for method in ("to_pylist", "to_list", "tolist", "as_py"):
        if hasattr(value, method):
            return getattr(value, method)()
    return value


def _is_missing(value: object) -> bool:
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def _require_sequence(value: object, name: str) -> None:
    has_rows = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    if not has_rows or is_table(value) or isinstance(value, Set | bytes):
        raise TypeError(f"{name}: expected a path, an array, a list or a column, but found a {type(value).__name__}")


def _blocks(value: Any) -> Iterator[Any]:
    rows = getattr(value, "iloc", value)  # by position, whatever the index of a pandas series
    for start in range(0, len(value), _BLOCK_ROWS):
        yield rows[start : start + _BLOCK_ROWS]
