package outlier

import (
	"bytes"
	"encoding/gob"
)

// wire is what [Cloud.Among] needs in another process of the same program. It is no lasting format.
type wire struct {
	Rows            []direction
	Nearest, Energy float64
}

// GobEncode implements [gob.GobEncoder].
func (c *Cloud) GobEncode() ([]byte, error) {
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(wire{c.rows, c.nearest, c.energy})
	return b.Bytes(), err
}

// GobDecode implements [gob.GobDecoder].
func (c *Cloud) GobDecode(data []byte) error {
	var w wire
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&w)
	*c = Cloud{rows: w.Rows, nearest: w.Nearest, energy: w.Energy}
	return err
}
