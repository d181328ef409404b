// Package verifytest runs the checks from a Go test.
//
//	func TestEmbeddings(t *testing.T) {
//		set := &generators.Set{X: vectors, Labels: labels}
//		verifytest.Run(t, checks.Input{Set: set}, verifytest.Options{Baseline: "testdata/baseline.json"})
//	}
//
// The test fails whenever the verify command would not exit with 0. To check a
// file, load it with the package vecfile; this package does not import that
// one, so a test that brings its own matrix links no file reader.
package verifytest

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/report"
)

// TB is the part of [testing.TB] that Run uses. The T of a rapid property has it too.
type TB interface {
	Helper()
	Context() context.Context
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Options are the flags of the verify command. The zero value runs every
// built-in check that the input can feed.
type Options struct {
	Settings checks.Settings
	// Checks are your own, to run beside the built-in ones.
	Checks []checks.Check
	// Only and Skip choose among all the checks by id; * matches anything.
	// Each pattern of Only must match a check that the input can feed.
	Only, Skip []string
	// Strict fails the test on an inconclusive result too.
	Strict bool
	// Verbose logs every case, note, measure and control.
	Verbose bool
	// Baseline is the path of an earlier JSON report. With one, only what has got worse fails the test.
	Baseline string
	// History is the folder of earlier runs, which the first makes. Accept takes this run's rows into it, whatever has changed.
	History string
	Accept  bool
	// Out lists files to save the report in, each in the format of its extension.
	Out []string
	// BadRows is a .csv or .jsonl file to list the bad rows in.
	BadRows string
}

// Run applies the checks to the input, logs their table, and returns the report.
// Each check that fails is one error of the test. If the checks cannot run, the test stops.
func Run(t TB, in checks.Input, o Options) *report.Report {
	t.Helper()
	r, err := run(t.Context(), in, o)
	var table strings.Builder
	if err == nil {
		err = r.Write(&table, report.Table)
	}
	if err != nil {
		t.Fatalf("verifytest: %s", report.Message(err))
		return nil
	}
	t.Logf("\n%s", table.String())
	for _, warning := range r.Warnings {
		t.Logf("warning: %s", display.Text(warning))
	}
	for _, problem := range r.Problems() {
		t.Errorf("%s", problem)
	}
	return r
}

func run(ctx context.Context, in checks.Input, o Options) (*report.Report, error) {
	files := report.Files{Reports: o.Out, BadRows: o.BadRows}
	run, err := files.Start(ctx, gate.Options{
		Settings: o.Settings, Own: o.Checks, Only: o.Only, Skip: o.Skip, Lacks: lacking(in), IDs: in.Set != nil && in.Set.IDs != nil,
		Strict: o.Strict, Baseline: o.Baseline, History: o.History, Accept: o.Accept, Spell: field,
	}, nil)
	if err != nil {
		return nil, err
	}
	defer run.Close()
	in.Set, in.Reference = named(in.Set, "Input.Set"), named(in.Reference, "Input.Reference")
	if _, err := run.Check(ctx, in); err != nil {
		return nil, err
	}
	return files.Finish(ctx, run, o.Verbose)
}

// field returns the one that sets an option in a test.
func field(option string) string {
	name := strings.ReplaceAll(cases.Title(language.English).String(option), "-", "")
	switch option {
	case "only", "skip", "history", "accept":
		return "Options." + name
	case "groups", "texts":
		return "Set." + name
	case "k", "metric", "min-recall":
		return "Settings.Search." + name
	}
	return cmp.Or(map[string]string{"ids": "Set.IDs", "reference": "Input.Reference", "tolerance": "Settings.Tolerances", "ngrams": "Settings.NGrams"}[option], "Settings."+name)
}

// named gives a set that has no name one for the messages.
func named(set *generators.Set, name string) *generators.Set {
	if set == nil || set.Name != "" {
		return set
	}
	copied := *set
	copied.Name = name
	return &copied
}

// lacking names the field that would meet each need that in does not.
func lacking(in checks.Input) map[checks.Need]string {
	lacks := map[checks.Need]string{
		checks.NeedsSet:        "Input.Set",
		checks.NeedsReference:  "Input.Set and Input.Reference",
		checks.NeedsEarlier:    "Input.Set and Input.Reference, or a Set with IDs and a history or a baseline",
		checks.NeedsIDs:        "an Input.Set with IDs, and a history, a baseline or Input.Reference",
		checks.NeedsTexts:      "an Input.Set with Texts",
		checks.NeedsCorpus:     "Input.Corpus",
		checks.NeedsCodecs:     "an Input.Corpus with no Reference",
		checks.NeedsQueries:    "a corpus with Queries",
		checks.NeedsIndex:      "an Input.Search with an Index or Results",
		checks.NeedsJudgements: "an Input.Search with Judgements",
		checks.NeedsWords:      "Input.Words",
		checks.NeedsNothing:    "Input.Theorems",
	}
	maps.DeleteFunc(lacks, func(need checks.Need, _ string) bool { return in.Has(need) })
	return lacks
}
