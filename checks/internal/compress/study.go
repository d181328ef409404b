package compress

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/compress"
	"example.com/embedverify/internal/retrieval/forecast"
)

// A study is a search of the corpus under every codec, and what follows from it.
type study struct {
	*compress.Study
	// trials holds one for each codec and rescoring factor.
	trials [][]trial
}

// A trial is an option, with each query's recall as measured, and as the law predicts it.
type trial struct {
	option
	measured, predicted []float64
}

// studied also records the recalls, so that a report has them whichever check is selected.
var studied = check.Shared[*study]{Compute: runStudy}

func runStudy(ctx context.Context, p *check.Pass) (*study, error) {
	o := p.Settings.Search.WithDefaults()
	codecs, err := codec.ParseAll(o.Codecs)
	if err != nil {
		return nil, err
	}
	options := compress.Options{
		K: o.K, Metric: codec.Metric(o.Metric), Codecs: codecs, Rescore: o.Rescore,
		Forecast: len(o.Rows) > 0, Seed: p.Settings.Seed, Progress: p.Settings.Progress,
	}
	var grader *grader
	if p.Input.Corpus.Judgements != nil {
		if grader, err = newGrader(ctx, p); err != nil {
			return nil, err
		}
		options.Name = grader.name
	}
	found, err := compress.Run(ctx, p.Input.Corpus.Rows, p.Input.Corpus.Queries, options)
	if err != nil {
		return nil, check.BadInput(err)
	}
	surveys, err := prepared.Surveys.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	if found.HeldOut == 0 {
		surveys[p.Input.Corpus] = prepared.Survey{Read: found.Corpus, Sample: found.Sample}
	}
	s := &study{Study: found, trials: make([][]trial, len(found.Codecs))}
	s.describe(p)
	if grader != nil {
		if err := grader.start(p, s); err != nil {
			return nil, err
		}
	}
	done := p.Counter("predicting", len(s.Codecs)*len(o.Rescore))
	for c, name := range s.Codecs {
		for _, rescore := range o.Rescore {
			t := trial{measured: s.Recalls(c, rescore)}
			if t.predicted, err = s.Predicted(ctx, c, rescore, 1); err != nil {
				return nil, err
			}
			given := option{codec: name.String(), engines: name.Engines(), rescore: rescore, bytes: name.Bytes(s.Corpus.Dims), rows: s.Rows, recall: s.Recall(c, rescore)}
			m := given.measure(s.Queries)
			m.Predicted = new(stat.Mean(t.predicted, nil))
			p.Measure(m)
			if grader != nil {
				given.relevance = grader.cost(p, given, s.Ranked(c, rescore), s.K)
			}

			// The target is judged on the largest corpus, where recall is least.
			t.option = given
			for i, recall := range s.Forecasts(c, rescore, o.Rows) {
				ahead := given
				ahead.rows, ahead.recall, ahead.forecast = o.Rows[i], recall, true
				if p.Measure(ahead.measure(s.Queries)); ahead.rows > s.Rows {
					t.option = ahead
				}
			}
			s.trials[c] = append(s.trials[c], t)
			done()
		}
	}
	return s, nil
}

func (s *study) describe(p *check.Pass) {
	prepared.Describe(p, "corpus", s.Corpus)
	if s.HeldOut == 0 {
		prepared.Describe(p, "queries", s.Given)
	} else {
		p.Warn(fmt.Sprintf("%s rows were held out as queries; real queries often lie further from the corpus, and lose more, so give --queries if you have some",
			display.Count(s.HeldOut)))
	}
	if s.Saturated {
		p.Warn("some values may pass 65,504, the largest float16, and are clipped to it; try bfloat16")
	}
	if sizes := p.Settings.Search.WithDefaults().Rows; len(sizes) > 0 && sizes[len(sizes)-1]/forecast.Farthest > s.Rows {
		p.Warn(fmt.Sprintf("the forecast is for %s times the rows given, and has been tested up to %d times; go by its interval, which more rows will narrow",
			display.Count(sizes[len(sizes)-1]/s.Rows), forecast.Farthest))
	}
}
