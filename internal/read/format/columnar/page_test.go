package columnar

import (
	"bytes"
	"errors"
	"runtime/metrics"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

var codecs = []format.CompressionCodec{format.Snappy, format.Gzip, format.Brotli, format.Zstd, format.Lz4Raw}

func compressed(codec format.CompressionCodec, data []byte) []byte {
	out, err := parquet.LookupCompressionCodec(codec).Encode(nil, data)
	if err != nil {
		panic(err)
	}
	return out
}

func TestAPageExpandsToItsStatedSizeOrIsRefused(t *testing.T) {
	want, s := bytes.Repeat([]byte("page"), 1000), new(scratch)
	for _, codec := range codecs {
		data := compressed(codec, want)
		if _, err := new(scratch).expand(codec, data, len(want)-100); !errors.Is(err, errPage) {
			t.Errorf("%v: a page past its size gave %v", codec, err)
		}
		if got, err := s.expand(codec, data, len(want)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%v: %d bytes, and %v", codec, len(got), err)
		}
		if _, err := s.expand(codec, bytes.Repeat([]byte{0xf1}, 40), len(want)); !errors.Is(err, errPage) {
			t.Errorf("%v: damage gave %v", codec, err)
		}
		if got, err := s.expand(codec, nil, 0); len(got) > 0 || err != nil {
			t.Errorf("%v: no values gave %v, %v", codec, got, err)
		}
	}
}

func TestVastCountsAreRefused(t *testing.T) {
	const vast = "\xfe\xff\xff\xff\x07" // 2³¹ − 2
	for e, data := range map[format.Encoding]string{
		format.RLEDictionary:     "\x01" + vast + "\x00",
		format.DeltaBinaryPacked: "\x80\x01\x04" + vast + "\x00",
		format.DeltaByteArray:    "\x80\x01\x04\x01\x00" + "\x80\x01\x04" + vast + "\x00",
	} {
		if valuesFit(e, []byte(data), 100) {
			t.Errorf("%v passed", e)
		}
	}
	footer := []byte("\x15\x02\x19\xfc" + vast) // the version, and a schema of that many elements
	if err := decodeThrift(bytes.NewReader(footer), int64(len(footer)), new(format.FileMetaData)); !errors.Is(err, errClaim) {
		t.Errorf("got %v", err)
	}
}

// FuzzPage changes what is inside a page, which its checksum and its compression hide from a fuzzer of whole files.
func FuzzPage(f *testing.F) {
	for e, data := range []string{"12345678", "", "\x01\x04\x01", "\x02\x00\x00\x00\x04\x01", "", "\x80\x01\x04\x02\x00\x02\x00\x00\x00\x00"} {
		for physical := range uint8(8) {
			f.Add([]byte("\x04\x01"), []byte(data), uint8(e), physical, uint16(2), uint8(len(codecs)))
			f.Add([]byte("\x04\x01"), compressed(codecs[e%len(codecs)], []byte(data+"12345678")), uint8(e+4), physical, uint16(2), uint8(e))
		}
	}
	var b bytes.Buffer
	if err := parquet.Write(&b, []struct{ V *float32 }{{}}); err != nil {
		f.Fatal(err)
	}
	file, err := parquet.OpenFile(bytes.NewReader(b.Bytes()), int64(b.Len()))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, levels, data []byte, e, physical uint8, n uint16, codec uint8) {
		before, after := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}, []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(before)
		p := pages{leaf: file.Root().Columns()[0], physical: format.Type(physical % 8), size: 2, left: int64(n), scratch: new(scratch)}
		p.dictionary.singles = []float32{1, 2}
		err := func() (err error) {
			defer damaged("Parquet", &err)
			if data = slices.Clone(data); int(codec) < len(codecs) {
				data, _ = p.expand(codecs[codec], data, 1<<16)
			}
			return p.readData(int(n), nil, levels, format.Encoding(e%10), data)
		}()
		if metrics.Read(after); after[0].Value.Uint64()-before[0].Value.Uint64() > 256<<20 || err == nil && p.levels != int(n) {
			t.Errorf("%d levels, %v, after %d bytes", p.levels, err, after[0].Value.Uint64()-before[0].Value.Uint64())
		}
	})
}
