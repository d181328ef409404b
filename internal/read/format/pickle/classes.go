package pickle

import (
	"errors"
	"fmt"
	"math/big"
	"path"
	"strings"

	"example.com/embedverify/internal/read/unpickle"
)

// maxWrappers bounds how deep known classes may lie in one another, as a Series holds a Categorical that holds an Index.
const maxWrappers = 8

// resolve returns what a call would have made, if its class is one of plain data: a tensor,
// or a plain value. Nothing is called. Any other object is opaque, and stays as it is.
func (d *document) resolve(v unpickle.Value) (unpickle.Value, error) {
	o, ok := v.(*unpickle.Object)
	if !ok {
		if isNA(v) {
			return nil, nil
		}
		return v, nil
	}
	if d.depth == maxWrappers {
		return nil, errors.New("the pickle is damaged: an object holds itself")
	}
	d.depth++
	defer func() { d.depth-- }()
	switch name := o.Class.Name(); library(o.Class) + " " + name {
	case "numpy _reconstruct":
		return reconstructed(o)
	case "numpy _frombuffer":
		return fromBuffer(o.Args)
	case "numpy scalar":
		if element, ok := at(o.Args, 0).(*unpickle.Object); ok && textOf(at(element.Args, 0)) != "O8" {
			return ndarray(at(o.Args, 1), element, unpickle.Tuple{}, false)
		}
	case "joblib " + unpickle.JoblibArray, "sklearn " + unpickle.JoblibArray:
		if _, isRaw := at(o.Args, 0).(unpickle.Bytes); isRaw {
			a := o.Attributes()
			return ndarray(o.Args[0], a.Get("dtype"), a.Get("shape"), textOf(a.Get("order")) == "F")
		}
		return d.resolve(at(o.Args, 0))
	case "torch _rebuild_parameter":
		return d.resolve(at(o.Args, 0))
	case "torch _rebuild_tensor", "torch _rebuild_tensor_v2", "torch _rebuild_tensor_v3":
		return d.rebuilt(o)
	case "collections OrderedDict", "collections defaultdict":
		return orderedDict(o)
	case "_codecs encode", "builtins bytes", "builtins bytearray":
		return bytesOf(o)
	case "uuid UUID":
		return uuidOf(o), nil
	case "pathlib PosixPath", "pathlib PurePosixPath":
		return pathOf(o), nil
	case "langchain Document", "langchain _DocumentWithState":
		return recordOf(o), nil
	case "langchain InMemoryVectorStore":
		return o.Attributes().Get("store"), nil
	}
	if from := library(o.Class); from == "pandas" || from == "pyarrow" {
		return d.pandasColumn(o)
	}
	return o, nil
}

// library names the package of a class, by one name for all its versions.
func library(class unpickle.Global) string {
	switch name := class.Package(); {
	case name == "__builtin__":
		return "builtins"
	case strings.HasPrefix(name, "langchain"):
		return "langchain"
	default:
		return name
	}
}

// pathOf spells a path, which is saved as its parts.
func pathOf(o *unpickle.Object) unpickle.Value {
	var parts []string
	for _, part := range sample(o.Args) {
		parts = append(parts, textOf(part))
	}
	return unpickle.String(path.Join(parts...))
}

// uuidOf spells a UUID, which is saved as an integer.
func uuidOf(o *unpickle.Object) unpickle.Value {
	switch n := o.Attributes().Get("int").(type) {
	case unpickle.Int, unpickle.BigInt:
		if x, ok := new(big.Int).SetString(fmt.Sprint(n), 10); ok {
			s := fmt.Sprintf("%032x", x)
			return unpickle.String(s[:8] + "-" + s[8:12] + "-" + s[12:16] + "-" + s[16:20] + "-" + s[20:])
		}
	}
	return o
}

// orderedDict also reads the form of Python 2, whose argument is a list of pairs.
func orderedDict(o *unpickle.Object) (unpickle.Value, error) {
	list, ok := at(o.Args, 0).(*unpickle.List)
	if !ok {
		return &o.Items, nil
	}
	pairs, err := list.Items()
	dict := &unpickle.Dict{}
	for _, item := range pairs {
		pair, err := head(item, 2)
		if err != nil {
			return nil, err
		}
		dict.Keys, dict.Values = append(dict.Keys, at(pair, 0)), append(dict.Values, at(pair, 1))
	}
	return dict, err
}
