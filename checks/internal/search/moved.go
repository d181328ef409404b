package search

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/search"
	"example.com/embedverify/internal/retrieval/topk"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

const (
	// keptQueries is how many a report remembers: those whose ids have the highest hashes.
	keptQueries = 200
	// sketchWidth directions give a cosine distance to about a quarter of itself.
	sketchWidth = 32
	// stillDistance is the greatest cosine distance that rounding explains. Values in bfloat16 are within 10⁻⁵ of their own.
	stillDistance = 0.001
)

// sketches holds projections of unit queries, as float32, by the hashes of their ids.
type sketches map[string][]byte

func keyOf(id string) string { return strconv.FormatUint(xxhash.Sum64String(id), 36) }

// sketchesOf returns the sketches to keep, and those of the queries that an earlier run has. No seed changes the directions.
func sketchesOf(q *search.Named, earlier sketches) (kept, again sketches) {
	directions, rng := f32.New(sketchWidth, q.Dims), seed.Rand(uint64(q.Dims), "query sketches")
	for d := range sketchWidth {
		for j := range q.Dims {
			directions.Row(d)[j] = float32(2*rng.IntN(2) - 1)
		}
	}
	sketch := func(query int) (b []byte) {
		x := q.Vectors.Row(query)
		for d := range sketchWidth {
			b = binary.LittleEndian.AppendUint32(b, math.Float32bits(float32(f32.Dot(directions.Row(d), x)/max(f32.Norm(x), math.SmallestNonzeroFloat32))))
		}
		return b
	}
	kept, again = sketches{}, sketches{}
	highest := topk.New(keptQueries)
	for i, id := range q.IDs {
		if highest.Offer(i, float64(xxhash.Sum64String(id))); len(earlier[keyOf(id)]) == 4*sketchWidth {
			again[keyOf(id)] = sketch(i)
		}
	}
	for _, i := range highest.Rows() {
		kept[keyOf(q.IDs[i])] = sketch(i)
	}
	return kept, again
}

// cosineDistance estimates 1 − cos θ, which for unit vectors is half their squared distance.
func cosineDistance(a, b []byte) (sum float64) {
	at := func(sketch []byte, d int) float64 {
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(sketch[4*d:])))
	}
	for d := range sketchWidth {
		gap := at(a, d) - at(b, d)
		sum += gap * gap
	}
	return sum / (2 * sketchWidth)
}

// checkMoves compares queries that have ids with their selves in an earlier run, and keeps them for a later one.
func checkMoves(p *check.Pass, q *search.Named) error {
	var earlier sketches
	found, err := p.Earlier(&earlier)
	if err != nil {
		return err
	}
	if !q.HasIDs {
		if found {
			p.Warn("the queries are not compared with those of the baseline, which has their ids; give --query-ids")
		}
		return nil
	}
	kept, again := sketchesOf(q, earlier)
	if p.Keep(kept); !found || p.Settings.NewModel {
		return nil
	}
	if len(again) == 0 {
		p.Warn("the queries are not compared with those of the baseline, since it has none of their ids")
		return nil
	}
	var moves []float64
	for key, now := range again {
		if d := cosineDistance(now, earlier[key]); d > stillDistance {
			moves = append(moves, d)
		}
	}
	f := finding.Of(stats.SampledShare(len(moves), len(again), len(q.IDs)), 0)
	f.Case, f.Note = "moved", fmt.Sprintf("%s of the %s queries that the baseline has too have moved", display.Count(len(moves)), display.Count(len(again)))
	if len(moves) > 0 {
		f.Note += fmt.Sprintf(", by a median cosine distance of %.2g", min(stats.Median(moves), 2))
	}
	f.Causes = []check.Cause{{
		Cause: string(diagnose.RowsChanged), Rows: len(moves), Note: f.Note,
		Advice: "look for a prefix or an instruction that was lost or added, or a change of pooling; if the model is meant to be new, give --new-model",
	}}
	p.Report(f)
	return nil
}
