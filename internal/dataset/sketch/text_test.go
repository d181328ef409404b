package sketch

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestTextsAreComparedAfterFolding(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"Hello  world\n", " hello\tWORLD", true}, {"Straße", "STRASSE", true}, {"ﬁn\u00a0２", "fin 2", true}, {"ırmak", "IRMAK", true},
		{"", " \n", true}, {"a b", "ab", false}, {"café", "cafe", false}, {"yes.", "yes", false},
	} {
		if a, b := HashText(c.a), HashText(c.b); a.SameWords(b) != c.same || a == b && a != 0 {
			t.Errorf("%q is %x, and %q is %x", c.a, a, c.b, b)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[a-zäéñçжю語 .,]*`).Draw(t, "text")
		if other := norm.NFD.String(strings.ToUpper(strings.ReplaceAll(text, " ", "\n "))); !HashText(text).SameWords(HashText(other)) {
			t.Fatalf("%q has other words than %q", text, other)
		}
	})
}

// Histories hold these hashes, so another value would make every row look edited.
func TestTheHashOfATextNeverChanges(t *testing.T) {
	if got := HashText("Ein  Übergang"); got != 0xb4ad84405208d149 {
		t.Errorf("%#x", uint64(got))
	}
}
