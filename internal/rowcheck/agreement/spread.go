package agreement

import (
	"bytes"
	"context"
	"encoding/gob"
)

// A Spread is an input whose shards are read on other machines.
type Spread interface {
	// Score is [Model.Score] on every shard, merged. Batch has the rising numbers of the rows that are new or edited.
	Score(ctx context.Context, m *Model, batch []int) (*Tally, error)
	// Fill reads the rows that have the given numbers, which are consecutive.
	Fill(ctx context.Context, window []Row) error
}

// fields lists what [Model.Score] needs, which is all of a model that is sent to another process.
func (m *Model) fields() []any {
	s, l := &m.space, &m.lexicon
	return []any{
		&s.dims, &s.panels, &s.centre, &s.deviation, &l.index, &l.vectors, &l.mass, &l.unknownMass,
		&m.limit, &m.lowCoverage, &m.lowLead, &m.highRadius,
	}
}

// GobEncode encodes enough of a model to score rows, and not to judge a tally.
func (m *Model) GobEncode() ([]byte, error) { return encode(m.fields()...) }

// GobDecode is the inverse of [Model.GobEncode].
func (m *Model) GobDecode(data []byte) error { return decode(data, m.fields()...) }

type wireRun struct {
	First int
	// Marks has two bytes for each row: its grade, and twice its kind plus 1 if it is new.
	Marks []byte
}

type wireSuspect struct {
	Row               int
	Key               uint64
	Fit               float64
	New               bool
	Predicted, Vector []float32
}

// GobEncode encodes a tally, to be merged in another process.
func (t *Tally) GobEncode() ([]byte, error) {
	runs, suspects := make([]wireRun, len(t.runs)), []wireSuspect{}
	for i, r := range t.runs {
		runs[i].First = r.first
		for _, k := range r.marks {
			flags := 2 * byte(k.kind)
			if k.isNew {
				flags++
			}
			runs[i].Marks = append(runs[i].Marks, byte(k.grade), flags)
		}
	}
	for _, s := range t.suspects() {
		suspects = append(suspects, wireSuspect{s.row, s.key, s.fit, s.isNew, s.predicted, s.vector})
	}
	return encode(runs, suspects)
}

// GobDecode is the inverse of [Tally.GobEncode].
func (t *Tally) GobDecode(data []byte) error {
	var runs []wireRun
	var suspects []wireSuspect
	err := decode(data, &runs, &suspects)
	for _, r := range runs {
		marks := make([]mark, len(r.Marks)/2)
		for i := range marks {
			marks[i] = mark{grade: int8(r.Marks[2*i]), kind: kind(r.Marks[2*i+1] / 2), isNew: r.Marks[2*i+1]%2 == 1}
		}
		t.runs = append(t.runs, run{r.First, marks})
	}
	for _, s := range suspects {
		pool := &t.old
		if s.New {
			pool = &t.new
		}
		pool.add(suspect{row: s.Row, key: s.Key, fit: s.Fit, isNew: s.New, predicted: s.Predicted, vector: s.Vector})
	}
	return err
}

func encode(values ...any) ([]byte, error) {
	var b bytes.Buffer
	e := gob.NewEncoder(&b)
	for _, v := range values {
		if err := e.Encode(v); err != nil {
			return nil, err
		}
	}
	return b.Bytes(), nil
}

func decode(data []byte, into ...any) error {
	d := gob.NewDecoder(bytes.NewReader(data))
	for _, v := range into {
		if err := d.Decode(v); err != nil {
			return err
		}
	}
	return nil
}
