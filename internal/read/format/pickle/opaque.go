package pickle

import (
	"fmt"
	"slices"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/format/arrayfile"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/read/unpickle"
)

// obscure marks an array as one of objects of an unknown class. They are in the way only if the vectors may be in them.
func (l *layout) obscure(a *arrayfile.Array, o *unpickle.Object) {
	a.Opaque, a.Rival = unknown(o.Class), l.holdsNumbers(o, map[unpickle.Value]bool{}, 0)
}

// unknown says why a class is not read, and what to do.
func unknown(class unpickle.Global) error {
	kind := map[string]string{
		"gensim": "a gensim model", "hnswlib": "an hnswlib index", "annoy": "an Annoy index",
		"qdrant_client": "a Qdrant store", "pymilvus": "a Milvus store", "lancedb": "a LanceDB store",
	}[library(class)]
	if kind != "" {
		return table.NotRead(fmt.Sprintf("%s (%s)", kind, cell.Quote(class)))
	}
	advice := "take out the vectors, and " + dtype.Resave
	switch library(class) {
	case "pandas", "pyarrow":
		advice = "save the table with DataFrame.to_parquet"
	case "scipy":
		advice = "save the matrix with scipy.sparse.save_npz"
	case "torch":
		advice = "save its state_dict(), or a dense tensor"
	}
	return fmt.Errorf("it holds the class %s, which is not read, since nothing in a pickle is run; %s", cell.Quote(class), advice)
}

// holdsNumbers reports whether there is as much as a short vector anywhere in a value.
func (l *layout) holdsNumbers(v unpickle.Value, seen map[unpickle.Value]bool, depth int) bool {
	const manyBytes = 256 // more than a hash, or than the state of a date
	if l.looks++; l.looks > maxLooks || depth > limit.Nesting {
		return true
	}
	switch v.(type) {
	case *unpickle.Object, *unpickle.Dict, *unpickle.List:
		if seen[v] {
			return false
		}
		seen[v] = true
	}
	var inside []unpickle.Value
	switch v, err := l.resolve(v); v := v.(type) {
	case *tensor:
		return v.element.IsNumber() && (v.element.IsFloat() || len(v.shape) > 1) && v.data.Size() >= int64(table.ManyColumns*v.element.Size)
	case unpickle.Bytes:
		return err != nil || v.Size() >= manyBytes
	case *unpickle.Object:
		inside = []unpickle.Value{v.Args, v.State, &v.Items, &v.Appended}
	case *unpickle.Dict:
		inside = sample(v.Values)
	case unpickle.Tuple, *unpickle.List:
		inside = l.head(v, sampleRows)
		isOther := func(item unpickle.Value) bool { _, ok := item.(unpickle.Float); return !ok && !isNumPyScalar(item) }
		if len(inside) >= table.ManyColumns && !slices.ContainsFunc(inside, isOther) {
			return true
		}
	default:
		return err != nil
	}
	return slices.ContainsFunc(inside, func(item unpickle.Value) bool { return l.holdsNumbers(item, seen, depth+1) })
}

func isNumPyScalar(v unpickle.Value) bool {
	o, ok := v.(*unpickle.Object)
	return ok && o.Class.Name() == "scalar"
}
