package codec

import (
	"bytes"
	"encoding/gob"

	"example.com/embedverify/internal/linalg/f32"
)

// A plan travels with all that it has learned, since another processor might round a fit otherwise.

// GobEncode implements [gob.GobEncoder].
func (c Codec) GobEncode() ([]byte, error) { return []byte(c.String()), nil }

// GobDecode implements [gob.GobDecoder].
func (c *Codec) GobDecode(name []byte) (err error) {
	*c, err = Parse(string(name))
	return err
}

type storedStage struct {
	Parent, Dims, Size int
	Kind               kind
	Learned            bool
	Centre, Low, Gap   []float32
	Basis              []f32.Panel
}

// GobEncode implements [gob.GobEncoder].
func (s *Stage) GobEncode() ([]byte, error) {
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(storedStage{s.Parent, s.Dims, s.size, s.kind, s.learned, s.centre, s.low, s.gap, s.basis})
	return b.Bytes(), err
}

// GobDecode implements [gob.GobDecoder].
func (s *Stage) GobDecode(data []byte) error {
	var t storedStage
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&t)
	*s = Stage{Parent: t.Parent, Dims: t.Dims, step: step{t.Kind, t.Size}, learned: t.Learned, centre: t.Centre, low: t.Low, gap: t.Gap, basis: t.Basis}
	return err
}
