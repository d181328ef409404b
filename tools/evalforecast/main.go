// Evalforecast compares the forecasts of "verify compress" with the recall that is
// measured on a whole corpus, and prints a row of the table in docs/compress.md:
//
//	evalforecast [-seed N] [-pilot ROWS] [-pilots N] [-codec NAME]... [-each] [CORPUS [QUERIES]]
//
// Without files, the corpus is the bundled sample's word vectors.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/generators/vecfile"
)

func main() {
	log.SetFlags(0)
	var s study
	flag.Uint64Var(&s.seed, "seed", 1, "seed of the pilots and the codecs")
	flag.IntVar(&s.pilotRows, "pilot", 0, "rows of a pilot (default: an eighth of the corpus)")
	flag.IntVar(&s.pilots, "pilots", 10, "how many pilots to draw")
	flag.Func("codec", "a codec to forecast; repeat it for more (default: the default codecs)", func(name string) error {
		s.codecs = append(s.codecs, name)
		return nil
	})
	each := flag.Bool("each", false, "add a line for each codec and rescoring factor")
	flag.Parse()
	if flag.NArg() > 2 || s.pilots < 1 || s.pilotRows < 0 {
		log.Fatal("usage: evalforecast [-seed N] [-pilot ROWS] [-pilots N] [-codec NAME]... [-each] [CORPUS [QUERIES]]")
	}
	ctx := context.Background()
	if err := s.load(ctx, flag.Arg(0), flag.Arg(1)); err != nil {
		log.Fatal(err)
	}
	trials, err := s.run(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("| corpus | rows | forecasts | mean error | worst | quoting the pilot | intervals that hold | mean width |\n|---|---|---|---|---|---|---|---|")
	if *each {
		for option := range slices.Chunk(trials, s.pilots) {
			fmt.Println(s.row(option[0].option, summarise(option)))
		}
	}
	fmt.Println(s.row(cmp.Or(flag.Arg(0), "bundled words"), summarise(trials)))
}

func (s *study) row(name string, m summary) string {
	return fmt.Sprintf("| %s | %d to %d | %d | %.1f | %.1f | %.1f | %.1f%% | %.1f |",
		name, s.pilotRows, len(s.corpus), m.count, 100*m.mean, 100*m.worst, 100*m.quoted, 100*m.held, 100*m.width)
}

func (s *study) load(ctx context.Context, corpus, queries string) (err error) {
	if s.corpus, err = rowsOf(ctx, corpus); err == nil && queries != "" {
		s.queries, err = rowsOf(ctx, queries)
	}
	return err
}

func rowsOf(ctx context.Context, path string) (rows [][]float64, err error) {
	source, err := open(ctx, path)
	if err != nil {
		return nil, err
	}
	_, err = source.Scan(ctx, func(r *generators.Row) error {
		rows = append(rows, slices.Clone(r.Values))
		return nil
	})
	return rows, err
}

func open(ctx context.Context, path string) (generators.Source, error) {
	if path != "" {
		return vecfile.Open(ctx, vecfile.Options{}, path)
	}
	bundled, err := sample.Load()
	if err != nil {
		return nil, err
	}
	return &generators.Set{X: bundled.Table.Vectors}, nil
}
