package cli

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// The README shows a red run, and the commands that give it from an empty folder.
func TestTheReadmesRecipeGivesItsRedRun(t *testing.T) {
	page, err := os.ReadFile("../../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := codeBlock.FindAllStringSubmatch(string(page), -1)
	holding := func(text string) string {
		at := slices.IndexFunc(blocks, func(block []string) bool { return strings.Contains(block[2], text) })
		if at < 0 {
			t.Fatalf("no block of the README has %q", text)
		}
		return blocks[at][2]
	}
	t.Chdir(t.TempDir())
	var last outcome
	for line := range strings.Lines(holding("verify sample")) {
		if dir, ok := strings.CutPrefix(line, "cd "); ok {
			t.Chdir(strings.TrimSpace(dir))
			continue
		}
		want := 0
		if strings.Contains(line, "exits 1") {
			want = exitFailed
		}
		last = verify(t, commandsIn(line)[0]...)
		wantStatus(t, last, want)
	}
	if shown := holding("FAIL"); !strings.HasPrefix(last.stdout, shown) {
		t.Errorf("the README shows\n%s\nand the run begins\n%.500s", shown, last.stdout)
	}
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
