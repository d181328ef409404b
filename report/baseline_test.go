package report

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/sample"
)

func TestCompare(t *testing.T) {
	law := func(e, half float64) *Report { return of(result("concentration/law", e, half, 0.1)) }
	share := func(id string, s, tolerance float64) *Report { return of(result(id, s, 0, tolerance)) }
	accuracy := func(a, half float64, rows int) *Report { return measuring(measure("accuracy", a, half, rows)) }
	dimension := func(d float64) *Report { return measuring(measure("effective-dimension", d, 1, 1000)) }
	recovery := func(s float64) *Report { return measuring(measure("recovery/exact", s, 0.05, 500)) }
	eigenvector := func(e float64, rows int) *Report {
		r := of(result("universality/eigenvector", e, 0.01, 0.12))
		r.Results[0].Rows = rows
		return r
	}
	neighbours := func(e float64, rows int) *Report {
		r := eigenvector(e, rows)
		r.Results[0].ID = "drift/neighbours"
		return r
	}
	theorem := func(e float64) *Report {
		r := of(result("concentration/distances", e, 0, 1))
		r.Results[0].Unit = checks.Allowance
		return r
	}
	for name, c := range map[string]struct {
		before, after *Report
		status        gate.Status
		code          int
	}{
		"disjoint and past the drift":   {law(0.02, 0.01), law(0.08, 0.01), gate.Worse, 1},
		"past the drift, overlapping":   {law(0.02, 0.04), law(0.08, 0.04), gate.Same, 0},
		"disjoint, within the drift":    {law(0.02, 0.001), law(0.06, 0.001), gate.Same, 0},
		"failed before, no worse":       {law(0.3, 0.01), law(0.31, 0.01), gate.Same, 0},
		"failed before, worse":          {law(0.3, 0.01), law(0.4, 0.01), gate.Worse, 1},
		"failing still, but better":     {law(0.4, 0.01), law(0.2, 0.01), gate.Better, 0},
		"the first NaN":                 {share("health/finite", 0, 0), share("health/finite", 0.001, 0), gate.Worse, 1},
		"about as many NaN":             {share("health/finite", 0.01, 0), share("health/finite", 0.012, 0), gate.Same, 0},
		"many more NaN":                 {share("health/finite", 0.01, 0), share("health/finite", 0.05, 0), gate.Worse, 1},
		"a few zero rows":               {share("health/zero-rows", 0, 0.01), share("health/zero-rows", 0.008, 0.01), gate.Same, 0},
		"scores that fit worse":         {share("lssvm/scores", 0.36, 0.2), share("lssvm/scores", 0.49, 0.2), gate.Worse, 1},
		"many repeats":                  {share("health/duplicates", 0.003, 0.05), share("health/duplicates", 0.2, 0.05), gate.Worse, 1},
		"accuracy fell":                 {accuracy(0.95, 0.02, 1000), accuracy(0.9, 0.02, 990), gate.Worse, 1},
		"accuracy rose":                 {accuracy(0.9, 0.02, 1000), accuracy(0.95, 0.02, 1000), gate.Better, 0},
		"accuracy fell by under 1 pt":   {accuracy(0.95, 0.001, 1000), accuracy(0.942, 0.001, 1000), gate.Same, 0},
		"lower, from far fewer rows":    {accuracy(0.95, 0.02, 1000), accuracy(0.8, 0.05, 200), gate.Incomparable, 0},
		"at chance, from fewer rows":    {accuracy(0.95, 0.02, 1000), accuracy(0.5, 0.04, 700), gate.Worse, 1},
		"lower, from more rows":         {accuracy(0.95, 0.02, 1000), accuracy(0.9, 0.01, 2000), gate.Worse, 1},
		"level, from more rows":         {accuracy(0.95, 0.02, 1000), accuracy(0.95, 0.01, 2000), gate.Incomparable, 0},
		"eigenvector, equal rows":       {eigenvector(0.02, 1000), eigenvector(0.2, 1000), gate.Worse, 1},
		"eigenvector, other rows":       {eigenvector(0.02, 1000), eigenvector(0.1, 300), gate.Incomparable, 0},
		"newly failing, other rows":     {eigenvector(0.02, 1000), eigenvector(0.2, 300), gate.Incomparable, 1},
		"failing still, other rows":     {eigenvector(0.2, 1000), eigenvector(0.4, 300), gate.Incomparable, 0},
		"passed, and fails by a little": {share("health/duplicates", 0.04, 0.05), share("health/duplicates", 0.055, 0.05), gate.Worse, 1},
		"new damage, other rows":        {neighbours(0.02, 1000), neighbours(0.5, 300), gate.Incomparable, 1},
		"dimension rose":                {dimension(40), dimension(47), gate.Worse, 1},
		"dimension fell":                {dimension(47), dimension(40), gate.Worse, 1},
		"dimension rose a little":       {dimension(40), dimension(45), gate.Same, 0},
		"dimension fell a little":       {dimension(45), dimension(40), gate.Same, 0},
		"recovery fell":                 {recovery(0.64), recovery(0.4), gate.Worse, 1},
		"theorem's worst case moved":    {theorem(0.1), theorem(0.95), gate.Same, 0},
		"theorem broke":                 {theorem(0.95), theorem(1.05), gate.Worse, 1},
		"judged, and now skipped":       {of(result("lssvm/twin", 0, 0, 1)), of(skipped("lssvm/twin"), result("a/b", 0, 0, 1)), gate.Lost, 1},
		"measured, and now not":         {accuracy(0.9, 0.02, 1000), measuring(), gate.Lost, 1},
		"judged, and all skipped":       {of(result("lssvm/twin", 0, 0, 1)), of(skipped("lssvm/twin")), gate.Lost, 2},
		"the reference is not given":    {of(result("drift/accuracy", 0, 0, 1), result("a/b", 0, 0, 1)), of(result("a/b", 0, 0, 1)), gate.Lost, 1},
		"a failure the baseline lacks":  {law(0, 0), of(law(0, 0).Results[0], result("drift/distances", 2, 0, 1)), gate.Same, 1},
		"τ is a scale":                  {measuring(measure("tau", 1, 0, 9)), measuring(measure("tau", 100, 0, 9)), gate.Same, 0},
		"below the minimum, as before":  {belowMinimum(), belowMinimum(), gate.Same, 1},
		"control unrejected, as before": {looseControl(), looseControl(), gate.Same, 1},
	} {
		if err := c.after.Compare(c.before); err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		first := c.after.Baseline.Changes[0]
		if first.Status != c.status || c.after.ExitCode() != c.code {
			t.Errorf("%s: %s, exit %d; want %s, exit %d", name, first.Status, c.after.ExitCode(), c.status, c.code)
		}
		if problems := c.after.Problems(); c.status == gate.Worse && (len(problems) != 1 || !strings.HasPrefix(problems[0], first.ID+": ")) {
			t.Errorf("%s: the problems %q do not name %s once", name, problems, first.ID)
		}
	}
}

