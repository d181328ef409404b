package wordfile

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/embedverify/internal/read/stream"
)

func TestReadAheadKeepsEveryByteAndTheError(t *testing.T) {
	text, broken := strings.Repeat("word 0.5 1.5\n", stream.HeadSize/4), errors.New("broken")
	for _, wanted := range []int{10, len(text) + 1} { // the first stops while the goroutine is blocked
		f, err := stream.Open(t.Context(), "-", io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken)), func(int) {})
		if err != nil {
			t.Fatal(err)
		}
		ahead, stop := readAhead(f)
		got, err := io.ReadAll(io.LimitReader(ahead, int64(wanted)))
		stop()
		if string(got) != text[:min(wanted, len(text))] || errors.Is(err, broken) != (wanted > len(text)) {
			t.Errorf("asked for %d bytes, and got %d, with error %v", wanted, len(got), err)
		}
		if err := f.Close(); err != nil {
			t.Error(err)
		}
	}
}
