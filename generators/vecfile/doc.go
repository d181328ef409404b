// Package vecfile reads embedding sets, word tables and documents from the files
// that people have: NumPy, SciPy, PyTorch, FAISS, pickle, joblib, safetensors, Parquet, Arrow, CSV, TSV, JSON,
// word2vec, GloVe, fastText, fvecs, fbin and bare binary, plain or compressed.
//
// The format is told from the content. Where a file holds one plausible set of
// vectors, that is taken; where it holds several, the error lists them. A path
// may be a folder of shards, or "-" for standard input. No file is ever changed,
// and nothing in one is run.
package vecfile
