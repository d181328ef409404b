package codec

import (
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
	// Short is set on unit queries whose products are summed in float32, as an engine sums them.
	Short bool

	// centred holds the rows before a projection, and components the principal ones before they are normalised.
	centred, components f32.Matrix
}

// Views holds a view for each stage of a plan.
type Views []View

// Score returns how near row j of rows is to query i of v: the higher, the nearer.
func (v *View) Score(i int, rows *View, j int) float64 {
	if v.Short {
		return float64(f32.FastDot(v.Rows.Row(i), rows.Rows.Row(j))) + v.Bias[i] + rows.Bias[j]
	}
	if v.Bits.Words == 0 {
		return f32.Dot(v.Rows.Row(i), rows.Rows.Row(j)) + v.Bias[i] + rows.Bias[j]
	}
	differ, row := 0, rows.Bits.Row(j)
	for k, word := range v.Bits.Row(i) {
		differ += bits.OnesCount32(word ^ row[k])
	}
	return float64(-differ)
}

// mapRows fills each row of v from the same row of another view.
func (v *View) mapRows(from *View, m Metric, change func(dst, row []float32)) {
	v.Rows.Rows = from.Rows.Rows
	for i := range from.Rows.Rows {
		change(v.Rows.Row(i), from.Rows.Row(i))
	}
	v.setBias(m)
}

// setBias makes the score −‖q − x‖²/2 under [L2].
func (v *View) setBias(m Metric) {
	if m != L2 {
		return
	}
	for i := range v.Rows.Rows {
		v.Bias[i] = -f32.Dot(v.Rows.Row(i), v.Rows.Row(i)) / 2
	}
}

// setExactBias is for the rows as they are. Under [Cosine] their score is −‖q − x‖²/2 too, which is the
// cosine less 1. The inner product itself would be blurred by the rounding of each row's norm, which
// can be more than all that tells the rows apart.
func (v *View) setExactBias(m Metric) {
	if m != Dot {
		v.setBias(L2)
	}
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
	return v
}

// Encode fills every view from the rows of the first, which are of unit norm under [Cosine].
func (p *Plan) Encode(v Views) {
	for stage := range p.Stages {
		p.EncodeStage(v, stage)
	}
}

// EncodeStage fills one view from those before it.
func (p *Plan) EncodeStage(v Views, stage int) {
	switch s := p.Stages[stage]; {
	case stage == 0:
		v[0].setExactBias(p.Metric)
	case s.Wider > 0:
		new(truncation).rows(&v[stage], &View{Rows: v[s.Wider].components}, p.Metric)
	default:
		s.Coder.rows(&v[stage], &v[s.Parent], p.Metric)
	}
}

// Queries returns the queries that each stage is searched with.
func (p *Plan) Queries(queries f32.Matrix) Views {
	v := Views{{Rows: queries, Bias: make([]float64, queries.Rows)}}
	v[0].setExactBias(p.Metric)
	for i, s := range p.Stages[1:] {
		view := v[s.Parent]
		if !s.Rounds() {
			view = p.newView(i+1, queries.Rows)
			code := s.Coder.rows
			if own, ok := s.Coder.(queryCoder); ok {
				code = own.queries
			}
			code(&view, &v[s.Parent], p.Metric)
		}
		view.Short = p.Metric == Cosine && (s.Rounds() || s.is(reduces))
		v = append(v, view)
	}
	return v
}