func belowMinimum() *Report {
	return of(result("a/b", 0, 0, 1), result("lssvm/accuracy", 0.1, 0.02, 0))
}

func looseControl() *Report {
	return of(result("a/b", 0, 0, 1), with(result("a/c", 0, 0, 1), checks.NotRejected))
}

func compared(t interface{ Fatal(...any) }, before, after *Report) *Report {
	if err := after.Compare(before); err != nil {
		t.Fatal(err)
	}
	return after
}

func TestATheoremThatMissesItsPremiseFailsAgainstAnyBaseline(t *testing.T) {
	met, missed := result("a/b", 0.5, 0, 1), checks.Result{ID: "a/b", Verdict: checks.Failed, Unit: checks.Allowance}
	other := result("a/c", 0, 0, 1)
	for _, before := range []checks.Result{met, missed} {
		baseline, err := decode([]byte(render(t, of(before, other), JSON)))
		if err != nil {
			t.Fatal(err)
		}
		if r := compared(t, baseline, of(missed, other)); r.ExitCode() != 1 {
			t.Errorf("against a baseline with %s: exit %d", before.Verdict, r.ExitCode())
		}
	}
}

func TestStrictWithBaseline(t *testing.T) {
	law := func(e float64) *Report { return of(result("concentration/law", e, 0.03, 0.1)) }
	accuracy := func(rows int) *Report { return measuring(measure("accuracy", 0.9, 0.02, rows)) }
	for name, c := range map[string]struct {
		r    *Report
		code int
	}{
		"newly inconclusive":     {compared(t, law(0.06), law(0.08)), 1},
		"inconclusive as before": {compared(t, law(0.08), law(0.08)), 0},
		"not comparable":         {compared(t, accuracy(1000), accuracy(500)), 1},
	} {
		if c.r.ExitCode() != 0 || c.r.Verdict() != checks.Inconclusive {
			t.Errorf("%s: exit %d, %s without --strict", name, c.r.ExitCode(), c.r.Verdict())
		}
		if c.r.Strict = true; c.r.ExitCode() != c.code {
			t.Errorf("%s: exit %d, want %d", name, c.r.ExitCode(), c.code)
		}
	}
}

func TestUnequalCountsNameTheRemedy(t *testing.T) {
	accuracy := func(rows int) *Report { return measuring(measure("accuracy", 0.9, 0.02, rows)) }
	for rows, want := range map[int]string{500: "make the baseline with --sample 500", 2000: "run with --sample 1000"} {
		if note := compared(t, accuracy(1000), accuracy(rows)).Baseline.Changes[0].Note; !strings.HasSuffix(note, want) {
			t.Errorf("with %d rows: %s", rows, note)
		}
	}
}

