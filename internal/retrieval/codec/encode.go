package codec

import (
	"math"
	"math/bits"

	"example.com/embedverify/internal/linalg/f32"
)

// A View is some vectors as one stage sees them. Under every metric, a query
// and a row score their inner product plus the Bias of each; in a binary stage,
// they score minus their Hamming distance.
type View struct {
	Rows f32.Matrix
	Bits f32.Bits
	Bias []float64

	centred f32.Matrix
}

// Views holds a view for each stage of a plan.
type Views []View

// Score returns how near row j of rows is to query i of v: the higher, the nearer.
func (v *View) Score(i int, rows *View, j int) float64 {
	if v.Bits.Words == 0 {
		return f32.Dot(v.Rows.Row(i), rows.Rows.Row(j)) + v.Bias[i] + rows.Bias[j]
	}
	differ, row := 0, rows.Bits.Row(j)
	for k, word := range v.Bits.Row(i) {
		differ += bits.OnesCount32(word ^ row[k])
	}
	return float64(-differ)
}

// NewViews returns room to encode so many rows. The caller sets the Rows of the first view.
func (p *Plan) NewViews(rows int) Views {
	v := make(Views, len(p.Stages))
	for i := range v {
		v[i] = p.newView(i, rows)
	}
	return v
}

func (p *Plan) newView(stage, rows int) View {
	s, v := p.Stages[stage], View{Bias: make([]float64, rows)}
	switch {
	case s.Binary():
		v.Bits = f32.NewBits(rows, s.Dims)
	case stage > 0:
		v.Rows = f32.New(rows, s.Dims)
	}
	if s.fitted() {
		v.centred = f32.New(rows, p.Stages[s.Parent].Dims)
	}
	return v
}

// Encode fills every view from the rows of the first, which are of unit length under [Cosine].
func (p *Plan) Encode(v Views) {
	for i, s := range p.Stages {
		to, from := &v[i], &v[s.Parent]
		switch {
		case s.kind == rotatedBits:
			p.rotateRows(s, to, from)
		case s.Rounds():
			s.round(to, from)
			p.setBias(to)
		default:
			p.mapAlike(s, to, from)
		}
	}
}

// Queries returns the queries that each stage is searched with.
func (p *Plan) Queries(queries f32.Matrix) Views {
	v := make(Views, len(p.Stages))
	for i, s := range p.Stages {
		if s.Rounds() {
			v[i] = v[s.Parent]
			continue
		}
		v[i] = p.newView(i, queries.Rows)
		v[0].Rows = queries
		if s.kind == rotatedBits {
			p.rotateQueries(s, &v[i], &v[s.Parent])
		} else {
			p.mapAlike(s, &v[i], &v[s.Parent])
		}
	}
	return v
}

// mapAlike applies a step that treats rows and queries the same.
func (p *Plan) mapAlike(s *Stage, to, from *View) {
	if s.Binary() {
		to.Bits.Rows = from.Rows.Rows
		for i := range from.Rows.Rows {
			f32.Signs(to.Bits.Row(i), from.Rows.Row(i))
		}
		return
	}
	if s.size > 0 {
		p.reduce(s, to, from)
	}
	p.setBias(to)
}

// setBias makes the score −‖q − x‖²/2 under [L2].
func (p *Plan) setBias(v *View) {
	if p.Metric != L2 {
		return
	}
	for i := range v.Rows.Rows {
		v.Bias[i] = -f32.Dot(v.Rows.Row(i), v.Rows.Row(i)) / 2
	}
}

func (p *Plan) reduce(s *Stage, to, from *View) {
	to.Rows.Rows = from.Rows.Rows
	if s.kind == firstDims {
		for i := range from.Rows.Rows {
			copy(to.Rows.Row(i), from.Rows.Row(i))
		}
	} else {
		s.project(to, from)
	}
	if p.Metric != Cosine {
		return
	}
	for i := range to.Rows.Rows {
		row := to.Rows.Row(i)
		// A row that has nothing left stays as it is, and scores 0.
		if norm := f32.Norm(row); norm > 0x1p-126 {
			f32.Scale(row, row, float32(1/norm))
		}
	}
}

// project writes the rows in the stage's basis, about its centre if it has one.
func (s *Stage) project(to, from *View) {
	rows := from.Rows
	if s.centre != nil {
		to.centred.Rows = rows.Rows
		for i := range rows.Rows {
			row, centred := rows.Row(i), to.centred.Row(i)
			for k, c := range s.centre {
				centred[k] = row[k] - c
			}
		}
		rows = to.centred
	}
	to.Rows.Rows = rows.Rows
	f32.Project(to.Rows, rows, s.basis)
}

func (s *Stage) round(to, from *View) {
	to.Rows.Rows = from.Rows.Rows
	for i := range from.Rows.Rows {
		switch dst, row := to.Rows.Row(i), from.Rows.Row(i); s.kind {
		case half:
			f32.RoundHalf(dst, row)
		case brain:
			f32.RoundBrain(dst, row)
		default:
			f32.RoundLevels(dst, row, s.low, s.gap)
		}
	}
}

// rotateRows is RaBitQ (Gao and Long, 2024). With c the centre, P the rotation and
// r = x − c, the row becomes z = sign(Pr)·‖r‖²/‖Pr‖₁, and z·P(q − c) is an unbiased
// estimate of r·(q − c). The rest of the score is exact: r·c + q·c for an inner
// product, and −‖r‖²/2 − ‖q − c‖²/2 for a distance.
func (p *Plan) rotateRows(s *Stage, to, from *View) {
	const signBit = 1 << 31
	s.project(to, from)
	for i := range to.Rows.Rows {
		r, z := to.centred.Row(i), to.Rows.Row(i)
		square := f32.Dot(r, r)
		if to.Bias[i] = -square / 2; p.Metric != L2 {
			to.Bias[i] = f32.Dot(r, s.centre)
		}
		sign := r // r has served
		for k, x := range z {
			sign[k] = math.Float32frombits(math.Float32bits(x)&signBit | math.Float32bits(1))
		}
		if sum := f32.Dot(sign, z); sum > 0 {
			f32.Scale(z, sign, float32(square/sum))
		}
	}
}

func (p *Plan) rotateQueries(s *Stage, to, from *View) {
	s.project(to, from)
	for i := range to.Rows.Rows {
		if r := to.centred.Row(i); p.Metric == L2 {
			to.Bias[i] = -f32.Dot(r, r) / 2
		} else {
			to.Bias[i] = f32.Dot(from.Rows.Row(i), s.centre)
		}
	}
}
