"""Runs the examples of docs/python.md. Needs only the wheel, NumPy and pytest, but for the test of LanceDB's."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


@pytest.fixture(scope="module")
def blocks():
    return re.findall(r"(?ms)^```python\n(.*?)^```$", PAGE.read_text())


def run(blocks, **names):
    for block in blocks:
        exec(block, names)
    return SimpleNamespace(**names)


@pytest.fixture
def page(blocks, x, ids):
    """Has the functions that the page defines."""
    functions = [block for block in blocks if block.startswith("def ")]
    return run(["import embedverify, numpy as np", *functions], vectors=x, ids=ids)


def test_the_examples_and_the_gate(blocks):
    gate = run(blocks).test_the_vectors_are_sound
    gate()
    assert Path("report.html").exists()
    Path("broken.npy").replace("vectors.npy")
    with pytest.raises(AssertionError, match="wrong-ids"):
        gate()


class Qdrant:
    """Pages as QdrantClient.scroll does: the offset is the first id of a page, and None after the last."""

    def __init__(self, vectors):
        self.points = [SimpleNamespace(id=i, vector=vector.tolist()) for i, vector in enumerate(vectors)]

    def scroll(self, collection_name, scroll_filter=None, limit=10, offset=None, with_payload=True, with_vectors=False):
        assert with_vectors
        end = (offset or 0) + limit
        return self.points[offset:end], end if end < len(self.points) else None


def test_qdrant(page, x):
    assert page.check_qdrant(Qdrant(x), "docs").ok
    assert [bad.row for bad in page.check_qdrant(Qdrant(np.load("broken.npy")), "docs").bad_rows] == [
        *range(1000, 1200)
    ]


def test_lancedb(page, x, ids):
    import pyarrow as pa

    def table(vectors, texts):
        columns = {"vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), x.shape[1]), "id": ids, "text": texts}
        return SimpleNamespace(to_arrow=lambda: pa.table(columns))

    texts = [f'"{name}",\nand more' for name in ids]
    assert page.check_lancedb(table(x, texts)).ok
    edited = [text + " again" * (i < 300) for i, text in enumerate(texts)]
    stale = [bad.id for bad in page.check_lancedb(table(x, edited)).bad_rows if bad.cause == "stale"]
    assert stale == ids[:300]


def test_search(page, x, ids):
    def engine(skipped):
        return lambda query, k: np.array(ids)[np.argsort(-x @ query / np.linalg.norm(x, axis=1))[skipped:][:k]]

    assert page.check_search(engine(0), np.load("queries.npy")).ok
    assert not page.check_search(engine(3), np.load("queries.npy")).ok
