package gate

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/sample"
)

func TestCompare(t *testing.T) {
	law := func(e, half float64) *Record { return of(result("concentration/law", e, half, 0.1)) }
	share := func(id string, s, tolerance float64) *Record { return of(result(id, s, 0, tolerance)) }
	accuracy := func(a, half float64, rows int) *Record { return measuring(measure("accuracy", a, half, rows)) }
	dimension := func(d float64) *Record { return measuring(measure("effective-dimension", d, 1, 1000)) }
	recovery := func(s float64) *Record { return measuring(measure("recovery/exact", s, 0.05, 500)) }
	eigenvector := func(e float64, rows int) *Record {
		r := of(result("universality/eigenvector", e, 0.01, 0.12))
		r.Results[0].Rows = rows
		return r
	}
	neighbours := func(e float64, rows int) *Record {
		res := result("drift/neighbours", e, 0.01, 0.12)
		res.Rows = rows
		return of(res)
	}
	theorem := func(e float64) *Record {
		r := of(result("concentration/distances", e, 0, 1))
		r.Results[0].Unit = checks.Allowance
		return r
	}
	for name, c := range map[string]struct {
		before, after *Record
		status        Status
		code          int
	}{
		"disjoint and past the drift":   {law(0.02, 0.01), law(0.08, 0.01), Worse, 1},
		"past the drift, overlapping":   {law(0.02, 0.04), law(0.08, 0.04), Same, 0},
		"disjoint, within the drift":    {law(0.02, 0.001), law(0.06, 0.001), Same, 0},
		"failed before, no worse":       {law(0.3, 0.01), law(0.31, 0.01), Same, 0},
		"failed before, worse":          {law(0.3, 0.01), law(0.4, 0.01), Worse, 1},
		"failing still, but better":     {law(0.4, 0.01), law(0.2, 0.01), Better, 0},
		"the first NaN":                 {share("health/finite", 0, 0), share("health/finite", 0.001, 0), Worse, 1},
		"a few more NaN":                {share("health/finite", 0.01, 0), share("health/finite", 0.012, 0), Worse, 1},
		"many more NaN":                 {share("health/finite", 0.01, 0), share("health/finite", 0.05, 0), Worse, 1},
		"a few zero rows":               {share("health/zero-rows", 0, 0.01), share("health/zero-rows", 0.008, 0.01), Same, 0},
		"scores that fit worse":         {share("lssvm/scores", 0.36, 0.2), share("lssvm/scores", 0.49, 0.2), Worse, 1},
		"many repeats":                  {share("health/duplicates", 0.003, 0.05), share("health/duplicates", 0.2, 0.05), Worse, 1},
		"accuracy fell":                 {accuracy(0.95, 0.02, 1000), accuracy(0.9, 0.02, 990), Worse, 1},
		"accuracy rose":                 {accuracy(0.9, 0.02, 1000), accuracy(0.95, 0.02, 1000), Better, 0},
		"accuracy fell by under 1 pt":   {accuracy(0.95, 0.001, 1000), accuracy(0.942, 0.001, 1000), Same, 0},
		"lower, from far fewer rows":    {accuracy(0.95, 0.02, 1000), accuracy(0.8, 0.05, 200), Incomparable, 0},
		"at chance, from fewer rows":    {accuracy(0.95, 0.02, 1000), accuracy(0.5, 0.04, 700), Worse, 1},
		"lower, from more rows":         {accuracy(0.95, 0.02, 1000), accuracy(0.9, 0.01, 2000), Worse, 1},
		"level, from more rows":         {accuracy(0.95, 0.02, 1000), accuracy(0.95, 0.01, 2000), Incomparable, 0},
		"eigenvector, equal rows":       {eigenvector(0.02, 1000), eigenvector(0.2, 1000), Worse, 1},
		"eigenvector, other rows":       {eigenvector(0.02, 1000), eigenvector(0.1, 300), Incomparable, 0},
		"newly failing, other rows":     {eigenvector(0.02, 1000), eigenvector(0.2, 300), Incomparable, 0},
		"failing still, other rows":     {eigenvector(0.2, 1000), eigenvector(0.4, 300), Incomparable, 0},
		"passed, and fails by a little": {share("health/duplicates", 0.04, 0.05), share("health/duplicates", 0.055, 0.05), Worse, 1},
		"new damage, other rows":        {neighbours(0.02, 1000), neighbours(0.5, 300), Incomparable, 1},
		"dimension rose":                {dimension(40), dimension(47), Worse, 1},
		"dimension fell":                {dimension(47), dimension(40), Worse, 1},
		"dimension rose a little":       {dimension(40), dimension(45), Same, 0},
		"dimension fell a little":       {dimension(45), dimension(40), Same, 0},
		"recovery fell":                 {recovery(0.64), recovery(0.4), Worse, 1},
		"theorem's worst case moved":    {theorem(0.1), theorem(0.95), Same, 0},
		"theorem broke":                 {theorem(0.95), theorem(1.05), Worse, 1},
		"judged, and now skipped":       {of(result("lssvm/twin", 0, 0, 1)), of(skipped("lssvm/twin"), result("a/b", 0, 0, 1)), Lost, 1},
		"measured, and now not":         {accuracy(0.9, 0.02, 1000), measuring(), Lost, 1},
		"judged, and all skipped":       {of(result("lssvm/twin", 0, 0, 1)), of(skipped("lssvm/twin")), Lost, 2},
		"the reference is not given":    {of(result("drift/accuracy", 0, 0, 1), result("a/b", 0, 0, 1)), of(result("a/b", 0, 0, 1)), Lost, 1},
		"a failure the baseline lacks":  {law(0, 0), of(law(0, 0).Results[0], result("drift/distances", 2, 0, 1)), Same, 1},
		"τ is a scale":                  {measuring(measure("tau", 1, 0, 9)), measuring(measure("tau", 100, 0, 9)), Same, 0},
		"below the minimum, as before":  {belowMinimum(), belowMinimum(), Same, 1},
		"control unrejected, as before": {looseControl(), looseControl(), Same, 1},
	} {
		if err := c.after.Compare(c.before); err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		first := c.after.Baseline.Changes[0]
		if first.Status != c.status || c.after.Decision.ExitCode != c.code {
			t.Errorf("%s: %s, exit %d; want %s, exit %d", name, first.Status, c.after.Decision.ExitCode, c.status, c.code)
		}
	}
}

