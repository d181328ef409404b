"""Writes the files in this folder that hold other libraries' classes.

    python libraries.py frames      under pandas 1.0, 1.3, 2 and 3
    python libraries.py joblib      with joblib 1.6 and lz4
    python libraries.py langchain   with langchain-community and FAISS
    python libraries.py others
"""
import collections
import datetime
import pickle
import sys
import types
import uuid

import numpy as np

X = (np.arange(48).reshape(12, 4) / 4 - 2).astype("float32")
Y = np.arange(12) % 3
IDS = [f"é{i}" for i in range(12)]
DAY = datetime.datetime(2020, 1, 1)


def dump(name: str, value: object) -> None:
    with open(name + ".pkl", "wb") as f:
        pickle.dump(value, f, 4)


def frames() -> None:
    import pandas as pd

    version = ".".join(pd.__version__.split(".")[:2])
    columns = {"id": IDS, "day": DAY, "embedding": list(X), "y": pd.Categorical(Y), "n": pd.array(Y, dtype="Int64")}
    pd.DataFrame(columns).to_pickle(f"frame-{version}.pkl")
    pd.DataFrame(X, index=pd.array(IDS, dtype="string")).assign(label=Y).to_pickle(f"frame-wide-{version}.pkl")


def compressed() -> None:
    import joblib

    value = {"days": np.array([DAY] * 2, "M8[s]"), "ids": np.array(IDS, object), "y": Y.astype("U1"), "x": X.T.copy().T}
    for method in "zlib", "gzip", "bz2", "xz", "lzma", "lz4":
        joblib.dump(value, f"{method}.joblib", compress=(method, 3))
    joblib.dump(value, "plain.joblib")


def langchain() -> None:
    from langchain_community.embeddings import FakeEmbeddings
    from langchain_community.vectorstores import FAISS

    rows = [("gone", [9.0] * 4), *((f"text {i}", x) for i, x in enumerate(X.tolist()))]
    metadata = [{"y": int(y), "id": uuid.UUID(int=int(y)), "day": DAY} for y in [0, *Y]]
    store = FAISS.from_embeddings(rows, FakeEmbeddings(size=4), metadata, ["gone", *IDS])
    store.delete(["gone"])
    store.save_local("langchain")
    dump("langchain-store", store)
    with open("langchain-bytes.pkl", "wb") as f:
        f.write(store.serialize_to_bytes())
    dump("langchain-pairs", list(zip(map(store.docstore.search, IDS), X)))


def others() -> None:
    strays = {"day": DAY, "run": uuid.UUID(int=1), "queue": collections.deque([1]), "model": types.SimpleNamespace(w=X)}
    dump("strays", {"embeddings": X, **strays})
    dump("hidden", {"centroids": X[:3], "all": types.SimpleNamespace(x=X)})
    dump("long-tuples", [(i, y, *"abcdefgh", x) for i, x, y in zip(IDS, X, Y.tolist())])
    dump("flat-tuples", [(i, *x) for i, x in zip(IDS, X.tolist())])


{"frames": frames, "joblib": compressed, "langchain": langchain, "others": others}[sys.argv[1]]()
