package columnar

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The Parquet library allocates whatever a count in a file claims, and running out
// of memory cannot be recovered from. What is here checks each count first.

var errClaim = errors.New("a count promises more than the file holds")

// decodeThrift decodes a footer or a page's header, which lies within the next size bytes.
func decodeThrift[T format.FileMetaData | format.PageHeader](r io.Reader, size int64, into *T) error {
	return thrift.NewDecoder(&boundedThrift{new(thrift.CompactProtocol).NewReader(r), r, size}).Decode(into)
}

// A boundedThrift charges a byte for each item of a list, and for each byte of a string.
type boundedThrift struct {
	thriftReader
	from io.Reader
	left int64
}

// thriftReader is a name under which the interface can be embedded: it has a method Reader.
type thriftReader = thrift.Reader

func (b *boundedThrift) charge(n int, err error) error {
	if b.left -= int64(n); err == nil && (n < 0 || b.left < 0) {
		return errClaim
	}
	return err
}

func (b *boundedThrift) ReadList() (thrift.List, error) {
	l, err := b.thriftReader.ReadList()
	return l, b.charge(int(l.Size), err)
}

func (b *boundedThrift) ReadBytes() ([]byte, error) {
	n, err := b.ReadLength()
	if err := b.charge(n, err); err != nil {
		return nil, err
	}
	data := make([]byte, n)
	_, err = io.ReadFull(b.from, data)
	return data, err
}

func (b *boundedThrift) ReadString() (string, error) {
	data, err := b.ReadBytes()
	return string(data), err
}

// uvarint returns the integer at the start of data, and what follows it, which is nil if it is cut or too long.
func uvarint(data []byte) (uint64, []byte) {
	if v, n := binary.Uvarint(data); n > 0 {
		return v, data[n:]
	}
	return 0, nil
}

// runsFit reports whether RLE data, of values of the given width in bits, holds
// little more than n of them. Some writers pad the last run to a whole block.
func runsFit(data []byte, width, n int) bool {
	const padding = 1 << 12
	for left := uint64(n + padding); len(data) > 0; {
		var header uint64
		header, data = uvarint(data)
		count, size := header>>1, uint64(width+7)/8
		if count = min(count, left+1); header&1 == 1 { // groups of eight values, bit-packed
			count, size = 8*count, count*uint64(width)
		}
		if count > left {
			return false
		}
		if left -= count; count > 0 {
			data = data[min(size, uint64(len(data))):]
		}
	}
	return true
}

// deltasFit reports whether DELTA_BINARY_PACKED data holds at most n values, and returns what follows them.
func deltasFit(data []byte, n int) (rest []byte, ok bool) {
	var block, parts, count uint64
	block, data = uvarint(data)
	parts, data = uvarint(data)
	count, data = uvarint(data)
	if _, data = uvarint(data); count > uint64(n) || parts == 0 || block < parts || block > 1<<16 {
		return nil, false
	}
	for done := uint64(1); done < count; {
		if _, data = uvarint(data); uint64(len(data)) < parts {
			return nil, false
		}
		widths := data[:parts]
		data = data[parts:]
		for i := 0; i < len(widths) && done < count; i, done = i+1, done+block/parts {
			data = data[min(uint64(len(data)), block/parts*uint64(widths[i])/8):]
		}
	}
	return data, true
}

// valuesFit reports whether encoded values claim to be no more than n.
func valuesFit(e format.Encoding, data []byte, n int) (ok bool) {
	switch e {
	case format.RLEDictionary, plainDictionary:
		return len(data) == 0 || runsFit(data[1:], int(data[0]), n)
	case format.RLE: // booleans, after their length
		return len(data) >= 4 && runsFit(data[4:], 1, n)
	case format.DeltaByteArray: // the lengths of the prefixes, and then those of the suffixes
		if data, ok = deltasFit(data, n); !ok {
			return false
		}
		fallthrough
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		_, ok = deltasFit(data, n)
		return ok
	}
	return e == format.Plain || e == format.ByteStreamSplit
}