func belowMinimum() *Record {
	return of(result("a/b", 0, 0, 1), result("lssvm/accuracy", 0.1, 0.02, 0))
}

func looseControl() *Record {
	return of(result("a/b", 0, 0, 1), with(result("a/c", 0, 0, 1), checks.NotRejected))
}

func compared(t interface{ Fatal(...any) }, before, after *Record) *Record {
	if err := after.Compare(before); err != nil {
		t.Fatal(err)
	}
	return after
}

func TestATheoremThatMissesItsPremiseFailsAgainstAnyBaseline(t *testing.T) {
	met, missed := result("a/b", 0.5, 0, 1), checks.Result{ID: "a/b", Verdict: checks.Failed, Unit: checks.Allowance}
	other := result("a/c", 0, 0, 1)
	for _, before := range []checks.Result{met, missed} {
		baseline, err := reread(of(before, other))
		if err != nil {
			t.Fatal(err)
		}
		if r := compared(t, baseline, of(missed, other)); r.Decision.ExitCode != 1 {
			t.Errorf("against a baseline with %s: exit %d", before.Verdict, r.Decision.ExitCode)
		}
	}
}

func TestStrictWithBaseline(t *testing.T) {
	law := func(e float64) *Record { return of(result("drift/distances", e, 0.03, 0.1)) }
	accuracy := func(rows int) *Record { return measuring(measure("accuracy", 0.9, 0.02, rows)) }
	for name, c := range map[string]struct {
		r    *Record
		code int
	}{
		"newly inconclusive":     {compared(t, law(0.06), law(0.08)), 1},
		"inconclusive as before": {compared(t, law(0.08), law(0.08)), 0},
		"not comparable":         {compared(t, accuracy(1000), accuracy(500)), 1},
	} {
		if c.r.Decision.ExitCode != 0 || c.r.Decision.Verdict != checks.Inconclusive {
			t.Errorf("%s: exit %d, %s without --strict", name, c.r.Decision.ExitCode, c.r.Decision.Verdict)
		}
		if c.r.Strict = true; Decide(c.r).ExitCode != c.code {
			t.Errorf("%s: exit %d, want %d", name, c.r.Decision.ExitCode, c.code)
		}
	}
}

