package unpickle

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
)

// maxSteps bounds memory, since an instruction of one byte can make a value. A
// byte string or a run of floats is one step, however long. docs/files.md states it.
const maxSteps = 1 << 26

// ErrTruncated says that the data ends inside a pickle.
var ErrTruncated = errors.New("truncated: the pickle ends early")

// A Decoder reads the pickles of a file, one after another.
type Decoder struct {
	// Persistent lists the ids of what the pickles so far have stored elsewhere.
	Persistent []Value

	file *io.SectionReader
	in   *bufio.Reader
	at   int64

	stack []Value
	marks []int
	memo  map[uint64]Value
	// inArray marks a pickle inside one of joblib's.
	inArray bool
	// err is the first error. After it, reads and pops return zero values.
	err error
}

// NewDecoder returns a decoder at the start of a file.
func NewDecoder(file *io.SectionReader) *Decoder {
	d := &Decoder{file: file, in: bufio.NewReaderSize(nil, int(min(file.Size(), 1<<16)))}
	d.seek(0)
	return d
}

// Offset returns how much of the file has been read.
func (d *Decoder) Offset() int64 { return d.at }

// Decode reads the next pickle.
func (d *Decoder) Decode() (Value, error) {
	d.stack, d.marks, d.memo = nil, nil, map[uint64]Value{}
	for range maxSteps {
		op := byte(d.number(1))
		if op == opStop {
			return d.pop(), d.err
		}
		if d.step(op, d.number(width(op))); d.err != nil {
			return nil, d.err
		}
	}
	return nil, fmt.Errorf("the pickle has over %d instructions, which is the limit; save the vectors as one array", maxSteps)
}

// step carries out an instruction, whose first argument is n if that is a number.
func (d *Decoder) step(op byte, n uint64) {
	switch op {
	case opProto:
		if n > 5 {
			d.fail(fmt.Errorf("the pickle is of protocol %d, and the last that is read is 5", n))
		}
	case opFrame, opReadOnlyBuffer:
	case opNextBuffer:
		d.fail(errors.New("the pickle's arrays were saved out of band, so they are not in this file"))
	case opExt1, opExt2, opExt4:
		d.fail(errors.New("the pickle names a class by a private code (copyreg.add_extension)"))

	case opNone:
		d.push(nil)
	case opNewTrue, opNewFalse:
		d.push(Bool(op == opNewTrue))
	case opBinInt1, opBinInt2, opBinInt:
		d.push(Int(int32(n)))
	case opLong1, opLong4:
		d.push(d.long(n))
	case opBinFloat:
		d.push(Float(math.Float64frombits(bits.ReverseBytes64(n))))
	case opShortBinUnicode, opBinUnicode, opBinUnicode8:
		d.push(String(d.read(n)))
	case opShortBinBytes, opBinBytes, opBinBytes8, opByteArray8, opShortBinString, opBinString:
		d.push(d.bytes(n))
	case opInt, opLong, opFloat, opString, opUnicode:
		d.push(d.literal(op))

	case opMark:
		if !d.appendRun() {
			d.marks = append(d.marks, len(d.stack))
		}
	case opPop:
		d.discard()
	case opPopMark:
		d.popMark()
	case opDup:
		d.push(d.top())
	case opMemoize:
		d.memo[uint64(len(d.memo))] = d.top()
	case opBinPut, opLongBinPut:
		d.memo[n] = d.top()
	case opPut:
		d.memo[d.decimal()] = d.top()
	case opBinGet, opLongBinGet:
		d.recall(n)
	case opGet:
		d.recall(d.decimal())
	default:
		d.compose(op)
	}
}

func (d *Decoder) fail(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrTruncated
	}
	if d.err == nil {
		d.err = err
	}
}

func (d *Decoder) damaged(format string, args ...any) {
	d.fail(fmt.Errorf("the pickle is damaged at byte %d: %s", d.at, fmt.Sprintf(format, args...)))
}
