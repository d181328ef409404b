package cli

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/stores"
	"example.com/embedverify/internal/dataset/npy"
	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/dataset/remote/remotetest"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/stats/seed"
)

// pretend is a cluster in this process, which cuts each input into shards.
type pretend struct{ *remotetest.Workers }

// withWorkers returns a cluster, and makes parts and blocks so small that any corpus has several.
func withWorkers(t *testing.T, partRows int) pretend {
	rows, shards := sketch.PartRows, summary.BlockShards
	t.Cleanup(func() { sketch.PartRows, summary.BlockShards = rows, shards })
	sketch.PartRows, summary.BlockShards = partRows, 2
	return pretend{remotetest.New(t)}
}

func (c pretend) Open(ctx context.Context, o stores.Options, paths ...string) (generators.Source, error) {
	rows, err := stores.Open(ctx, o, paths...)
	return cut{rows, c}, err
}

func (c pretend) OpenPair(ctx context.Context, o stores.Options, paths, reference []string) (set, earlier generators.Source, err error) {
	set, earlier, err = stores.OpenPair(ctx, o, paths, reference)
	return cut{set, c}, cut{earlier, c}, err
}

type cut struct {
	generators.Source
	workers pretend
}

func (cut) Len() int { return 1 }

func (s cut) scan(ctx context.Context, yield func(summary.Row) error) error {
	_, err := s.Scan(ctx, func(r *generators.Row) error { return yield(toSummarize(r)) })
	return err
}

func toSummarize(r *generators.Row) summary.Row {
	return summary.Row{Values: r.Values, Index: r.Index, Sparse: r.Dims > 0, Dims: r.Dims, ID: r.ID, Group: r.Group, Text: r.Text}
}

func (s cut) Count(ctx context.Context, o summary.Options, check func(summary.Shape, generators.Origin) error) (*summary.Builder, error) {
	var shards []*summary.Builder
	var shape summary.Shape
	origin, err := s.Scan(ctx, func(r *generators.Row) error {
		if shape.Rows%(3*sketch.PartRows) == 0 {
			shards = append(shards, summary.New(o))
		}
		row := toSummarize(r)
		shards[len(shards)-1].Add(row, r.Label)
		shape = summary.Shape{Rows: shape.Rows + 1, Dims: max(shape.Dims, row.Width()), Sparse: shape.Sparse || row.Sparse}
		return nil
	})
	var saved []summary.Saved
	for _, shard := range shards {
		data, unsent := shard.MarshalBinary()
		saved = append(saved, summary.Saved{Name: s.workers.Prefix(), Rows: shard.Shape().Rows})
		err = errors.Join(err, unsent, s.workers.Write(ctx, saved[len(saved)-1].Name, data))
	}
	if err = errors.Join(err, check(shape, origin)); err != nil {
		return nil, err
	}
	return summary.Gather(ctx, s.workers, saved)
}

func (s cut) TakeBack(ctx context.Context, rows [][]int, from *summary.Builder) error {
	var picked []summary.Row
	err := s.Pick(ctx, rows, func(r summary.Row) { picked = append(picked, r.Clone()) })
	data, unsent := remote.Encode(picked)
	name := s.workers.Prefix()
	return errors.Join(err, unsent, s.workers.Write(ctx, name, data), summary.Withdraw(ctx, s.workers, []string{name}, from))
}

func (s cut) Pick(ctx context.Context, rows [][]int, take func(summary.Row)) error {
	if err := s.workers.Fail("pick"); err != nil {
		return err
	}
	return summary.Pick(ctx, s.scan, rows[0], take)
}

func (s cut) Sift(ctx context.Context, sieve summary.Sieve) ([]int, error) {
	if err := s.workers.Fail("sift"); err != nil {
		return nil, err
	}
	return summary.Sift(ctx, s.scan, sieve)
}

// onCluster runs a command, and returns its report with its exit code, messages and bad rows as further keys.
func onCluster(t *testing.T, c Cluster, badRows string, args ...string) map[string]any {
	var stdout, stderr strings.Builder
	_ = os.Remove(badRows)
	status := Run(t.Context(), c, append(args, "--format", "json", "--bad-rows", badRows), nil, &stdout, &stderr)
	got := map[string]any{}
	_ = json.Unmarshal([]byte(stdout.String()), &got) // A run that was refused has no report.
	listed, _ := os.ReadFile(badRows)
	got["status"], got["stderr"], got["listed"] = status, stderr.String(), string(listed)
	return got
}

func wantAlike(t *testing.T, what string, here, there map[string]any) {
	t.Helper()
	if diff := cmp.Diff(here, there, cmpopts.EquateApprox(1e-9, 1e-12)); diff != "" || here["status"] == exitCannotRun {
		t.Fatalf("%s: here (-) and with workers (+): %s%.3000s", what, here["stderr"], diff)
	}
}

