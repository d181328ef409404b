package columnar

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
)

// The library parses the footer and the page headers, and has the
// encodings. The pages are put together here, because its own reader misreads the
// 33-bit deltas that DuckDB writes for int32, and refuses a version 2 page that has no values.

// pages reads the pages of one column, through the row groups.
type pages struct {
	leaf     *parquet.Column
	physical format.Type
	// size is the length of a fixed byte array.
	size int
	file *parquet.File
	*scratch

	// groups holds the row groups that are still to come, and left counts the levels that are in this one.
	groups     []format.RowGroup
	left       int64
	codec      format.CompressionCodec
	chunk      *bufio.Reader
	dictionary values

	// The page has levels, of which those that are not null have values. Complete says that all do.
	values
	repetitions, definitions []byte
	levels                   int
	complete                 bool
	// level and value are the places of the next.
	level, value int
	copied       []byte
}

// plainDictionary is the name that files of version 1.0 give to RLE_DICTIONARY.
const plainDictionary = format.PlainDictionary //nolint:staticcheck // it is deprecated for writers only

var errPage = errors.New("a Parquet page is damaged")

// fill reads pages until one has a level left. It returns io.EOF after the last.
func (p *pages) fill() error {
	for p.level == p.levels {
		if p.left > 0 {
			if err := p.read(); err != nil {
				return stream.CutShort(err, "a Parquet page ends early")
			}
			continue
		}
		if len(p.groups) == 0 {
			return io.EOF
		}
		m := &p.groups[0].Columns[p.leaf.Index()].MetaData
		start := cmp.Or(m.DictionaryPageOffset, m.DataPageOffset)
		p.chunk = bufio.NewReader(io.NewSectionReader(p.file, start, m.TotalCompressedSize))
		p.groups, p.left, p.codec, p.dictionary = p.groups[1:], m.NumValues, m.Codec, values{}
	}
	return nil
}

func (p *pages) read() error {
	var h format.PageHeader
	if err := decodeThrift(p.chunk, min(p.file.Size(), limit.Header), &h); err != nil {
		return err
	}
	if size := max(h.CompressedPageSize, h.UncompressedPageSize); size > limit.Page {
		return fmt.Errorf("a Parquet page claims %d bytes, and the limit is %d", size, limit.Page)
	}
	p.stored.Reset()
	if _, err := io.CopyN(&p.stored, p.chunk, int64(h.CompressedPageSize)); err != nil {
		return err
	}
	data := p.stored.Bytes()
	if h.CRC != 0 && uint32(h.CRC) != crc32.ChecksumIEEE(data) {
		return fmt.Errorf("%w: its checksum is wrong", errPage)
	}
	if h.Type == format.DataPageV2 {
		return p.readV2(h.DataPageHeaderV2.V, data, int(h.UncompressedPageSize))
	}
	data, err := p.expand(p.codec, data, int(h.UncompressedPageSize))
	switch {
	case err != nil:
		return err
	case h.Type == format.DictionaryPage:
		return p.decode(&p.dictionary, &parquet.Plain, data)
	case h.Type == format.DataPage:
		return p.readV1(h.DataPageHeader.V, data)
	}
	return nil // an index page
}

// readV1 reads a page whose levels are compressed with its values, each kind after its length.
func (p *pages) readV1(h format.DataPageHeader, data []byte) error {
	var levels [2][]byte
	encodings := [2]format.Encoding{h.RepetitionLevelEncoding, h.DefinitionLevelEncoding}
	for i, most := range [2]int{p.leaf.MaxRepetitionLevel(), p.leaf.MaxDefinitionLevel()} {
		switch {
		case most == 0:
			continue
		case encodings[i] != format.RLE:
			return fmt.Errorf("levels in the deprecated encoding %v are not read; save the file again", encodings[i])
		case len(data) < 4 || int64(little.Uint32(data)) > int64(len(data)-4):
			return errPage
		}
		end := 4 + int(little.Uint32(data))
		levels[i], data = data[4:end], data[end:]
	}
	return p.readData(int(h.NumValues), levels[0], levels[1], h.Encoding, data)
}

// readV2 reads a page whose levels stand before its compressed values.
func (p *pages) readV2(h format.DataPageHeaderV2, data []byte, size int) (err error) {
	r, d := int(h.RepetitionLevelsByteLength), int(h.DefinitionLevelsByteLength)
	if r < 0 || d < 0 || r+d > len(data) {
		return errPage
	}
	rest := data[r+d:]
	if !h.IsCompressed.Valid || h.IsCompressed.V {
		if rest, err = p.expand(p.codec, rest, size-r-d); err != nil {
			return err
		}
	}
	return p.readData(int(h.NumValues), data[:r], data[r:r+d], h.Encoding, rest)
}

func (p *pages) readData(n int, repetitions, definitions []byte, e format.Encoding, data []byte) (err error) {
	if n < 0 || int64(n) > p.left {
		return errPage
	} else if n > limit.Page/8 {
		return fmt.Errorf("a Parquet page claims %d values, and the limit is %d", n, limit.Page/8)
	}
	if p.repetitions, err = decodeLevels(p.repetitions, repetitions, n, p.leaf.MaxRepetitionLevel()); err != nil {
		return err
	}
	most, present := p.leaf.MaxDefinitionLevel(), n
	if p.definitions, err = decodeLevels(p.definitions, definitions, n, most); err != nil {
		return err
	}
	if most > 0 {
		present = bytes.Count(p.definitions[:n], []byte{byte(most)})
	}
	switch {
	case present == 0:
	case !valuesFit(e, data, n), e == format.RLE && p.physical != format.Boolean: // the format allows it for no other values
		err = errPage
	case e == format.RLEDictionary || e == plainDictionary:
		err = p.lookUp(data, present)
	default:
		err = p.decode(&p.values, parquet.LookupEncoding(e), data)
	}
	if err != nil || p.count() < present {
		return cmp.Or(err, errPage)
	}
	p.left, p.levels, p.complete, p.level, p.value = p.left-int64(n), n, present == n, 0, 0
	return nil
}
