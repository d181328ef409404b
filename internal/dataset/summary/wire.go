package summary

import (
	"bytes"
	"cmp"
	"encoding/gob"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/spill"
)

// wire is a builder on its way to another process of the same program. It is no lasting format.
type wire struct {
	Options Options
	Summary Summary
	Sparse  bool
	Digest  uint64
	Classes []wireClass
	Seen    []spill.Keyed[sighting]
	Kept    []*candidate
	Scatter scatter
	Wanted  wanted
}

type wireClass struct {
	Name         string
	Rows, Usable int
}

// MarshalBinary encodes a builder that has not been finished, so that shards can be counted on many machines and merged on one.
func (c *Builder) MarshalBinary() ([]byte, error) {
	w := wire{Options: c.options, Summary: c.sum, Sparse: c.sparse, Digest: c.digest, Scatter: c.scatter, Wanted: c.wanted}
	for _, class := range c.classes {
		w.Classes = append(w.Classes, wireClass{class.name, class.rows, class.usable})
	}
	for r := range c.sightings.All {
		w.Seen = append(w.Seen, *r)
	}
	w.Kept = c.candidates()
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(&w)
	return b.Bytes(), err
}

// UnmarshalBinary decodes what [Builder.MarshalBinary] gave.
func (c *Builder) UnmarshalBinary(data []byte) error {
	var w wire
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&w); err != nil {
		return err
	}
	*c = *New(w.Options)
	c.sum, c.sparse, c.digest, c.scatter = w.Summary, w.Sparse, w.Digest, w.Scatter
	c.sum.Sketches = cmp.Or(c.sum.Sketches, &sketch.Table{}) // An empty one is not sent.
	c.wanted.merge(w.Wanted, 0)
	for _, class := range w.Classes {
		i := c.class(class.Name)
		c.classes[i].rows, c.classes[i].usable = class.Rows, class.Usable
	}
	for _, r := range w.Seen {
		c.sightings.Add(r.Key, r.Value, nil)
	}
	for _, kept := range w.Kept {
		c.offer(kept)
	}
	return nil
}
