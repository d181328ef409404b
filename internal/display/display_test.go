package display

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestText(t *testing.T) {
	for s, want := range map[string]string{
		"τ̂ × 語 'a' \"b\"": "τ̂ × 語 'a' \"b\"", "a\x1b[2Jb": `a\x1b[2Jb`, "a\r\nb": `a\r\nb`, "\u009b": `\u009b`,
		"a\u202eb": `a\u202eb`, "\xff": "\ufffd", "می\u200cرود": "می\u200cرود",
	} {
		if got := Text(s); got != want {
			t.Errorf("Text(%q) = %q, want %q", s, got, want)
		}
	}
}

func TestWrapLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, width := Text(strings.Join(rapid.SliceOf(rapid.String()).Draw(t, "words"), " ")), rapid.IntRange(8, 40).Draw(t, "width")
		if strings.ContainsFunc(s, unicode.IsControl) || Text(s) != s {
			t.Fatalf("%q is not safe", s)
		}
		lines := Wrap(s, width)
		if strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(s, " ", "") {
			t.Fatalf("%q became %q", s, lines)
		}
		for _, line := range append(lines, Shorten(s, width)) {
			if Width(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
	})
}

func TestWrapBreaksAPathBetweenItsNames(t *testing.T) {
	want := []string{"listed in", "/data/", "nightly/", "bad.csv", "/abcdefghi", "jkl now"}
	if got := Wrap("listed in /data/nightly/bad.csv /abcdefghijkl now", 10); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
