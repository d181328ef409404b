"""Whatever holds the vectors and their columns, the command reads what it would from a file."""

import enum
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
import torch

import embedverify

HOLDERS = {
    "array": lambda x: x,
    "column-major": np.asfortranarray,
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "big-endian": lambda x: x.astype(">f4"),
    "spare axis": lambda x: x[:, np.newaxis],
    "memmap": lambda x: np.load("vectors.npy", mmap_mode="r"),
    "lists": lambda x: x.tolist(),
    "list of arrays": list,
    "tensor": torch.from_numpy,
    "tensor with a gradient": lambda x: torch.tensor(x, requires_grad=True),
    "list of tensors": lambda x: list(torch.tensor(x, requires_grad=True)),
    "pandas": lambda x: pd.Series(list(x), index=np.arange(len(x), 0.0, -1)),
    "pandas on Arrow": lambda x: pd.Series(list(x), dtype=pd.ArrowDtype(pa.list_(pa.float32()))),
    "Polars": lambda x: pl.Series(x),
    "Polars lists": lambda x: pl.Series(x.tolist()),
    "Arrow": lambda x: pa.chunked_array([list(x[:700]), list(x[700:])], pa.list_(pa.float32(), x.shape[1])),
    "path": lambda x: Path("vectors.npy"),
}


def fingerprint(vectors, **keywords):
    return embedverify.inspect(vectors, **keywords)["fingerprint"]


@pytest.mark.parametrize("holder", HOLDERS)
def test_every_holder_gives_the_values_of_the_file(holder, x):
    before = x.copy()
    assert fingerprint(HOLDERS[holder](x)) == fingerprint("vectors.npy")
    np.testing.assert_array_equal(x, before)


def test_types_that_numpy_lacks_are_widened_exactly(x):
    narrow = torch.from_numpy(x).bfloat16()
    assert fingerprint(narrow) == fingerprint(narrow.float().numpy())


def test_a_sparse_matrix_stays_sparse(x):
    matrix = scipy.sparse.coo_array(np.where(x > 0.5, x, 0))
    scipy.sparse.save_npz("sparse.npz", matrix.tocsr())
    assert fingerprint(matrix) == fingerprint("sparse.npz")


def test_late_fractions_are_not_cut_to_the_integers_of_the_first_rows():
    rows = [[i, 1] for i in range(600)] + [[0.5, 0.25]]
    assert embedverify.inspect(rows)["sum"] == np.sum(rows)


@pytest.mark.parametrize("gap", [None, float("nan"), pd.NA, []])
def test_a_row_without_a_vector_is_a_bad_row(gap, x):
    rows = list(x)
    rows[0] = rows[900] = gap
    report = embedverify.data(pd.Series(rows), only="health/finite")
    assert (report.ok, [bad.row for bad in report.bad_rows]) == (False, [0, 900])


def test_a_masked_value_is_not_taken_for_a_number(x):
    masked = np.ma.masked_array(x)
    masked[7, 3] = np.ma.masked
    assert embedverify.inspect(masked)["non_finite"] == 1


def test_shards_with_a_file_of_labels_each(x):
    labels = Path("labels.txt").read_text().split()
    for name, part in ("a", slice(500)), ("-b", slice(500, None)):
        np.save(name, x[part])
        Path(f"{name}.txt").write_text("\n".join(labels[part]))
    got = fingerprint(["a.npy", Path("-b.npy")], labels=[Path("a.txt"), Path("-b.txt")])
    assert got == fingerprint(x, labels=labels)


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_a_frame_and_its_reference_are_read_by_the_names_of_columns(frame, x, ids):
    def table(rows, names):
        return frame({"key": names, "v": rows.tolist()})

    broken = table(np.load("broken.npy"), ids)
    report = embedverify.data(broken, column="v", ids="key", reference=table(x[::-1], ids[::-1]), only="drift/rows")
    assert sorted(bad.id for bad in report.bad_rows) == sorted(ids[1000:])


