package text

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestTokens(t *testing.T) {
	for in, want := range map[string][]string{
		"":                    nil,
		" \t\r\n":             nil,
		"Isn't it?!":          {"isn", "'", "t", "it", "?!"},
		"$3.50 well-made ...": {"$", "3", ".", "50", "well", "-", "made", "..."},
		"CAFÉ\u00a0東京。":       {"café", "東京", "。"},
		"cafe\u0301s":         {"cafe", "\u0301", "s"},
	} {
		if diff := cmp.Diff(want, Tokens(in)); diff != "" {
			t.Errorf("Tokens(%q) (-want +got):\n%s", in, diff)
		}
	}
}

func TestTokensLoseOnlySpaceAndAreStable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.String().Draw(t, "s")
		tokens := Tokens(s)
		if got, want := strings.Join(tokens, ""), strings.Join(strings.Fields(strings.ToLower(s)), ""); got != want {
			t.Fatalf("tokens hold %q, want %q", got, want)
		}
		if diff := cmp.Diff(tokens, Tokens(strings.Join(tokens, " "))); diff != "" {
			t.Fatalf("splitting again changes the tokens:\n%s", diff)
		}
	})
}
