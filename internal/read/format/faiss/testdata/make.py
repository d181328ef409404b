"""Writes the indexes in this folder. They were made with FAISS 1.10."""

import json
import re
from pathlib import Path

import faiss
import numpy as np

X = ((np.arange(12)[:, None] * 7 + np.arange(4) * 3) % 16 / 4 - 2 + np.arange(12)[:, None]).astype("float32")
IDS = 2**60 + 7 * np.arange(12)
L2, DOT = faiss.METRIC_L2, faiss.METRIC_INNER_PRODUCT


def write(name: str, recipe: str, ids: np.ndarray | None = None, metric: int = L2, train: np.ndarray = X) -> None:
    index = faiss.index_factory(4, recipe, metric)
    index.train(train)
    index.add(X) if ids is None else index.add_with_ids(X, ids)
    if name == "ivf-hash":
        index.set_direct_map_type(faiss.DirectMap.Hashtable)
    faiss.write_index(index, name + ".faiss")


write("flat", "Flat", metric=DOT)
write("flat-l1", "Flat", metric=faiss.METRIC_L1)
write("fp16", "SQfp16")
write("bf16", "SQbf16")
write("hnsw", "HNSW2")
write("hnsw-fp16", "HNSW2,SQfp16")
write("ivf", "IVF3,Flat")
write("ivf-fp16", "IVF3_HNSW2,SQfp16")
write("ivf-hash", "IVF3,Flat", IDS)
write("idmap", "IDMap,Flat", IDS)
write("idmap-ivf", "IDMap2,IVF3,Flat", IDS)
write("sq8", "SQ8")
write("ivf-pq", "IVF3,PQ2x2")
write("pca", "PCA2,Flat")
write("unit", "L2norm,Flat")
write("imi", "IMI2x1,Flat")
write("refine", "IVF3,PQ2x2,RFlat")
write("refine-pca", "PCA2,SQ4,RFlat")
write("refine-fast", "PQ2x4fs,RFlat", train=np.vstack([X, X + 0.5]))
write("refine-ivf-fast", "IVF3,PQ2x4fs,RFlat", train=np.vstack([X, X + 0.5]))

nsg = faiss.IndexNSGFlat(4, 4)
nsg.GK, nsg.build_type = 6, 0
nsg.nsg.L = nsg.nsg.search_L = 6  # FAISS never ends if its pool is larger than the index
nsg.add(X)
faiss.write_index(nsg, "nsg.faiss")

# With few of its lists in use, an index saves their sizes sparsely.
far = faiss.IndexFlatL2(4)
far.add(np.arange(8, dtype="float32")[:, None].repeat(4, 1) * 100)
sparse = faiss.IndexIVFFlat(far, 4, 8)
sparse.add(X)
faiss.write_index(sparse, "ivf-sparse.faiss")
faiss.write_index_binary(faiss.IndexBinaryFlat(8), "binary.faiss")

# Indexes of 150 rows, with narrow searches and coarse codes, and the five ids that FAISS returns for 12 queries.
rng = np.random.default_rng(1)
rows, queries = (np.round(rng.standard_normal((n, 6)), 2).astype("float32") for n in (150, 12))
SEARCHED = [
    ("Flat", DOT, ""),
    ("HNSW2,Flat", L2, "efSearch=2"),
    ("HNSW3,SQ4", DOT, "efSearch=7"),
    ("HNSW2,SQbf16", L2, "efSearch=5"),
    ("HNSW3,PQ6x3", L2, "efSearch=9"),
    ("IVF8,Flat", DOT, "nprobe=2"),
    ("IVF8,SQ6", L2, "nprobe=1"),
    ("IVF8,SQ8", DOT, "nprobe=3"),
    ("IVF8,PQ3x5", L2, "nprobe=2"),
    ("IVF8,PQ6x3", DOT, "nprobe=2"),
    ("IVF20_HNSW2,SQfp16", L2, "nprobe=3"),
    ("IMI2x2,Flat", L2, "nprobe=3"),
    ("PQ6x3", DOT, ""),
    ("IDMap,SQ4", L2, ""),
    ("IDMap,IVF4,Flat", L2, ""),
    ("L2norm,HNSW2,Flat", DOT, "efSearch=6"),
    ("PCA3,SQ8", L2, ""),
    ("OPQ3,PQ3x5", L2, ""),
    ("IVF4,PQ3x4,RFlat", L2, "nprobe=2,k_factor_rf=2"),
]
Path("search").mkdir(exist_ok=True)
cases = []
for number, (recipe, metric, settings) in enumerate(SEARCHED):
    # Polysemous training is slow, and "np" leaves it out.
    index = faiss.index_factory(6, re.sub(r"\b(PQ\dx\d)", r"\1np", recipe), metric)
    index.train(np.vstack([rows, -rows]))
    index.add_with_ids(rows, 1000 - 3 * np.arange(150)) if "IDMap" in recipe else index.add(rows)
    faiss.ParameterSpace().set_index_parameters(index, settings)
    faiss.write_index(index, f"search/{number}.faiss")
    found = faiss.read_index(f"search/{number}.faiss").search(queries, 5)[1]
    cases.append(
        {"kind": recipe.replace("OPQ3", "Linear6"), "found": [[str(i) for i in ids if i >= 0] for ids in found]}
    )
Path("search/found.json").write_text(
    json.dumps({"queries": np.round(queries.astype(float), 2).tolist(), "cases": cases}, separators=(",", ":")) + "\n"
)
