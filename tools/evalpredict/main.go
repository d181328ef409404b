// Evalpredict compares the forecasts of checks.Predict with classifiers that are
// really trained, and prints the tables of docs/predict.md:
//
//	evalpredict [-seed N] [-only STUDY] [-each] [DIR]
//
// DIR holds the labelled sets that docs/predict.md lists, a folder each under
// sets/. Without it, the studies run on the bundled sample.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/generators/vecfile"
)

// studies returns the experiments, each with the files that it runs on.
func studies() []study {
	large := []string{
		"news-ibm-mac/glove100.npy", "news-ibm-mac/spacy300.npy",
		"news-atheism-christian/glove100.npy", "news-atheism-christian/spacy300.npy",
	}
	dense := append([]string{
		"news-christian-forsale/glove100.npy", "news-christian-forsale/spacy300.npy", "resnet18-cifar/vectors.npy",
	}, large...)
	other := []string{"openai3-sentiment/vectors.npy", "clip-coco/vectors.npy"}
	sparse := []string{"news-ibm-mac/tfidf.npz", "news-atheism-christian/tfidf.npz", "news-christian-forsale/tfidf.npz"}
	sites := []string{"../retrieval/vectors.npy"}
	sizes, gammas, one := []int{100, 500}, []float64{1, 30, 1000}, []float64{1}
	tuned := []float64{1000}
	return []study{
		{name: "all-rows", files: dense, sizes: sizes, gammas: gammas, bandwidths: one},
		{name: "pilot-300", files: large, pilotRows: 300, pilots: 100, sizes: []int{1000}, gammas: tuned, bandwidths: one},
		{name: "pilot-100", files: large, pilotRows: 100, pilots: 50, sizes: []int{100, 1000}, gammas: gammas, bandwidths: one},
		{name: "unbalanced", files: dense, minority: 0.2, sizes: sizes, gammas: gammas, bandwidths: one},
		{name: "unbalanced-pilot", files: large, minority: 0.2, pilotRows: 300, pilots: 25, sizes: []int{700}, gammas: gammas, bandwidths: one},
		{name: "bandwidths", files: dense, sizes: sizes, gammas: tuned, bandwidths: []float64{0.05, 0.25, 100}},
		{name: "search", files: large, pilotRows: 300, pilots: 5, sizes: []int{600}},
		{name: "unit-length", files: other, sizes: sizes, gammas: gammas, bandwidths: one},
		{name: "tf-idf", files: sparse, sizes: sizes, gammas: gammas, bandwidths: one},
		{name: "seven-classes", files: sites, allClasses: true, grouped: true, pilotRows: 400, pilots: 50, sizes: []int{2000}, gammas: tuned, bandwidths: one},
		{name: "copies", files: large[:2], copies: 3, grouped: true, pilotRows: 450, pilots: 10, sizes: []int{900}, gammas: tuned, bandwidths: one},
		{name: "copies-ungrouped", files: large[:2], copies: 3, pilotRows: 450, pilots: 10, sizes: []int{900}, gammas: tuned, bandwidths: one},
	}
}

func main() {
	log.SetFlags(0)
	seed := flag.Uint64("seed", 1, "seed of the pilots and the training sets")
	only := flag.String("only", "", "the one study to run")
	each := flag.Bool("each", false, "add a line for each set")
	flag.Parse()
	list := slices.DeleteFunc(studies(), func(s study) bool { return *only != "" && s.name != *only })
	if len(list) == 0 || flag.NArg() > 1 {
		log.Fatal("usage: evalpredict [-seed N] [-only STUDY] [-each] [DIR], with a study from docs/predict.md")
	}
	if err := run(context.Background(), os.Stdout, list, flag.Arg(0), *seed, *each); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, w io.Writer, list []study, dir string, seed uint64, each bool) error {
	fmt.Fprintln(w, tableHeader)
	for _, s := range list {
		sets, err := load(ctx, dir, s.files)
		if err != nil {
			return err
		}
		var all []comparison
		for _, set := range sets {
			found, err := s.compare(ctx, set, seed)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", s.name, set.Name, err)
			}
			if all = append(all, found...); each {
				fmt.Fprintln(w, summarise(found).row(set.Name))
			}
		}
		fmt.Fprintln(w, summarise(all).row(s.name))
	}
	return nil
}

// load reads the files, each with the labels beside it. With no folder, the
// bundled sample stands in: its tf-idf for sparse files, and otherwise its GloVe documents.
func load(ctx context.Context, dir string, files []string) ([]*generators.Set, error) {
	if dir == "" {
		s, err := sample.Load()
		if err != nil {
			return nil, err
		}
		if filepath.Ext(files[0]) == ".npz" {
			return []*generators.Set{s.TFIDF}, nil
		}
		return []*generators.Set{s.GloVe}, nil
	}
	var sets []*generators.Set
	for _, file := range files {
		path := filepath.Join(dir, "sets", file)
		labels, err := filepath.Glob(filepath.Join(filepath.Dir(path), "labels.*"))
		if err != nil {
			return nil, err
		}
		set, err := vecfile.Load(ctx, vecfile.Options{Labels: labels, Sample: 5000}, path)
		if err != nil {
			return nil, err
		}
		set.Name = file
		sets = append(sets, set)
	}
	return sets, nil
}
