package arrayfile

import (
	"archive/zip"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// IsNPY knows what numpy.save writes.
func IsNPY(f *stream.File) bool { return f.Begins(dtype.NPYMagic) }

// ReadNPY reads what numpy.save writes.
func ReadNPY(s *table.Scan, f *stream.File) error {
	layout, offset, err := dtype.ReadNPY(f)
	if err != nil {
		return err
	}
	return readRest(s, f, layout, offset)
}

// readRest reads one array, which follows a header of offset bytes that has been consumed.
func readRest(s *table.Scan, f *stream.File, layout dtype.Layout, offset int64) error {
	a := &Array{Layout: layout, Open: func() (io.Reader, error) { return f.Reader, nil }}
	if f.Whole != nil {
		size := f.Whole.Size() - offset
		if err := a.Fits(size); err != nil {
			return err
		}
		if layout.Fortran {
			a.Open = func() (io.Reader, error) { return io.NewSectionReader(f.Whole, offset, size), nil }
		}
	}
	return Read(s, f, a)
}

// IsNPZ knows a zip archive.
func IsNPZ(f *stream.File) bool { return f.Begins("PK\x03\x04", "PK\x05\x06") }

// ReadNPZ reads what numpy.savez and scipy.sparse.save_npz write.
func ReadNPZ(s *table.Scan, f *stream.File) error {
	whole, err := f.Random()
	if err != nil {
		return err
	}
	z, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return fmt.Errorf("expected a .npz archive, but it is truncated or is something else: %w", err)
	}
	z.RegisterDecompressor(zip.Deflate, flate.NewReader)
	var all members
	var others []string
	for _, entry := range z.File {
		name, ok := strings.CutSuffix(entry.Name, ".npy")
		if !ok {
			others = append(others, cell.Quote(entry.Name))
			continue
		}
		a, err := npzMember(entry)
		if err != nil {
			return fmt.Errorf("member %s: %w", cell.Quote(name), err)
		}
		a.Name, all = name, append(all, a)
	}
	if len(all) == 0 {
		return fmt.Errorf("expected NumPy arrays, but this zip archive holds none (%s); unpack it first", cell.Listed(others))
	}
	if all.areSparse() {
		if all, err = all.sparse(); err != nil {
			return err
		}
		s.Origin.Format = "npz (sparse)"
	}
	return Read(s, f, all...)
}

type members []*Array

func (m members) named(name string) *Array {
	if i := slices.IndexFunc(m, func(a *Array) bool { return a.Name == name }); i >= 0 {
		return m[i]
	}
	return nil
}

// deflateRatio is the most that deflate can expand its input by.
const deflateRatio = 1032

func npzMember(entry *zip.File) (*Array, error) {
	a, offset := new(Array), int64(0)
	a.Open = func() (r io.Reader, err error) {
		if r, err = entry.Open(); err == nil { // it holds nothing that needs closing
			a.Layout, offset, err = dtype.ReadNPY(r)
		}
		return r, err
	}
	if _, err := a.Open(); err != nil {
		return nil, err
	}
	return a, a.Fits(int64(min(entry.UncompressedSize64, deflateRatio*entry.CompressedSize64, math.MaxInt64)) - offset)
}