func TestUnequalCountsNameTheRemedy(t *testing.T) {
	accuracy := func(rows int) *Record { return measuring(measure("accuracy", 0.9, 0.02, rows)) }
	for rows, want := range map[int]string{500: "make the baseline with --sample 500", 2000: "run with --sample 1000"} {
		if note := compared(t, accuracy(1000), accuracy(rows)).Baseline.Changes[0].Note; !strings.HasSuffix(note, want) {
			t.Errorf("with %d rows: %s", rows, note)
		}
	}
}

func TestUnselectedChecksAreNamed(t *testing.T) {
	before, after := measuring(measure("accuracy", 0.9, 0.02, 1000)), measuring()
	after.Checks = []string{"health/finite"}
	if compared(t, before, after); after.Decision.ExitCode != 0 || !strings.Contains(strings.Join(after.Baseline.Omitted, ""), "accuracy") {
		t.Errorf("exit %d having omitted %q", after.Decision.ExitCode, after.Baseline.Omitted)
	}
	wantError(t, of(result("a/b", 0, 0, 1)).Compare(before), "no metric in common")
}

func TestAnotherPairOfClassesIsNotCompared(t *testing.T) {
	run := func(e float64, classes ...Class) *Record {
		r := of(result("lssvm/twin", e, 0.01, 0.05))
		r.Inputs = []Input{{Kind: "set", Classes: len(classes), Largest: classes}}
		return r
	}
	before := run(0, Class{Name: "a", Rows: 400}, Class{Name: "b", Rows: 310}, Class{Name: "c", Rows: 290})
	for want, after := range map[Status]*Record{
		Worse:        run(0.2, Class{Name: "b", Rows: 400}, Class{Name: "a", Rows: 310}, Class{Name: "c", Rows: 290}),
		Incomparable: run(0.2, Class{Name: "a", Rows: 400}, Class{Name: "c", Rows: 310}, Class{Name: "b", Rows: 290}),
	} {
		if got := compared(t, before, after).Baseline.Changes[0].Status; got != want {
			t.Errorf("%v: %s, want %s", after.Inputs[0].Largest, got, want)
		}
	}
}

func TestAdmits(t *testing.T) {
	baseline := law0()
	for flag, s := range map[string]checks.Settings{
		"standardize": {Standardize: true}, "normalize": {Normalize: true}, "classes a,b": {Classes: []string{"b", "a"}},
		"gamma 1,": {Gamma: 1}, "bandwidth 2": {Bandwidth: 2}, "solver omp": {Solver: "omp"}, "ngrams 2": {NGrams: 2},
	} {
		r := law0()
		r.Settings = s
		wantError(t, r.Compare(baseline), flag)
	}
	free := checks.Settings{Seed: 9, Sample: 500, Twins: 39, Gamma: 1000, MinAccuracy: 0.9, Tolerances: map[string]float64{"a/b": 1}}
	if err := baseline.admits(free, plainly); err != nil {
		t.Error(err)
	}
}

func law0() *Record { return of(result("concentration/law", 0, 0, 0.1)) }