def test_a_frame_is_matched_with_a_file_by_the_ids_of_each(x, ids):
    frame = pd.DataFrame({"key": ids, "v": list(x)})
    frame[::-1].to_parquet("reversed.parquet")
    for vectors, reference in (frame, "reversed.parquet"), ("reversed.parquet", frame):
        report = embedverify.data(vectors, column="v", ids="key", reference=reference, only="drift/rows")
        assert [(r.verdict, r.error) for r in report.results] == [("pass", 0)]


AWKWARD = [
    "a,b",
    'say "x"',
    "two\nlines",
    "cr\r\n",
    " pad ",
    "\t",
    "é",
    "日本",
    "😀",
    "\u2028",
    "=1+1",
    "'q",
    "\\",
    "id",
]
AWKWARD += ["[1, 2]", "{}", "null", "NA", "NaN", "007", "7", "3.0", "3", "1e3", "<b>", "x" * 70_000]


@pytest.mark.parametrize("holder", [list, np.array, pd.Series, pd.Index, pd.Categorical, pl.Series, pa.array, iter])
def test_awkward_ids_come_back_as_they_were(holder, x):
    x[: len(AWKWARD)] = np.nan
    names = AWKWARD + [f"doc-{i}" for i in range(100 - len(AWKWARD))]
    report = embedverify.data(x[:100], ids=holder(names), only="health/finite")
    assert [bad.id for bad in report.bad_rows] == AWKWARD


@pytest.mark.parametrize(
    "make",
    [lambda i: 2**63 + i, lambda i: uuid.UUID(int=i), lambda i: f"[{i}, 1]", lambda i: f"{i}.0", lambda i: f"{i:05}"],
)
def test_ids_of_one_kind_are_their_text(make, x):
    x[5] = np.nan
    report = embedverify.data(x, ids=[make(i) for i in range(len(x))], only="health/finite")
    assert [bad.id for bad in report.bad_rows] == [str(make(5))]


def test_the_users_own_list_of_bad_rows_is_read_too(x):
    names = ["=1+1", "'q", 'a,"b"\nc', *map(str, range(len(x) - 3))]
    x[:3] = np.nan
    for path in "bad.csv", "bad.jsonl":
        report = embedverify.data(x, ids=names, only="health/finite", bad_rows=path)
        assert [(bad.row, bad.id) for bad in report.bad_rows] == list(enumerate(names[:3]))
        assert Path(path).exists()


def test_labels_of_any_type(x):
    odd = np.arange(len(x)) % 2
    for labels in odd, odd[:, np.newaxis], torch.tensor(odd), list(torch.tensor(odd)), odd.astype(float):
        assert embedverify.inspect(x, labels=labels)["labels"] == {"0": 600, "1": 600}
    gaps = embedverify.inspect(x, labels=pd.Series([None, *odd[1:]], dtype="Int64"))
    assert (gaps["labels"], gaps["unlabelled"]) == ({"0": 599, "1": 600}, 1)
    kind = enum.StrEnum("kind", "a b")
    assert embedverify.inspect(x, labels=[kind.a, kind.b] * 600)["labels"] == {"a": 600, "b": 600}


@pytest.mark.parametrize(
    ("vectors", "keywords", "error", "message"),
    [
        ([[1.0, 2.0], [1.0]], {}, embedverify.Error, r"row 1 has the shape \(1,\)"),
        ([], {}, embedverify.Error, "no vector"),
        (np.ones(9), {}, embedverify.Error, "a single vector"),
        (np.ones((9, 4, 4)), {}, embedverify.Error, "pool over tokens"),
        (np.ones((9, 4), complex), {}, TypeError, "real numbers"),
        (pd.Series(["a", "b"]), {}, TypeError, "real numbers"),
        (pd.DataFrame(np.eye(9)), {}, TypeError, "column="),
        (np.eye(9), {"ids": set(range(9))}, TypeError, "ids: .* set"),
        (np.eye(9), {"labels": np.eye(9)}, embedverify.Error, "one value for each row"),
        (np.eye(9), {"ids": range(8)}, embedverify.Error, r"^ids\.json: 8 ids for the 9 rows of vectors\.npy$"),
    ],
)
def test_refusals(vectors, keywords, error, message):
    with pytest.raises(error, match=message):
        embedverify.data(vectors, **keywords)