func filesOfSet(t *testing.T, s *generators.Set) (vectors, ids string) {
	return saved(t, "x.npy", npy.Matrix(mat.DenseCopyOf(s.X))), lines(t, s.IDs)
}

func partsOfHistory(t *testing.T, dir string) map[string]string {
	files := snapshot(t, dir)
	maps.DeleteFunc(files, func(name, _ string) bool { return !strings.HasPrefix(name, "rows-") })
	return files
}

// hereAndThere runs a night with and without workers, and holds the two to one result. Each has its own history, which
// takes the same name in turn, since the report has that. It returns the exit code and the number of the history's parts.
func hereAndThere(t *testing.T, c Cluster, what, state string, args []string) (status, parts int) {
	t.Helper()
	with := func(own string, cluster Cluster) (map[string]any, map[string]string) {
		_ = os.Rename(state+own, state)
		defer os.Rename(state, state+own) //nolint:errcheck // the next night would differ
		return onCluster(t, cluster, state+".csv", args...), partsOfHistory(t, state)
	}
	here, rows := with("-here", nil)
	there, theirs := with("-there", c)
	if wantAlike(t, what, here, there); !maps.Equal(rows, theirs) {
		t.Fatalf("%s: the histories have the parts %v and %v", what, slices.Sorted(maps.Keys(rows)), slices.Sorted(maps.Keys(theirs)))
	}
	return here["status"].(int), len(rows)
}

func TestWorkersTakeRowsOfEveryKindInAnyNumberOfParts(t *testing.T) {
	c, corpus := withWorkers(t, 50), newLiving(t, 400)
	corpus.x[380], corpus.x[390] = corpus.x[3], corpus.x[200]
	columns := make([]int, livingDims)
	for j := range columns {
		columns[j] = 3 * j
	}
	for kind, vector := range map[string]func([]float64) any{
		"dense": func(row []float64) any { return row },
		"sparse": func(row []float64) any {
			return map[string]any{"size": 3 * livingDims, "indices": columns, "values": row}
		},
	} {
		file := func(rows int) string {
			var records []byte
			for i, row := range corpus.x[:rows] {
				record := map[string]any{"key": corpus.ids[i], "part": i / 3, "v": vector(row)}
				if i%97 == 20 || i >= 150 && i < 300 && i != 200 { // The second shard has but one vector.
					record["v"] = nil
				}
				line, _ := json.Marshal(record)
				records = append(append(records, line...), '\n')
			}
			return saved(t, "x.jsonl", records)
		}
		flags, state := []string{"--groups", "part", "--only", "health/*", "--sample", "60"}, filepath.Join(t.TempDir(), "state")
		for _, night := range []struct{ rows, parts int }{{40, 1}, {400, 8}, {90, 2}, {400, 8}, {40, 1}} {
			args := append([]string{"data", file(night.rows), "--ids", "key", "--history", state, "--accept", "--only", "drift/*"}, flags...)
			if _, parts := hereAndThere(t, c, kind, state, args); parts != night.parts {
				t.Errorf("%d %s rows lie in %d parts", night.rows, kind, parts)
			}
		}
		args := append([]string{"data", file(400)}, flags...)
		wantAlike(t, kind+", without ids", onCluster(t, nil, state+".csv", args...), onCluster(t, c, state+".csv", args...))
	}
}

func TestWorkersKeepTheSameHistoryThroughEveryEvent(t *testing.T) {
	corpus, err := generators.NewLivingCorpus(seed.Rand(1, "life"), 800, 96)
	if err != nil {
		t.Fatal(err)
	}
	c, state := withWorkers(t, 200), filepath.Join(t.TempDir(), "state")
	failed := 0
	for _, e := range generators.Events() {
		nights, err := corpus.Live(e)
		if err != nil {
			t.Fatal(err)
		}
		for _, night := range nights {
			x, ids := filesOfSet(t, night.After)
			args := []string{"data", x, "--ids", ids, "--texts", lines(t, night.After.Texts), "--history", state, "--only", "health/*,drift/*", "--skip", "health/texts"}
			if night.NewModel {
				args = append(args, "--new-model")
			}
			status, parts := hereAndThere(t, c, night.What, state, args)
			if failed += status; parts < 2 {
				t.Fatalf("%s: the history has %d parts", night.What, parts)
			}
		}
	}
	if failed == 0 {
		t.Error("no night was broken")
	}
}

