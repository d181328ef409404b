package columnar

import (
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go/format"

	"example.com/embedverify/internal/read/limit"
)

// The Arrow library allocates whatever a schema or a compressed buffer promises,
// and running out of memory cannot be recovered from. What is here checks first.
// Like the library, it may panic on a bad offset.

// arrowLimits holds the library to what a file of some size can give.
func arrowLimits(size int64) []ipc.Option {
	size = min(size, limit.ArrowBatch)
	expanded := min(size*int64(greatestRatio[format.Zstd]), limit.ArrowBatch)
	return []ipc.Option{
		ipc.WithMetadataSizeLimit(min(size, limit.Header)), ipc.WithBodySizeLimit(size),
		ipc.WithAllocator(boundedAllocator{memory.DefaultAllocator, expanded}), ipc.WithEnsureNativeEndian(true),
	}
}

// A boundedAllocator panics when asked for more than the most.
type boundedAllocator struct {
	memory.Allocator
	most int64
}

func (a boundedAllocator) Allocate(size int) []byte { return a.Allocator.Allocate(a.bounded(size)) }

func (a boundedAllocator) Reallocate(size int, b []byte) []byte {
	return a.Allocator.Reallocate(a.bounded(size), b)
}

func (a boundedAllocator) bounded(size int) int {
	if int64(size) > a.most {
		panic(fmt.Sprintf("a buffer claims %d bytes, which is more than the file holds or than the limit of %d GiB", size, limit.ArrowBatch>>30))
	}
	return size
}

// Where the Arrow format's tables keep the members that are checked.
const (
	footerSchema, messageHeader  = 6, 8
	schemaFields, schemaMetadata = 6, 8
	fieldChildren, fieldMetadata = 14, 16
)

var errSchema = errors.New("the Arrow schema is truncated or damaged, or promises more than it holds")

// checkArrowFile checks the schema in a file's footer.
func checkArrowFile(file *io.SectionReader) error {
	tail := make([]byte, 4+len(arrowMagic))
	end := file.Size() - int64(len(tail))
	if n, _ := file.ReadAt(tail, end); n < len(tail) || string(tail[4:]) != arrowMagic {
		return fmt.Errorf("truncated: an Arrow file ends in %q, and this does not", arrowMagic)
	}
	size := int64(little.Uint32(tail))
	return checkArrowSchema(io.NewSectionReader(file, end-size, size), min(size, end), footerSchema)
}

// checkArrowStream checks the schema in a stream's first message, which it consumes.
func checkArrowStream(r io.Reader) error {
	size, word := uint32(1<<32-1), make([]byte, 4)
	for range 2 { // the length follows a marker, except in old streams
		if size == 1<<32-1 {
			if _, err := io.ReadFull(r, word); err != nil {
				return errSchema
			}
			size = little.Uint32(word)
		}
	}
	return checkArrowSchema(r, int64(size), messageHeader)
}

func checkArrowSchema(r io.Reader, size int64, member flatbuffers.VOffsetT) error {
	if size > limit.Header {
		return fmt.Errorf("the Arrow schema claims %d bytes, and the limit is %d", size, limit.Header)
	}
	b, err := io.ReadAll(io.LimitReader(r, size))
	if err != nil || int64(len(b)) < max(4, size) {
		return errors.Join(errSchema, err)
	}
	spare := len(b) / 4 // each field or key takes an offset at least
	var sound func(t flatbuffers.Table, children, metadata flatbuffers.VOffsetT, depth int) bool
	sound = func(t flatbuffers.Table, children, metadata flatbuffers.VOffsetT, depth int) bool {
		length := func(member flatbuffers.VOffsetT) int {
			if at := t.Offset(member); at != 0 {
				return t.VectorLen(flatbuffers.UOffsetT(at))
			}
			return 0
		}
		if spare -= length(children) + length(metadata); spare < 0 || depth > limit.Nesting {
			return false
		}
		for i := range length(children) {
			at := t.Vector(flatbuffers.UOffsetT(t.Offset(children))) + flatbuffers.UOffsetT(4*i)
			if !sound(flatbuffers.Table{Bytes: b, Pos: t.Indirect(at)}, fieldChildren, fieldMetadata, depth+1) {
				return false
			}
		}
		return true
	}
	root := flatbuffers.Table{Bytes: b, Pos: flatbuffers.GetUOffsetT(b)}
	at := flatbuffers.UOffsetT(root.Offset(member))
	if at == 0 || !sound(flatbuffers.Table{Bytes: b, Pos: root.Indirect(root.Pos + at)}, schemaFields, schemaMetadata, 0) {
		return errSchema
	}
	return nil
}
