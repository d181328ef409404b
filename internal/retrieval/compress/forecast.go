package compress

import (
	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/internal/retrieval/forecast"
	"example.com/embedverify/internal/retrieval/search"
	"example.com/embedverify/internal/stats"
)

// Forecasts returns a codec's recall on a corpus of each of the given sizes.
func (s *Study) Forecasts(codec, rescore int, sizes []int) []stats.Estimate {
	if len(sizes) == 0 {
		return nil
	}
	pilot := forecast.Pilot{
		Rows: s.Rows, K: s.K, Rescore: rescore, Recall: s.Recall(codec, rescore), Rounding: s.law.rounding[codec],
		Recalls: func(parts, k, found int) []float64 { return meanRecalls(s.parts[parts], codec, k, found) },
	}
	if quarter := s.quarterStep(codec); quarter > 0 {
		pilot.Widening = s.plan.Step(codec, search.Joined(s.ranges)) / quarter
	}
	if r, vectors := s.refit, s.Codecs[codec].Trained(); vectors > 0 {
		pilot.Training = &forecast.Training{
			Vectors: vectors, Sampled: r.sampled, Rows: r.seen.Rows, K: r.k,
			Seen: r.seen.Recalls(codec, r.k, r.k), Unseen: r.unseen.Recalls(codec, r.k, r.k),
		}
	}
	forecasts := make([]stats.Estimate, len(sizes))
	for i, rows := range sizes {
		forecasts[i] = pilot.At(rows)
	}
	return forecasts
}

// quarterStep returns the mean step that a codec would have on one fold, or 0 if it has no levels.
func (s *Study) quarterStep(codec int) (mean float64) {
	for _, ranges := range s.ranges {
		mean += s.plan.Step(codec, ranges) / float64(len(s.ranges))
	}
	return mean
}

func meanRecalls(parts []*search.State, codec, k, found int) []float64 {
	mean := make([]float64, len(parts[0].Lists))
	for _, part := range parts {
		if part.Rows < k {
			return nil
		}
		floats.AddScaled(mean, 1/float64(len(parts)), part.Recalls(codec, k, found))
	}
	return mean
}
