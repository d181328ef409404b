package vecfile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/klauspost/compress/flate"
)

func readNPZ(s *scan) error {
	whole, err := s.in.random()
	if err != nil {
		return err
	}
	z, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return fmt.Errorf("expected a .npz archive, but it is truncated or is something else: %w", err)
	}
	z.RegisterDecompressor(zip.Deflate, flate.NewReader)
	var members archive
	var others []string
	for _, f := range z.File {
		if strings.HasSuffix(f.Name, "data.pkl") {
			return errors.New("this is a PyTorch pickle, which is never loaded because it can run code; save the tensor again with safetensors, " +
				"or with numpy.save(path, tensor.float().numpy())")
		}
		name, ok := strings.CutSuffix(f.Name, ".npy")
		if !ok {
			others = append(others, quoted(f.Name))
			continue
		}
		a, err := npzMember(f)
		if err != nil {
			return fmt.Errorf("member %s: %w", quoted(name), err)
		}
		a.name, members = name, append(members, a)
	}
	switch {
	case len(members) == 0:
		return fmt.Errorf("expected NumPy arrays, but this zip archive holds none (%s); unpack it first", listed(others))
	case members.named("format") != nil && members.named("shape") != nil && members.named("data") != nil && s.goal == vectors:
		return members.readSparse(s)
	}
	return members.read(s)
}

// deflateRatio is the most that deflate can expand its input by.
const deflateRatio = 1032

func npzMember(f *zip.File) (*array, error) {
	open := func() (io.Reader, *array, int64, error) {
		r, err := f.Open() // it holds nothing that needs closing
		if err != nil {
			return nil, nil, 0, err
		}
		a, offset, err := npyHeader(r)
		return r, a, offset, err
	}
	_, a, offset, err := open()
	if err != nil {
		return nil, err
	}
	a.open = func() (io.Reader, error) {
		r, _, _, err := open()
		return r, err
	}
	return a, a.fits(int64(min(f.UncompressedSize64, deflateRatio*f.CompressedSize64, math.MaxInt64)) - offset)
}
