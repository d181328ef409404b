package summary

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/spill"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
)

// DefaultSample is how many rows are drawn unless the options say otherwise.
const DefaultSample = 2000

// Options shape the sample.
type Options struct {
	Seed uint64
	// Sample is the most rows to draw.
	Sample int
	// Classes are sure of a tenth of the sample each, if they have that many rows.
	Classes []string
	// Wanted lists ids. Their rows are kept beside the sample, if they are finite.
	Wanted []string
}

// A Row is one vector. If it is Sparse, Values holds the entries of the columns
// in Index, which rise strictly.
type Row struct {
	Values []float64
	Index  []int
	Sparse bool
	// Dims is the width of a sparse row.
	Dims int
	// ID, Group and Text are "" if the row has none.
	ID, Group, Text string
}

// Width returns the row's number of dimensions.
func (r Row) Width() int {
	if r.Sparse {
		return r.Dims
	}
	return len(r.Values)
}

// Clone returns a copy, which shares no memory with r.
func (r Row) Clone() Row {
	r.Values, r.Index = slices.Clone(r.Values), slices.Clone(r.Index)
	r.ID, r.Group, r.Text = strings.Clone(r.ID), strings.Clone(r.Group), strings.Clone(r.Text)
	return r
}

// Norm returns the row's Euclidean norm, which is NaN if any value is not finite.
func (r Row) Norm() float64 {
	if square := linalg.Dot(r.Values, r.Values); square > 1e-280 && square < 1e280 {
		return math.Sqrt(square)
	}
	if slices.ContainsFunc(r.Values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		return math.NaN()
	}
	return min(floats.Norm(r.Values, 2), math.MaxFloat64)
}

// A Builder counts and samples the rows that it is given, which must all have
// one width and be all dense or all sparse. Beyond the sample, it keeps a hash
// and a sketch for every row, on disk if they are many.
type Builder struct {
	sum       Summary
	salt      uint64
	sparse    bool
	recent    recent
	sightings spill.Sorter[sighting]
	copies    *spill.Table[copied]
	classes   []class
	// reserved lists the classes that keep rows of their own, but for those that the options name.
	reserved []int
	classOf  map[string]int
	pool     pool
	wanted   wanted
	scatter  scatter
	digest   uint64
	options  Options
}

// New returns an empty builder.
func New(o Options) *Builder {
	o.Sample = cmp.Or(o.Sample, DefaultSample)
	return &Builder{
		sum: Summary{Norms: Norms{Min: math.Inf(1)}, Sketches: &sketch.Table{}}, salt: seed.Derive(o.Seed, "census"), options: o,
		classOf: map[string]int{}, pool: pool{K: 2 * o.Sample}, wanted: newWanted(o.Wanted),
	}
}

// Add counts a row, which is null if it has no width. An empty label means that
// it has none. Add keeps no reference to r.
func (c *Builder) Add(r Row, label string) { c.AddGauged(r, r.Gauge(), label) }

// AddGauged is [Builder.Add] for a row that has been measured.
func (c *Builder) AddGauged(r Row, g Gauge, label string) {
	s, at := &c.sum, c.sum.Records()
	if s.Sketches.Add(g.entry, r.ID, r.Group); r.Width() == 0 {
		s.NonFinite.add(at)
		s.Nulls++
		c.digest = c.digest*digestBase + 1
		return
	}
	if s.Rows++; s.Rows == 1 {
		s.Dims, s.Head, c.sparse = r.Width(), head(r), r.Sparse
	}
	hash, norm := g.hash, g.entry.Norm
	labelHash := xxhash.Sum64String(label)
	c.digest = c.digest*digestBase + mix(hash+labelHash)
	class := c.class(label)
	c.classes[class].rows++

	if math.IsNaN(norm) {
		s.NonFinite.add(at)
		return
	}
	c.wanted.offer(at, r)
	s.Sum += g.sum
	s.Norms = Norms{min(s.Norms.Min, norm), s.Norms.Mean + norm, max(s.Norms.Max, norm)}
	if norm == 0 {
		s.Zero.add(at)
		return
	}
	known := !c.recent.add(hash)
	if c.sightings.Add(hash, sighting{labelHash, uint32(at), known}, nil); known {
		s.Repeats.add(at)
		return
	}
	c.classes[class].usable++
	if s.Usable++; s.Usable > c.options.Sample {
		c.startSketch()
	}
	key := c.key(hash)
	c.scatter.add(r, mix(key), 1)
	if c.pool.Wants(key) || c.classes[class].reserve.Wants(key) {
		c.offer(&candidate{Row: r.Clone(), Hash: hash, At: at, Class: class})
	}
}

// key places a row in the seed's random order.
func (c *Builder) key(hash uint64) uint64 { return mix(hash ^ c.salt) }

func head(r Row) []float64 {
	first := make([]float64, min(5, r.Width()))
	if !r.Sparse {
		copy(first, r.Values)
	}
	for k, j := range r.Index {
		if j < len(first) {
			first[j] = r.Values[k]
		}
	}
	return first
}

// mix is the finaliser of SplitMix64: a bijection that scrambles every bit.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

const namedOffenders = 5

func (o *Offenders) add(row int) {
	o.Count++
	o.name(row)
}

// name keeps row if it is among the first.
func (o *Offenders) name(row int) {
	if at, _ := slices.BinarySearch(o.First, row); at < namedOffenders {
		o.First = slices.Insert(o.First, at, row)
		o.First = o.First[:min(len(o.First), namedOffenders)]
	}
}
