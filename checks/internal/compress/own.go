package compress

import (
	"context"
	"fmt"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/retrieval/search"
	"example.com/embedverify/internal/stats"
)

// ownTarget takes the rows for a codec of the reference. Decoded unit vectors are judged as the built-in codecs are.
func ownTarget(ctx context.Context, p *check.Pass) error {
	c, err := prepared.Searched.Get(ctx, p)
	if err != nil {
		return err
	}
	s, queries := p.Settings.Search.WithDefaults(), len(c.Recalls)
	if len(p.Settings.Search.Rescore) == 0 {
		s.Rescore = []int{1}
	}
	measured := func(name string, way int) (options []option) {
		for _, rescore := range s.Rescore {
			o := option{codec: name, rescore: rescore, rows: c.Rows, recall: stats.MeanRecall(c.State.Recalls(way, s.K, s.K*rescore), s.K)}
			p.Measure(o.measure(queries))
			options = append(options, o)
		}
		return options
	}
	var judged []option
	scope := ""
	if c.Decoded {
		judged = measured("decoded", search.AsDecoded)
		scope = fmt.Sprintf(" That is by the inner product with the rows as they are, which is how FAISS scores its codes; "+
			"an engine that normalises them again gets %.1f%%.", 100*measured("own", search.ByMetric)[0].recall.Value)
	} else {
		judged = measured("own", search.ByMetric)
	}
	for _, o := range judged {
		rescored := ""
		if o.rescore > 1 {
			rescored = fmt.Sprintf(" and with --rescore %d", o.rescore)
		}
		p.Answer(fmt.Sprintf("Against a search of the reference%s, these vectors have %s.%s", rescored, o.account(s.K), scope))
		scope = ""
	}
	if s.MinRecall > 0 {
		judge(p, "", judged, queries)
	}
	return nil
}
