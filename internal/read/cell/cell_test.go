package cell

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestNumbersAreCorrectlyRounded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{1,12}(\.[0-9]{0,14})?([eE]-?[0-9]{1,2})?`).Draw(t, "text")
		want, err := strconv.ParseFloat(text, 64)
		if got, ok := Number(text); !ok || err != nil || math.Float64bits(got) != math.Float64bits(want) {
			t.Errorf("got %v", got)
		}
	})
}

// FuzzNumber compares the fast paths with strconv.
func FuzzNumber(f *testing.F) {
	for _, text := range []string{"-0.0", "1.", ".5", "9007199254740993", "0.1234567890123456789", "1e-3", "-", "nan", "1_0", "array([1, 2])"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if values, _ := List(nil, text); len(values) > len(text) {
			t.Errorf("%d values came from %d bytes", len(values), len(text))
		}
		got, ok := Number(text)
		if !ok || math.IsNaN(got) {
			return
		}
		want, _ := strconv.ParseFloat(text, 64)
		spaced, _ := Numbers(nil, text+" "+text)
		list, _ := List(nil, "["+text+","+text+"]")
		if math.Float64bits(got) != math.Float64bits(want) || len(spaced) != 2 || spaced[1] != want || len(list) != 2 || list[1] != want {
			t.Errorf("got %v, %v and %v, want %v", got, spaced, list, want)
		}
	})
}