func TestUnselectedChecksWarn(t *testing.T) {
	before, after := measuring(measure("accuracy", 0.9, 0.02, 1000)), measuring()
	after.Checks = []string{"health/finite"}
	if compared(t, before, after); after.ExitCode() != 0 || !strings.Contains(strings.Join(after.Warnings, ""), "accuracy") {
		t.Errorf("exit %d with the warnings %q", after.ExitCode(), after.Warnings)
	}
	wantError(t, of(result("a/b", 0, 0, 1)).Compare(before), "no figure in common")
}

func TestAnotherPairOfClassesIsNotCompared(t *testing.T) {
	run := func(e float64, classes ...Class) *Report {
		r := of(result("lssvm/twin", e, 0.01, 0.05))
		r.Inputs = []gate.Input{{Kind: "set", Classes: len(classes), Largest: classes}}
		return r
	}
	before := run(0, gate.Class{Name: "a", Rows: 400}, gate.Class{Name: "b", Rows: 310}, gate.Class{Name: "c", Rows: 290})
	for want, after := range map[gate.Status]*Report{
		gate.Worse:   run(0.2, gate.Class{Name: "b", Rows: 400}, gate.Class{Name: "a", Rows: 310}, gate.Class{Name: "c", Rows: 290}),
		Incomparable: run(0.2, gate.Class{Name: "a", Rows: 400}, gate.Class{Name: "c", Rows: 310}, gate.Class{Name: "b", Rows: 290}),
	} {
		if got := compared(t, before, after).Baseline.Changes[0].Status; got != want {
			t.Errorf("%v: %s, want %s", after.Inputs[0].Largest, got, want)
		}
	}
}

func TestAdmits(t *testing.T) {
	baseline := law0()
	for flag, s := range map[string]checks.Settings{
		"--standardize": {Standardize: true}, "--normalize": {Normalize: true}, "--classes a,b": {Classes: []string{"b", "a"}},
		"--gamma 1,": {Gamma: 1}, "--bandwidth 2": {Bandwidth: 2}, "--solver omp": {Solver: "omp"}, "--ngrams 2": {NGrams: 2},
	} {
		r := law0()
		r.Settings = s
		wantError(t, r.Compare(baseline), flag)
	}
	free := checks.Settings{Seed: 9, Sample: 500, Twins: 39, Gamma: 1000, MinAccuracy: 0.9, Tolerances: map[string]float64{"a/b": 1}}
	if err := baseline.Admits(free); err != nil {
		t.Error(err)
	}
}

func law0() *Report { return of(result("concentration/law", 0, 0, 0.1)) }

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
		_, check, _ := of().view().Measure(id)
		list, err := checks.Select(checks.All(), []string{check}, nil)
		if err != nil {
			t.Fatal(err)
		}
		out, err := checks.Run(t.Context(), list, checks.Settings{Sample: 60}, in)
		if err != nil {
			t.Fatal(err)
		}
		r := compared(t, New(list, checks.Settings{}, out), New(list, checks.Settings{}, out))
		changes := slices.DeleteFunc(r.Baseline.Changes, func(c gate.Change) bool { return c.ID != id || c.Was != "" })
		if len(changes) != 1 || changes[0].Status != gate.Same || changes[0].After.Low >= changes[0].After.High || changes[0].After.Rows == 0 {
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
		status := func(before, after float64) gate.Status {
			return compared(t, of(result(id, before, half, tolerance)), of(result(id, after, half, tolerance))).Baseline.Changes[0].Status
		}
		if s := status(a, a); s != gate.Same {
			t.Fatalf("against itself: %s", s)
		}
		if status(high, low) == gate.Worse {
			t.Fatal("a smaller error is worse")
		}
		if status(low, high) == gate.Worse && status(low, (high+1)/2) != gate.Worse {
			t.Fatal("a larger error than a worse one is not worse")
		}
		if high-low < 2*half*0.999 && status(low, high) != gate.Same {
			t.Fatal("overlapping intervals differ")
		}
	})
}

func TestAComparisonSaysWhatItCouldHaveDetected(t *testing.T) {
	accuracy := func(a float64) *Report {
		m := measure("accuracy", a, 0.03, 1000)
		m.Unit = checks.Share
		return measuring(m)
	}
	r := compared(t, accuracy(0.9), accuracy(0.86))
	c := r.Baseline.Changes[0]
	if table := render(t, r, Table); c.Status != gate.Same || !regexp.MustCompile(`-4.0 pt +6.0 pt +SAME`).MatchString(table) {
		t.Errorf("%+v is shown as\n%s", c, table)
	}
	for fall, want := range map[float64]gate.Status{0.99 * c.Detectable: gate.Same, 1.01 * c.Detectable: gate.Worse} {
		if got := compared(t, accuracy(0.9), accuracy(0.9-fall)).Baseline.Changes[0].Status; got != want {
			t.Errorf("a fall of %g is %s", fall, got)
		}
	}
}

