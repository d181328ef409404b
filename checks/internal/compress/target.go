package compress

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
)

// fell holds a recall to its baseline. A point is one neighbour lost in every ten queries for ten.
var fell = check.Rule{Drift: 0.01, Fell: "searches lose more neighbours, as they do when a corpus grows; try more bits or dimensions, or a higher --rescore"}

var _ = check.Register(check.Check{
	ID:    "compress/target",
	Needs: check.NeedsCorpus,
	Unit:  check.Share,
	Gate:  check.Gate{Floor: true, Measures: map[string]check.Rule{recallID: fell, forecastID: fell}},
	Doc: check.Doc{
		Claim: "A codec keeps the recall that --min-recall asks for.",
		Method: "Every query is searched exactly over the whole corpus, as it is and as each codec decodes it. Recall is the share of a query's " +
			"true k nearest that are among the codec's best k × rescore. Its interval is over the queries. The error is the shortfall below " +
			"--min-recall; with --rows, that of the forecast for the largest corpus, whose interval is one of 95%. Each codec that --codec names must reach the minimum with " +
			"one of the rescoring factors. If none is named, any one of the default codecs may. Without a minimum, recall is only measured.",
		Tolerance: "None: the minimum is yours. Against a baseline, a recall is worse if it falls by over a point, and clear of the old interval.",
		Failure: "Searches would lose more neighbours than you allow. A PASS is for exact search with queries like these: " +
			"an approximate index loses more on top, and rescoring needs the exact vectors kept somewhere.",
	},
	Run: target,
})

// usualRecall is the minimum for which the cheapest codec is named, if the user gives none.
const usualRecall = 0.95

func target(ctx context.Context, p *check.Pass) error {
	if p.Input.Corpus.Reference != nil {
		return ownTarget(ctx, p)
	}
	s, err := studied.Get(ctx, p)
	if err != nil {
		return err
	}
	byCodec := make([][]option, len(s.trials))
	for c, trials := range s.trials {
		for _, t := range trials {
			byCodec[c] = append(byCodec[c], t.option)
		}
	}
	asked := p.Settings.Search
	least, all := cmp.Or(asked.MinRecall, usualRecall), slices.Concat(byCodec...)
	if best, clears := choose(all, least); clears {
		p.Answer(fmt.Sprintf("%s is the cheapest that clears %.6g%%: %s. %s", best, 100*least, best.account(s.K), best.remarks()))
	} else {
		p.Answer(fmt.Sprintf("No codec clears %.6g%% with its whole interval. The nearest is %s: %s. %s", 100*least, best, best.account(s.K), best.remarks()))
	}
	switch {
	case asked.MinRecall == 0:
	case len(asked.Codecs) == 0:
		judge(p, "", all, s.Queries)
	default:
		for _, options := range byCodec {
			judge(p, options[0].codec, options, s.Queries)
		}
	}
	if asked.MinRecall == 0 {
		p.Measure(all[0].measure(s.Queries)) // The study has recorded it; to measure is to have run.
	}
	return nil
}

// judge reports how far the best of some options falls short of the minimum.
func judge(p *check.Pass, name string, options []option, queries int) {
	s := p.Settings.Search.WithDefaults()
	best, _ := choose(options, s.MinRecall)
	f := finding.Of(best.recall.Shortfall(s.MinRecall), 0)
	f.Case, f.Measured, f.Expected = name, &best.recall.Value, &s.MinRecall
	f.Note = fmt.Sprintf("%s has %s", best, best.account(s.K))
	switch {
	case best.recall.High < s.MinRecall:
		f.Advice = fmt.Sprintf("recall is under %.6g%%; try more bits or dimensions, or more rescoring", 100*s.MinRecall)
	case best.forecast:
		f.Advice = "the forecast is too wide to tell; more rows would narrow it"
	default:
		f.Advice = fmt.Sprintf("more queries than these %d would narrow the interval", queries)
	}
	p.Report(f)
}
