"""Writes the files in this folder. They were made with NumPy 2 and PyTorch 2."""
import collections
import datetime
import pickle

import numpy as np
import torch

X = (np.arange(48).reshape(12, 4) / 4 - 2).astype("float32")
Y = np.arange(12) % 3
IDS = [f"é{i}" for i in range(12)]
T = torch.tensor(X)


def dump(name: str, value: object, protocol: int = 4) -> None:
    with open(name + ".pkl", "wb") as f:
        pickle.dump(value, f, protocol)


for protocol in 0, 2, 4, 5:
    dump(f"array-{protocol}", X, protocol)
dump("fortran", np.asfortranarray(X.astype(">f8")))
dump("lists", X.tolist())
dump("arrays", [x[None] for x in X])
dump("scalars", [list(x) for x in X])
dump("objects", X.astype(object))
dump("tensor", T)
dump("columns", {"ids": np.array(IDS), "embeddings": X, "metadatas": [{"topic": y} for y in Y], "model": "m"})
dump("keyed", collections.OrderedDict(zip(IDS, X)))
dump("keyed-records", {i: {"vector": x, "label": str(y)} for i, x, y in zip(IDS, X, Y)})
dump("records", [
    {"id": i, "embedding": x.tolist(), "meta": {"y": int(y)}, "input_ids": [1, 2, 3]} for i, x, y in zip(IDS, X, Y)
])
dump("pairs", list(zip(IDS, X)))
dump("side-by-side", (X, Y))
dump("missing", [None, float("nan")] + list(X[2:]))

dump("date", {"embeddings": X, "day": datetime.date(2020, 1, 1)})
dump("two", {"a": X, "b": X})
dump("tokens", [{"embedding": X[:2], "box": [0.5, 1.5, 2.5, 3.5]}] * 12)
dump("by-dimension", {j: X[:, j].tolist() for j in range(4)})
dump("ragged", X.tolist() + [[0.5, 1.5]])
dump("complex", X.astype("complex64"))

torch.save(T, "tensor.pt")
torch.save({"x": T.bfloat16(), "y": torch.tensor(Y)}, "legacy.pt", _use_new_zipfile_serialization=False)
torch.save(torch.nn.Embedding.from_pretrained(T.half()).state_dict(), "state.pt")
torch.save(torch.nn.Parameter(torch.cat([T, T]).T.contiguous().T[12:]), "transposed.pt")
torch.save(T.repeat_interleave(2, 0).repeat_interleave(3, 1)[1::2, 2::3], "strided.pt")
torch.save(list(zip(T, torch.tensor(Y))), "pairs.pt")
torch.save(torch.nn.Linear(1, 1), "module.pt")
torch.save(T[0].clone().expand(12, 4), "expanded.pt")