func TestWordAccuracyOnAnotherPairIsNotCompared(t *testing.T) {
	run := func(accuracy float64, labels string) *Report {
		words := &checks.Words{Rademacher: 8}
		for _, label := range labels {
			words.Documents = append(words.Documents, generators.Document{Label: string(label)})
		}
		out := &checks.Outcome{Measures: []checks.Measure{measure("recovery/accuracy", accuracy, 0.01, 1000)}}
		return New(checks.All(), checks.Settings{}, out, checks.Input{Words: words})
	}
	for labels, want := range map[string]gate.Status{"aabbbc": gate.Worse, "aaabcc": gate.Incomparable, "aacc": gate.Incomparable} {
		if got := compared(t, run(0.9, "aaabbc"), run(0.7, labels)).Baseline.Changes[0].Status; got != want {
			t.Errorf("with the labels %s: %s, want %s", labels, got, want)
		}
	}
}

func TestALostFigureAsksForTheReferenceOnlyIfThatIsMissing(t *testing.T) {
	run := func(kinds []string, ids ...string) *Report {
		r := of()
		for _, kind := range kinds {
			r.Inputs = append(r.Inputs, gate.Input{Kind: kind})
		}
		for _, id := range ids {
			r.Results = append(r.Results, result(id, 0, 0, 1))
		}
		return r
	}
	both := []string{"set", "reference"}
	before := run(both, "drift/index", "health/finite")
	before.Settings.Tolerances = map[string]float64{"drift/index": 0.1}
	for want, after := range map[string]*Report{"give --tolerance drift/index=0.1": run(both, "health/finite"), "give --reference": run(both[:1], "health/finite")} {
		if note := compared(t, before, after).Baseline.Changes[0].Note; !strings.Contains(note, want) || strings.Count(note, "give") != 1 {
			t.Errorf("%q, want %q", note, want)
		}
	}
}

func TestAUsersCheckDeclaresItsGate(t *testing.T) {
	own := checks.Check{ID: "mine/recall", Gate: checks.Gate{
		Topic: checks.Soundness, Error: checks.Rule{Drift: 0.1},
		Measures: map[string]checks.Rule{"recall": {Drift: 0.05, Fell: "rebuild the index"}},
	}}
	run := func(e, recall float64) *Report {
		return New([]checks.Check{own}, checks.Settings{}, &checks.Outcome{
			Results: []checks.Result{result(own.ID, e, 0, 1)}, Measures: []checks.Measure{measure("recall", recall, 0, 100)},
		})
	}
	for want, after := range map[string]*Report{"": run(0.09, 0.86), "rebuild the index": run(0, 0.84), "the error rose": run(0.11, 0.9)} {
		baseline, err := decode([]byte(render(t, run(0, 0.9), JSON)))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(compared(t, baseline, after).Problems(), ""); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestOnlyAnotherReleaseOnTheSameInputIsExcused(t *testing.T) {
	run := func(version, fingerprint string, results ...checks.Result) *Report {
		r := of(results...)
		r.Version, r.Inputs, r.Strict = version, []gate.Input{{Kind: "set", Fingerprint: fingerprint}}, true
		return r
	}
	theorem := result("concentration/distances", 2, 0, 1)
	theorem.Unit = checks.Allowance
	worse, added := result("concentration/law", 0.3, 0, 0.1), result("health/collapse", 1, 0, 0)
	sound, gained := result("concentration/law", 0, 0, 0.1), worse
	gained.Case = "new"
	before := run("0.1.0", "x", sound)
	if r := compared(t, before, run(Version, "y", sound, gained)); !strings.HasPrefix(strings.Join(r.Baseline.Omitted, ""), "concentration/law (new): ") {
		t.Errorf("the new case is not named in %q", r.Baseline.Omitted)
	}
	for name, c := range map[string]struct {
		after *Report
		code  int
	}{
		"another method":   {run(Version, "x", worse, added), 0},
		"another input":    {run(Version, "y", worse), 1},
		"the same method":  {run("0.1.0", "x", worse), 1},
		"a new case":       {run(Version, "y", sound, gained), 0},
		"an unjudged case": {run("0.1.0", "y", sound, gained), 1},
		"a theorem":        {run(Version, "x", worse, theorem), 1},
		"a user's check":   {run(Version, "x", worse, result("mine/own", 2, 0, 1)), 1},
	} {
		if r := compared(t, before, c.after); r.ExitCode() != c.code {
			t.Errorf("%s: exit %d, %q", name, r.ExitCode(), r.Problems())
		}
	}
}
