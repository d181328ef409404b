// Bench times the work in docs/benchmarks.md, on inputs that it generates.
//
//	go run ./tools/bench [-only REGEXP] [-runs N] [-keep DIR] [-large]
//
// It builds the verify command and times it as a whole process, start-up and
// reading included. Each row gives the best time of the runs, and the highest
// peak of memory.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"example.com/embedverify/internal/linalg"
)

// A cost is what one run took. Peak is in bytes, and 0 where it is not known.
type cost struct {
	wall time.Duration
	peak int64
}

// A benchmark prepares its input once, and returns the work to be timed.
type benchmark struct {
	name, work string
	prepare    func() (func() (cost, error), error)
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(args []string, stdout io.Writer) error {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	only := flags.String("only", "", "run only the benchmarks whose name matches this `regexp`")
	runs := flags.Int("runs", 3, "runs of each benchmark; 0 only writes the inputs")
	keep := flags.String("keep", "", "keep the generated inputs in this `folder`, for a later run or another program")
	large := flags.Bool("large", false, "add ten times the usual sizes, which writes 8 GB")
	if err := flags.Parse(args); err != nil {
		return err
	}
	chosen, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	if *runs < 0 {
		return errors.New("-runs must not be negative")
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	w := &workshop{binary: filepath.Join(scratch, "verify.exe"), dir: cmp.Or(*keep, scratch)}
	if err := os.MkdirAll(w.dir, 0o755); err != nil {
		return err
	}
	var list []benchmark
	for _, c := range commands(*large) {
		list = append(list, w.benchmark(c))
	}

	if *large {
		list = append(list, w.decoding("decode-10x", "1000000x768.written.npy"))
	}

	fmt.Fprintf(stdout, "%s %s/%s, %d processors, %s kernel, best of %d\n\n%-16s %9s %9s  work\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), linalg.Kernel(), *runs, "benchmark", "seconds", "peak MiB")
	// A child's peak counts its parent's memory at the fork, so the matrices come last.
	for _, b := range append(list, matrixBenchmarks()...) {
		if !chosen.MatchString(b.name) {
			continue
		}
		c, err := b.measure(*runs)
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		peak := "-"
		if c.peak > 0 {
			peak = fmt.Sprint(c.peak >> 20)
		}
		if *runs > 0 {
			fmt.Fprintf(stdout, "%-16s %9.3f %9s  %s\n", b.name, c.wall.Seconds(), peak, b.work)
		}
	}
	return nil
}

func (b benchmark) measure(runs int) (cost, error) {
	work, err := b.prepare()
	if err != nil {
		return cost{}, err
	}
	best := cost{wall: math.MaxInt64}
	for range runs {
		c, err := work()
		if err != nil {
			return cost{}, err
		}
		best = cost{min(best.wall, c.wall), max(best.peak, c.peak)}
	}
	return best, nil
}
