package pickle

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/unpickle"
)

// known matches what Python, NumPy and PyTorch name when they save plain data.
// None of it is called: this package builds what the call would have.
var known = regexp.MustCompile(`^(` +
	`(builtins|__builtin__)\.(set|frozenset|bytes|bytearray|list|dict|int|long|float)|_codecs\.encode|collections\.(OrderedDict|defaultdict)|` +
	`numpy\.(ndarray|dtype|matrix|memmap)|numpy\._?core\.(multiarray\.(_reconstruct|scalar)|numeric\._frombuffer)|` +
	`torch\._utils\._rebuild_(tensor(_v[23])?|parameter)|torch\.(Size|\w+Storage|(b?float|u?int)\d\w*)|torch\.storage\.(UntypedStorage|_load_from_bytes)` +
	`)$`)

// admit refuses any other class, and says what to save in its place.
func admit(class unpickle.Global) error {
	if known.MatchString(string(class)) {
		return nil
	}
	advice := "take out the vectors, and " + dtype.Resave
	for prefix, better := range map[string]string{
		"pandas.":      "save the table with DataFrame.to_parquet",
		"scipy.sparse": "save the matrix with scipy.sparse.save_npz",
		"torch.nn.":    "save its state_dict()",
		"gensim.":      "save the vectors with save_word2vec_format",
		"langchain":    "the vectors are in the .faiss file beside it",
	} {
		if strings.HasPrefix(string(class), prefix) {
			advice = better
		}
	}
	return fmt.Errorf("the pickle holds the class %s, and only arrays, tensors, lists and dicts are read, since nothing in a pickle is run; %s", cell.Quote(class), advice)
}

// baseName returns a class's name without its module, which differs between versions.
func baseName(class unpickle.Global) string {
	return string(class[strings.LastIndexByte(string(class), '.')+1:])
}

// resolve returns what a call would have made: a tensor, or a plain value. Other values stay as they are.
func (d *document) resolve(v unpickle.Value) (unpickle.Value, error) {
	o, ok := v.(*unpickle.Object)
	if ok && baseName(o.Class) == "_rebuild_parameter" {
		o, ok = at(o.Args, 0).(*unpickle.Object)
	}
	if !ok {
		return v, nil
	}
	switch baseName(o.Class) {
	case "_reconstruct":
		return reconstructed(o)
	case "_frombuffer":
		return fromBuffer(o.Args)
	case "scalar":
		return ndarray(at(o.Args, 1), at(o.Args, 0), unpickle.Tuple{}, false)
	case "_rebuild_tensor", "_rebuild_tensor_v2", "_rebuild_tensor_v3":
		return d.rebuilt(o)
	case "OrderedDict", "defaultdict":
		return orderedDict(o)
	case "encode", "bytes", "bytearray":
		return bytesOf(o)
	}
	return o, nil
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
