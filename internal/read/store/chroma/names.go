package chroma

import (
	"errors"
	"io"

	"example.com/embedverify/internal/read/unpickle"
)

// parseNames returns the id of each label. Until 1.0 the file holds an object, and since then a dict.
func (x *index) parseNames(file *io.SectionReader) (map[int64]string, error) {
	root, err := unpickle.NewDecoder(file).Decode()
	if err != nil {
		return nil, err
	}
	if o, ok := root.(*unpickle.Object); ok {
		root = o.State
	}
	fields, ok := root.(*unpickle.Dict)
	if !ok {
		return nil, errors.New("it holds no dict")
	}
	applied, _ := fields.Get("max_seq_id").(unpickle.Int)
	x.applied = int64(applied)
	labels, ok := fields.Get("id_to_label").(*unpickle.Dict)
	if !ok {
		return nil, errors.New("it has no id_to_label")
	}
	ids := make(map[int64]string, len(labels.Keys))
	for i, key := range labels.Keys {
		id, isID := key.(unpickle.String)
		label, isLabel := labels.Values[i].(unpickle.Int)
		if !isID || !isLabel {
			return nil, errors.New("id_to_label is malformed")
		}
		ids[int64(label)] = string(id)
	}
	return ids, nil
}
