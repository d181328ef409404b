"""Writes the indexes in this folder. They were made with FAISS 1.10."""
import faiss
import numpy as np

X = ((np.arange(12)[:, None] * 7 + np.arange(4) * 3) % 16 / 4 - 2 + np.arange(12)[:, None]).astype("float32")
IDS = 2**60 + 7 * np.arange(12)


def write(name, recipe, ids=None, metric=faiss.METRIC_L2):
    index = faiss.index_factory(4, recipe, metric)
    index.train(X)
    index.add(X) if ids is None else index.add_with_ids(X, ids)
    if name == "ivf-hash":
        index.set_direct_map_type(faiss.DirectMap.Hashtable)
    faiss.write_index(index, name + ".faiss")


write("flat", "Flat", metric=faiss.METRIC_INNER_PRODUCT)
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

# With few of its lists in use, an index saves their sizes sparsely.
far = faiss.IndexFlatL2(4)
far.add(np.arange(8, dtype="float32")[:, None].repeat(4, 1) * 100)
sparse = faiss.IndexIVFFlat(far, 4, 8)
sparse.add(X)
faiss.write_index(sparse, "ivf-sparse.faiss")
faiss.write_index_binary(faiss.IndexBinaryFlat(8), "binary.faiss")