// The rules go by name, so a measure that is renamed would drop out of the gate unseen.
func TestChecksGiveTheMeasuresThatAreCompared(t *testing.T) {
	bundled, err := sample.Load()
	if err != nil {
		t.Fatal(err)
	}
	var documents []generators.Document
	for i := 0; i < len(bundled.Documents); i += 9 {
		documents = append(documents, bundled.Documents[i])
	}
	in := checks.Input{Set: bundled.GloVe, Words: &checks.Words{Table: bundled.Table, Documents: documents, Corpus: "glosses"}}
	for _, id := range []string{"accuracy", "balanced-accuracy", "effective-dimension", "recovery/exact", "recovery/f1", "recovery/accuracy"} {
		_, check, _ := measuring(measure(id, 0, 0, 0)).RuleOf(id)
		list, err := checks.Select(checks.All(), []string{check}, nil)
		if err != nil {
			t.Fatal(err)
		}
		out, err := checks.Run(t.Context(), list, checks.Settings{Sample: 60}, in)
		if err != nil {
			t.Fatal(err)
		}
		r := compared(t, NewRecord(list, checks.Settings{}, out), NewRecord(list, checks.Settings{}, out))
		changes := slices.DeleteFunc(r.Baseline.Changes, func(c Change) bool { return c.ID != id || c.Was != "" })
		if len(changes) != 1 || changes[0].Status != Same || changes[0].After.Low >= changes[0].After.High || changes[0].After.Rows == 0 {
			t.Errorf("%s is not compared once, with an interval and a row count: %+v", id, changes)
		}
	}
}

func TestComparisonProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id := rapid.SampledFrom([]string{"health/finite", "health/zero-rows", "concentration/tau", "lssvm/twin", "own/check"}).Draw(t, "id")
		unit := rapid.Float64Range(0, 1)
		tolerance, half := unit.Draw(t, "tolerance"), unit.Draw(t, "half")/10
		a, b := unit.Draw(t, "a"), unit.Draw(t, "b")
		low, high := min(a, b), max(a, b)
		status := func(before, after float64) Status {
			return compared(t, of(result(id, before, half, tolerance)), of(result(id, after, half, tolerance))).Baseline.Changes[0].Status
		}
		if s := status(a, a); s != Same {
			t.Fatalf("against itself: %s", s)
		}
		if status(high, low) == Worse {
			t.Fatal("a smaller error is worse")
		}
		if status(low, high) == Worse && status(low, (high+1)/2) != Worse {
			t.Fatal("a larger error than a worse one is not worse")
		}
		if high-low < 2*half*0.999 && status(low, high) != Same {
			t.Fatal("overlapping intervals differ")
		}
	})
}

func TestWordAccuracyOnAnotherPairIsNotCompared(t *testing.T) {
	run := func(accuracy float64, labels string) *Record {
		words := &checks.Words{Rademacher: 8}
		for _, label := range labels {
			words.Documents = append(words.Documents, generators.Document{Label: string(label)})
		}
		out := &checks.Outcome{Measures: []checks.Measure{measure("recovery/accuracy", accuracy, 0.01, 1000)}}
		return NewRecord(checks.All(), checks.Settings{}, out, checks.Input{Words: words})
	}
	for labels, want := range map[string]Status{"aabbbc": Worse, "aaabcc": Incomparable, "aacc": Incomparable} {
		if got := compared(t, run(0.9, "aaabbc"), run(0.7, labels)).Baseline.Changes[0].Status; got != want {
			t.Errorf("with the labels %s: %s, want %s", labels, got, want)
		}
	}
}

func TestALostMetricAsksForTheReferenceOnlyIfThatIsMissing(t *testing.T) {
	before := of(result("drift/index", 0, 0, 1), result("health/finite", 0, 0, 0))
	before.Inputs = []Input{{Kind: "set"}, {Kind: "reference"}}
	for inputs, asks := range map[int]bool{1: true, 2: false} {
		after := of(result("health/finite", 0, 0, 0))
		after.Inputs = before.Inputs[:inputs]
		if note := compared(t, before, after).Baseline.Changes[0].Note; strings.Contains(note, "give --reference") != asks {
			t.Errorf("with %d inputs: %q", inputs, note)
		}
	}
}

func TestOtherGroupsAreRefused(t *testing.T) {
	grouped := func(size *float64) *Record {
		r := law0()
		r.Inputs = []Input{{Kind: "set", Classes: 2, GroupSize: size}}
		return r
	}
	wantError(t, grouped(new(6.0)).Compare(grouped(new(0.0))), "no groups")
	wantError(t, grouped(new(6.0)).Compare(grouped(new(2.0))), "groups of 2 rows")
	compared(t, grouped(new(5.5)), grouped(new(6.0)))
	compared(t, grouped(nil), grouped(new(6.0))) // An older record does not say.
}
