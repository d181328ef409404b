// Mutate alters each formula of some packages in turn, and lists the alterations
// that go unnoticed: by a package's own tests, or by "verify theory" alone.
//
//	go run ./tools/mutate ./theory
//	go run ./tools/mutate -theory -min 0.9 ./theory ./internal/kernelml/lssvm
//	go run ./tools/mutate -resolution
//
// Each term of a sum is dropped, negated and doubled. Each other product or
// constant is negated and doubled, and each factor is left out. All mutants are
// compiled into one program, through an overlay that leaves the source as it
// is, and a variable in the environment picks one. Only the tests or claims
// that reach a mutant are run on it, the quickest first, until one fails.
//
// With -resolution, the mutants are instead the small errors that "verify theory"
// promises to reject, and it must catch them all.
//
// The exit status is 1 if the share caught is under -min, and 2 if it could not run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"example.com/embedverify/internal/parallel"
)

const usage = `usage: mutate [-min SHARE] [-files PATTERNS] DIR
       mutate -theory [-only PATTERNS] [-min SHARE] [-files PATTERNS] DIR...
       mutate -resolution [-only PATTERNS]`

var errTooFew = errors.New("too few mutants were caught")

type options struct {
	dirs   []string
	files  string
	least  float64
	theory bool
	only   string
	// plants, if there are any, stand in for the mutants of dirs.
	plants []plant
}

func main() {
	var o options
	flag.Float64Var(&o.least, "min", 0.95, "the least share of mutants that must be caught")
	flag.StringVar(&o.files, "files", "*", "mutate only the files whose names match one of these patterns, separated by commas")
	flag.BoolVar(&o.theory, "theory", false, `judge by "verify theory" alone, not by the package's tests`)
	flag.StringVar(&o.only, "only", "*", "with -theory, run only the theorems that match one of these patterns, separated by commas")
	resolution := flag.Bool("resolution", false, `plant the small errors that "verify theory" must reject`)
	flag.Parse()
	if *resolution {
		o.plants, o.theory, o.least = plants(), true, 1
	}
	if o.dirs = flag.Args(); (len(o.dirs) == 0) != *resolution || len(o.dirs) > 1 && !o.theory {
		fmt.Fprintln(os.Stderr, usage)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, o)
	stop()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "mutate:", err)
	if errors.Is(err, errTooFew) {
		os.Exit(1)
	}
	os.Exit(2)
}

func (o options) packages(ctx context.Context) (packages []*instrumented, _ error) {
	if o.plants != nil {
		root, err := goCommand(ctx, "", "list", "-m", "-f", "{{.Dir}}")
		if err != nil {
			return nil, err
		}
		return planted(strings.TrimSpace(root), o.plants)
	}
	sites := 0
	for _, dir := range o.dirs {
		pkg, err := instrument(ctx, dir, strings.Split(o.files, ","), sites)
		if err != nil {
			return nil, err
		}
		packages, sites = append(packages, pkg), pkg.end
	}
	return packages, nil
}

func run(ctx context.Context, out io.Writer, o options) error {
	packages, err := o.packages(ctx)
	if err != nil {
		return err
	}
	var mutants []mutant
	for _, pkg := range packages {
		mutants = append(mutants, pkg.mutants...)
	}
	if len(mutants) == 0 {
		return fmt.Errorf("%s has no formula in a file named %s", strings.Join(o.dirs, ", "), o.files)
	}
	scratch, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	s, err := buildSuite(ctx, packages, scratch, o)
	if err != nil {
		return err
	}
	fates := make([]fate, len(mutants))
	err = parallel.For(ctx, len(mutants), func(_, i int) (err error) {
		fates[i], err = s.try(ctx, mutants[i])
		return err
	})
	if err != nil {
		return err
	}
	if summarise(out, mutants, fates) < o.least {
		return errTooFew
	}
	return nil
}

// summarise lists the mutants that were not caught, and returns the share that were.
func summarise(out io.Writer, mutants []mutant, fates []fate) float64 {
	count := map[fate]int{}
	for i, m := range mutants {
		if count[fates[i]]++; fates[i] == survived || fates[i] == unreached {
			fmt.Fprintf(out, "%s: %s: %s %s\n", m.where, fates[i], m.change, m.text)
		}
	}
	caught := count[failed] + count[broke] + count[hung]
	share := float64(caught) / float64(len(mutants))
	fmt.Fprintf(out, "caught %d of %d mutants (%.1f%%): %d failed, %d broke, %d hung\n",
		caught, len(mutants), 100*share, count[failed], count[broke], count[hung])
	return share
}
