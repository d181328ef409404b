package cli

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/embedverify/checks"
)

var manualAll = flag.Bool("manual.all", false, "run the manual's commands on the bundled sample, the slow ones too")

var (
	// A command stands at the start of a line of code, or of a step in a CI recipe.
	commandLine = regexp.MustCompile(`(?m)^[ \t]*(?:\$ |- |- run: |run: )?(?:verify|go run \./cmd/verify)((?: [^\n]*)?)$`)
	codeBlock   = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	shellWord   = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'"])+`)
)

// commandsIn returns the arguments of each verify command in some lines of shell.
func commandsIn(code string) (commands [][]string) {
	for _, m := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(code, "\\\n", " "), -1) {
		args := []string{}
		for _, word := range shellWord.FindAllString(m[1], -1) {
			if strings.ContainsAny(word[:1], "#|>&;<") {
				break
			}
			args = append(args, strings.NewReplacer(`'`, "", `"`, "").Replace(word))
		}
		commands = append(commands, args)
	}
	return commands
}

// TestManual holds the README, docs/ and --help to the command as it is. Every
// command in them must parse and name real checks, and those whose files are
// among the fixtures must run.
func TestManual(t *testing.T) {
	pages, err := filepath.Glob("../../../docs/*.md")
	readme, _ := filepath.Glob("../../../README.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("no manual: %v", err)
	}
	type page struct{ name, code, config string }
	var manual []page
	for _, path := range append(readme, pages...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		p := page{name: filepath.Base(path)}
		for _, block := range codeBlock.FindAllStringSubmatch(string(text), -1) {
			if block[1] == "toml" {
				p.config = block[2]
			}
			p.code += block[2]
		}
		manual = append(manual, p)
	}
	for _, name := range []string{"", "all", "theory", "data", "history", "words", "predict", "search", "compress", "figures", "inspect", "sample", "explain"} {
		_, examples, _ := strings.Cut(verify(t, strings.Fields(name+" --help")...).stdout, "Examples:")
		if len(commandsIn(examples)) == 0 {
			t.Errorf("verify %s --help has no example", name)
		}
		manual = append(manual, page{name: name + " --help", code: examples})
	}

	ran := 0
	for _, p := range manual {
		t.Run(p.name, func(t *testing.T) {
			if *manualAll {
				t.Chdir(t.TempDir())
				wantStatus(t, verify(t, "sample", "--dir=."), 0)
			} else {
				inFixtures(t)
			}
			if err := os.WriteFile("verify.toml", []byte(p.config), 0o644); err != nil {
				t.Fatal(err)
			}
			for _, args := range commandsIn(p.code) {
				if tryCommand(t, args) {
					ran++
				}
			}
		})
	}
	if t.Logf("%d commands ran", ran); ran == 0 {
		t.Error("no command was found")
	}
}

// tryCommand reports whether it ran the command, as well as parsing it.
func tryCommand(t *testing.T, args []string) bool {
	shown := "verify " + strings.Join(args, " ")
	flags, c, err := parse(args, io.Discard)
	if err == nil {
		_, err = checks.Select(checks.All(), flags.Only, flags.Skip)
	}
	if err == nil {
		err = checks.Settings{Tolerances: flags.Tolerance}.Validate()
	}
	if err != nil {
		t.Errorf("%s: %v", shown, err)
		return false
	}
	files, slow := inputsOf(c)
	if slow && !*manualAll || slices.ContainsFunc(append(files, flags.Baseline), missing) {
		t.Logf("parsed only: %s", shown)
		return false
	}
	if got := verify(t, args...); got.status == exitCannotRun {
		t.Errorf("%s: %s", shown, got.stderr)
	}
	return true
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return err != nil && path != "" && !strings.HasPrefix(path, rademacherPrefix)
}

func inputsOf(c command) (files []string, slow bool) {
	switch c := c.(type) {
	case *allCommand, *theoryCommand:
		return nil, true
	case *dataCommand:
		return slices.Concat(c.Files, c.Reference, c.Own.Search.Queries, c.Own.ReferenceQueries, c.File.Labels), false
	case *historyCommand:
		return []string{c.Dir}, false
	case *wordsCommand:
		return []string{c.Table, c.Corpus.Docs}, c.Corpus.Docs == ""
	case *predictCommand:
		return slices.Concat(c.Files, c.File.Labels), false
	case *searchCommand:
		return slices.Concat(c.Files, c.Search.Queries, c.Reference, c.Relevance.QueryIDs, []string{c.Index, c.Results}), true // The fixtures are too random to search.
	case *compressCommand:
		return slices.Concat(c.Files, c.Search.Queries, c.Relevance.QueryIDs), false
	case *figuresCommand:
		return slices.Concat(c.Files, c.File.Labels), true
	case *inspectCommand:
		return slices.Concat(c.Files, c.File.Labels), false
	}
	return nil, false
}

func TestEveryFlagIsInTheManual(t *testing.T) {
	page, err := os.ReadFile("../../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	_, line, err := parseLine(nil, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range configKeys(line.Model) {
		if !regexp.MustCompile("--" + name + "[ `]").Match(page) {
			t.Errorf("docs/commands.md lacks --%s", name)
		}
	}
}
