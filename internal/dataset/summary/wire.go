package summary

import (
	"bytes"
	"encoding/gob"
)

// wire is a census on its way to another process of the same program. It is no lasting format.
type wire struct {
	Options Options
	Summary Summary
	Sparse  bool
	Digest  uint64
	Classes []wireClass
	Seen    []wireSighting
	Kept    []wireCandidate
	Scatter scatter
	Wanted  wanted
}

type wireClass struct {
	Name         string
	Rows, Usable int
}

type wireSighting struct {
	Hash       uint64
	Row, Class int
}

type wireCandidate struct {
	Row  Row
	Hash uint64
}

// MarshalBinary encodes a census that has not been finished, so that shards can be counted on many machines and merged on one.
func (c *Census) MarshalBinary() ([]byte, error) {
	w := wire{Options: c.options, Summary: c.sum, Sparse: c.sparse, Digest: c.digest, Scatter: c.scatter, Wanted: c.wanted}
	for _, class := range c.classes {
		w.Classes = append(w.Classes, wireClass{class.name, class.rows, class.usable})
	}
	for hash, first := range c.seen {
		w.Seen = append(w.Seen, wireSighting{hash, first.row, first.class})
	}
	for _, row := range c.candidates() {
		w.Kept = append(w.Kept, wireCandidate{row.Row, row.hash})
	}
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(&w)
	return b.Bytes(), err
}

// UnmarshalBinary decodes what [Census.MarshalBinary] gave.
func (c *Census) UnmarshalBinary(data []byte) error {
	var w wire
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&w); err != nil {
		return err
	}
	*c = *New(w.Options)
	c.sum, c.sparse, c.digest, c.scatter = w.Summary, w.Sparse, w.Digest, w.Scatter
	c.wanted.merge(w.Wanted, 0)
	for _, class := range w.Classes {
		i := c.class(class.Name)
		c.classes[i].rows, c.classes[i].usable = class.Rows, class.Usable
	}
	for _, first := range w.Seen {
		c.seen[first.Hash] = sighting{first.Row, first.Class}
	}
	for _, kept := range w.Kept {
		c.offer(&candidate{kept.Row, kept.Hash, c.key(kept.Hash)})
	}
	return nil
}
