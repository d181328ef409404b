//go:build study

package agreement

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
	bundled "example.com/embedverify/generators/sample"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

var studyRuns = flag.Int("study.runs", 10, "how many corpora of each size TestStudy draws")

func linesOf(t *testing.T, path ...string) []string {
	t.Helper()
	text, err := os.ReadFile(testenv.Data(t, path...))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

func vectorsOf(t *testing.T, path ...string) (rows []Row) {
	t.Helper()
	source, err := vecfile.Open(t.Context(), vecfile.Options{}, testenv.Data(t, path...))
	if err == nil {
		_, err = source.Scan(t.Context(), func(r *generators.Row) error {
			rows = append(rows, Row{Values: slices.Clone(r.Values)})
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// studied returns real corpora by name.
func studied(t *testing.T) map[string][]Row {
	t.Helper()
	corpora := map[string][]Row{"BGE": vectorsOf(t, "retrieval", "vectors.npy")}
	for i, text := range linesOf(t, "retrieval", "texts.txt") {
		corpora["BGE"][i].Text = text
	}
	s, err := bundled.Load()
	if err != nil {
		t.Fatal(err)
	}
	for i, d := range s.Documents {
		corpora["bundled"] = append(corpora["bundled"], Row{Text: d.Text, Values: mat.Row(nil, i, s.GloVe.X)})
	}
	table, _, err := vecfile.LoadWords(t.Context(), vecfile.Options{}, testenv.Data(t, "text", "glove100-sst.txt.gz"), func(int, string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	vectors := map[string][]float64{}
	for i, word := range table.Words {
		vectors[word] = table.Vectors.RawRowView(i)
	}
	for _, line := range linesOf(t, "text", "sst-train.tsv") {
		_, text, _ := strings.Cut(line, "\t")
		row := Row{Text: text, Values: make([]float64, 100)}
		for word := range strings.FieldsSeq(strings.ToLower(text)) {
			if v, ok := vectors[word]; ok {
				floats.Add(row.Values, v)
			}
		}
		corpora["SST"] = append(corpora["SST"], row)
	}
	return corpora
}

func draw(rng *rand.Rand, from []Row, n int) (rows []Row) {
	for number, i := range rng.Perm(len(from))[:n] {
		rows = append(rows, Row{Number: number, Text: from[i].Text, Values: from[i].Values})
	}
	return rows
}

// TestStudy prints the table of texts in docs/gate.md. A batch is the last rows, which are new, and passed round a ring.
func TestStudy(t *testing.T) {
	corpora := studied(t)
	fmt.Println("| corpus | rows | can tell | false alarms | batch of 2 | of 10 | of 30 | listed | listed wrongly |")
	for _, name := range []string{"BGE", "SST", "bundled"} {
		for _, n := range []int{300, 600, 1200} {
			var tells, damaged, right, wrong int
			alarms := map[int]int{}
			for run := range *studyRuns {
				for _, batch := range []int{0, 2, 10, 30} {
					rng := seed.Rand(1, name, n, run, batch)
					rows := draw(rng, corpora[name], n)
					for _, i := range ring(rows, between(n-batch, n)) {
						rows[i].New = true
					}
					m, err := Train(t.Context(), rng, slices.Values(rows))
					if err != nil {
						t.Fatal(err)
					}
					if m.CannotTell != "" {
						continue
					}
					v := verdictOf(t, m, tallyOf(t, m, rows))
					if batch == 0 && v.Control.Rejected() {
						tells++
					}
					if len(v.Wrong) > 0 {
						listed := len(slices.DeleteFunc(slices.Clone(v.Wrong), func(w Wrong) bool { return !w.New }))
						alarms[batch]++
						damaged, right, wrong = damaged+batch, right+listed, wrong+len(v.Wrong)-listed
					}
				}
			}
			fmt.Printf("| %s | %d | %d | %d | %d | %d | %d | %d of %d | %d |\n", name, n, tells, alarms[0], alarms[2], alarms[10], alarms[30], right, damaged, wrong)
			if alarms[0] > 0 {
				t.Errorf("%s, %d rows: %d false alarms", name, n, alarms[0])
			}
		}
	}
}