func TestWorkersNameEveryFaultAsTheCommandDoes(t *testing.T) {
	before := newLiving(t, 500)
	set := &generators.Set{X: mat.NewDense(500, livingDims, slices.Concat(before.x...)), IDs: before.ids}
	c, bad, baseline := withWorkers(t, 100), filepath.Join(t.TempDir(), "bad.csv"), filepath.Join(t.TempDir(), "baseline.json")
	for k, fault := range generators.Faults() {
		night, err := fault.Apply(seed.Rand(1, fault.Name), set, fault.Least)
		if err != nil {
			t.Fatal(err)
		}
		old, oldIDs := filesOfSet(t, night.Before)
		x, ids := filesOfSet(t, night.After)
		only := []string{"--only", "health/*,drift/rows,drift/new-rows,drift/missing,drift/dims", "--sample", "200"}
		earlier := []string{"--reference", old, "--reference-ids", oldIDs}
		if k%2 == 1 {
			verify(t, "data", old, "--ids", oldIDs, "--only", "health/*", "--sample", "200", "--out", baseline)
			earlier = []string{"--baseline", baseline}
		}
		args := slices.Concat([]string{"data", x, "--ids", ids}, only, earlier)
		here := onCluster(t, nil, bad, args...)
		if wantAlike(t, fault.Name, here, onCluster(t, c, bad, args...)); here["status"] != exitFailed {
			t.Errorf("%s passes", fault.Name)
		}
	}
}

// busyNight returns a corpus whose first night is in its history, and whose second has new, edited, repeated and deleted rows.
func busyNight(t *testing.T, c Cluster, rows int) *living {
	corpus := newLiving(t, rows)
	corpus.x[rows-1], corpus.texts[rows-1] = corpus.x[7], corpus.texts[7]
	if got := onCluster(t, c, filepath.Join(t.TempDir(), "bad.csv"), corpus.command("--skip", "health/texts", "--sample", "300")...); got["status"] != 0 {
		t.Fatal(got["stderr"])
	}
	corpus.add(100)
	corpus.edit(100, 150)
	corpus.x, corpus.texts, corpus.ids = corpus.x[5:], corpus.texts[5:], corpus.ids[5:]
	return corpus
}

func TestTheDriverReadsOnlyTheFirstPart(t *testing.T) {
	const rows = 34_000
	c := withWorkers(t, 10_000) // A part must hold the largest sample that a check takes.
	corpus := busyNight(t, c, rows)
	swapped := corpus.broken()
	swapped.x[9000], swapped.x[15000] = swapped.x[15000], swapped.x[9000]
	clear(swapped.x[12000])
	for _, night := range []struct {
		*living
		failing string
		status  int
	}{{swapped, "", exitFailed}, {corpus, "nearest rows", exitCannotRun}, {corpus, "", 0}} {
		c.Fetched.Clear()
		c.Fail = func(name string) error {
			if name == night.failing {
				return errGone
			}
			return nil
		}
		got := onCluster(t, c, filepath.Join(t.TempDir(), "bad.csv"), night.command("--skip", "health/texts", "--sample", "300")...)
		var parts []string
		c.Fetched.Range(func(name, _ any) bool {
			if !strings.Contains(name.(string), ".json") {
				parts = append(parts, filepath.Base(name.(string)))
			}
			return true
		})
		if got["status"] != night.status || len(parts) != 2 {
			t.Errorf("exit %d; of the four parts of tonight and of the history, it read %v: %s", got["status"], parts, got["stderr"])
		}
	}
}

var errGone = errors.New("the worker is gone")

func TestAFailureOfTheWorkersIsNeverAVerdict(t *testing.T) {
	c, bad := withWorkers(t, 200), filepath.Join(t.TempDir(), "bad.csv")
	corpus := busyNight(t, c, 600)
	broken, foreign := corpus.broken(), corpus.broken()
	broken.x[300], broken.x[400] = broken.x[400], broken.x[300]
	for _, row := range foreign.x[len(foreign.x)-40:] {
		floats.Scale(-1, row[:livingDims/2])
	}
	for _, night := range []struct {
		*living
		name, only string
		status     int
	}{
		{broken, "swapped rows", "health/*,drift/*", exitFailed},
		{foreign, "new rows of another model, which are read again", "drift/new-rows", exitFailed},
		{corpus, "an ordinary night", "health/*,drift/*", 0},
		{corpus, "only the update reads the earlier rows", "health/duplicates", 0},
	} {
		args, before := night.command("--skip", "health/texts", "--sample", "300"), snapshot(t, corpus.history)
		args[slices.Index(args, "--only")+1] = night.only
		for failing := 1; ; failing++ {
			calls, failed := 0, ""
			c.Fail = func(name string) error {
				if strings.HasSuffix(name, "history.json") { // It is also read after the update, only to clear up.
					return nil
				}
				if calls++; calls != failing {
					return nil
				}
				failed = name
				return errGone
			}
			got := onCluster(t, c, bad, args...)
			if calls < failing {
				if got["status"] != night.status {
					t.Errorf("%s: nothing failed, and the run gave exit %d with %q", night.name, got["status"], got["stderr"])
				}
				break
			}
			if got["status"] != exitCannotRun || !strings.Contains(got["stderr"].(string), errGone.Error()) || !maps.Equal(before, snapshot(t, corpus.history)) {
				t.Fatalf("%s: %q failed, and the run gave exit %d with %q", night.name, failed, got["status"], got["stderr"])
			}
		}
	}
}
