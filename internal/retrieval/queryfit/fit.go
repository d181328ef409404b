package queryfit

import (
	"context"

	"example.com/embedverify/internal/stats"
)

const (
	// fullExcess is about the least excess, in either statistic, that sound queries have on public sets of 64 dimensions or more,
	// even with no row on their subject. Those of another model have about none. The line between them is drawn at half.
	fullExcess = 0.4
	// ofOwn is the share of the excess of a corpus's own rows that is full, where that is less, as it is in few dimensions.
	// Queries on another subject then have about a third of its gain.
	ofOwn = 1.0 / 3

	// MinQueries and MinRows are the fewest distinct ones whose spread can be estimated.
	MinQueries, MinRows = 5, 40
	// MaxQueries leave the gain within about 0.05, and quickRows settle it for most sound queries.
	MaxQueries, quickRows = 400, 1024
)

// telling is the excess that a corpus's own rows must have, for queries without any to be known as another model's.
// The gain's puts the line at 0.05, which an unrelated basis seldom reaches by luck. The best score's is
// higher: where rows have no close neighbours, sound queries on another subject have next to no excess.
var telling = [Statistics]float64{Gain: 0.3, Best: 1}

// A Fit says how well some queries belong to a corpus.
type Fit struct {
	Lifts [Statistics]Lift
	// By is the statistic that decides, and Rows how many were scored.
	By   Statistic
	Rows int
	// Shortfall is the share of the full excess that is lacking: 0 for sound queries, and 1 for scrambled ones.
	Shortfall stats.Estimate
	// Blind is set if the queries fall short, but the corpus's own rows would not do much better.
	Blind bool
}

// Measure sets distinct queries against distinct rows. Both have unit norm, and are in random order.
// The queries fit if either statistic shows it.
func Measure(ctx context.Context, rows, queries [][]float32, seed uint64) (f Fit, err error) {
	queries = queries[:min(len(queries), MaxQueries)]
	for _, n := range []int{min(quickRows, len(rows)), len(rows)} {
		if n == f.Rows {
			break
		}
		if f.Lifts, err = standardized(rows[:n]).lifts(ctx, queries, seed); err != nil {
			return f, err
		}
		if f.By, f.Rows = Gain, n; f.Lifts[Best].Excess.Low > f.Lifts[Gain].Excess.Low {
			f.By = Best
		}
		if f.Shortfall = shortfall(f.Lifts[f.By], fullExcess); f.Shortfall.High == 0 {
			return f, nil
		}
	}
	if f.Shortfall.High <= 0.5 {
		return f, nil
	}
	// Some rows of the corpus, held out, show which statistic can tell here.
	held := min(MaxQueries/2, len(rows)/4)
	own, err := standardized(rows[held:]).lifts(ctx, rows[:held], seed)
	if err != nil {
		return f, err
	}
	other := Best
	if f.By = Gain; own[Gain].Excess.Low < telling[Gain] {
		f.By, other = Best, Gain
	}
	f.Blind = own[f.By].Excess.Low < telling[f.By]
	// The other statistic is too noisy to convict, but may acquit: a direction that only the corpus has lowers the gain.
	a, b := shortfall(f.Lifts[f.By], min(fullExcess, ofOwn*max(own[f.By].Excess.Value, telling[f.By]))), shortfall(f.Lifts[other], fullExcess)
	f.Shortfall = stats.Estimate{Value: min(a.Value, b.Value), Low: min(a.Low, b.Value), High: min(a.High, b.High)}
	return f, nil
}

func shortfall(l Lift, full float64) stats.Estimate {
	e := l.Excess
	return stats.Estimate{Value: 1 - e.Value/full, Low: 1 - e.High/full, High: 1 - e.Low/full}.Clip(0, 1)
}
