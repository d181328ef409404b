package wordfile

import (
	"bufio"
	"io"
	"sync"

	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/read/stream"
)

// readAhead reads f in another goroutine, so that a table is decompressed while
// it is parsed. Once stop has returned, f is no longer in use.
func readAhead(f *stream.File) (ahead io.Reader, stop func()) {
	out, in := io.Pipe()
	size := f.Size()
	var reading sync.WaitGroup
	reading.Go(func() {
		defer func() {
			if value := recover(); value != nil {
				in.CloseWithError(parallel.Recovered(value))
			}
		}()
		_, err := io.CopyBuffer(in, struct{ io.Reader }{f}, make([]byte, size)) // f's own WriteTo would pass small pieces
		in.CloseWithError(err)
	})
	return bufio.NewReaderSize(out, size), func() {
		out.Close()
		reading.Wait()
	}
}
