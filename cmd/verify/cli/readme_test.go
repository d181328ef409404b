package cli

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// The README's commands run from an empty folder. A block of text shows how the last command before it begins, or else the first line of each.
func TestTheReadmeShowsRealOutput(t *testing.T) {
	page := contents(t, "../../../README.md")
	t.Chdir(t.TempDir())
	var outputs []string
	shown := 0
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		switch language, code := block[1], block[2]; {
		case language == "sh" && strings.HasPrefix(code, "verify"):
			outputs = runLines(t, code)
		case language == "text":
			if shown++; strings.HasPrefix(outputs[len(outputs)-1], code) {
				continue
			}
			for k, line := range slices.Collect(strings.Lines(code)) {
				if !strings.HasPrefix(outputs[k], line) {
					t.Errorf("the README shows\n%s\nand the run begins\n%.500s", line, outputs[k])
				}
			}
		}
	}
	if shown == 0 {
		t.Error("the README shows no output")
	}
}

// runLines returns what each command of some lines of shell prints. It leaves out "verify words", which is slow.
func runLines(t *testing.T, code string) (outputs []string) {
	for line := range strings.Lines(code) {
		if dir, ok := strings.CutPrefix(line, "cd "); ok {
			t.Chdir(strings.TrimSpace(dir))
		} else if args := commandsIn(line)[0]; args[0] != "words" {
			got := verify(t, args...)
			if got.status == exitCannotRun || strings.Contains(line, "exits 1") && got.status != exitFailed {
				t.Fatalf("%s: exit %d\n%s", line, got.status, got.stderr)
			}
			outputs = append(outputs, got.stdout)
		}
	}
	return outputs
}

func TestThePageOfARedRunBeginsWithTheRowsThatMoved(t *testing.T) {
	t.Chdir(t.TempDir())
	wantStatus(t, verify(t, "sample", "--dir=."), 0)
	page := verify(t, strings.Fields("data broken.npy --reference vectors.npy --ids ids.txt --only drift/rows --format html")...).stdout
	if above, _, _ := strings.Cut(page, "<table"); !strings.Contains(above, "Which rows moved") {
		t.Error("the plot is not above the tables")
	}
}

func TestTheSampleReplacesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("vectors.npy", []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, "sample --dir .", "will not replace vectors.npy")
	left, _ := os.ReadDir(".")
	if kept, _ := os.ReadFile("vectors.npy"); string(kept) != "mine" || len(left) != 1 {
		t.Errorf("the folder holds %v, and the file %q", left, kept)
	}
}
