package table

import (
	"errors"
	"iter"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/cell"
)

// A column whose type is not stated is judged from this many rows, or bytes.
const (
	SampleRows  = 1000
	SampleBytes = 8 << 20
)

// fewestWhole is how many floats must all be whole before that is put down to more than chance.
const fewestWhole = 5

// A sample is what the first rows show of a column. It is zero where the type is stated.
type sample struct {
	// whole marks whole numbers, however written; constant, a single value;
	// counter, the numbers of rows; and ragged, lists of many lengths.
	whole, constant, counter, ragged bool
	// span is the range of the numbers, and classes marks a few whole ones with no gaps between them.
	span    float64
	classes bool
	// integral marks a column in which every cell is a whole number or a gap.
	integral bool
	// length is the total length of the cells.
	length int
}

func (f Field) company() Company {
	switch {
	case f.Kind != Number:
		return Names
	case f.integral && !f.Quoted:
		return WholeNumbers
	}
	return Numbers
}

// IsCounter reports whether the column numbers the rows.
func (f Field) IsCounter() bool { return f.counter }

// IsFractional reports whether the column holds numbers that are not all whole.
func (f Field) IsFractional() bool { return f.Kind == Number && !f.whole && !f.Integer }

var (
	listStart = regexp.MustCompile(`^((np\.)?(array|tensor)\()?[\[({][\[\s]*(np\.\w+\()?([-+.]?\d|-\.\d|(?i:-?(nan|inf|null|none)))`)
	// nestedStart matches lists in a list, and sparse vectors as Spark, Python and pgvector print them.
	nestedStart = regexp.MustCompile(`^((np\.)?(array|tensor)\()?[\[({]\s*([\[{]|array\(\[|\d+,\s*\[|\d+:)[\[\s]*[-+]?\.?\d`)
	// encoded matches bytes in base64, in hexadecimal or as Python prints them, if they are more than a SHA-256 hash.
	encoded = regexp.MustCompile(`^([A-Za-z0-9+/]{80}|\\x[0-9a-f]{78}|b['"].*\\x.*\\x.*)$`)
	// likeNumber matches numbers that are not read, such as 1,234.5, 12% and −1 with a typographic minus.
	likeNumber = regexp.MustCompile(`^[-+−(]?[$€£]?[\d.,' \x{a0}\x{202f}]*\d[-%)]?$`)
	// stuckNumber matches an outer value of a vector that was split at the wrong marks: id:0.5, [0.5 or 0.5].
	stuckNumber = regexp.MustCompile(`^\S*[\[{:=;|]-?\d\.\d+(e[-+]\d+)?$|^-?\d\.\d+(e[-+]\d+)?[\]};|]$`)
)

// IsEncoded reports whether text looks like the bytes of a vector.
func IsEncoded(text string) bool { return len(text) >= 80 && encoded.MatchString(text[:80]) }

// KindOf says what a cell of text looks like, and how many numbers it holds.
func KindOf(text string) (k Kind, count int) {
	if text = cell.Trim(text); cell.IsMissing(text) || text == "[]" {
		return Empty, 0
	}
	if _, ok := cell.AnyNumber(text); ok {
		return Number, 1
	}
	values, err := cell.List(nil, text)
	count = len(values)
	if errors.Is(err, cell.ErrElided) || errors.Is(err, cell.ErrLongList) { // a list, which reading will refuse
		err, count = nil, max(2, count)
	}
	start := text[:min(len(text), 64)]
	bracketed := listStart.MatchString(start)
	switch {
	case err != nil && nestedStart.MatchString(start):
		return Nested, 0
	case bracketed && (count > 1 || err == nil && text[0] != '('):
		return List, count
	case err == nil && (count > 3 || count > 1 && strings.Count(text, ".") == count):
		return List, count
	case len(text) < 32 && likeNumber.MatchString(text) && strings.Count(text, ".") < 2, len(text) < 128 && stuckNumber.MatchString(text):
		return Number, 1 // so that it is refused, and not passed over as text
	}
	return Text, 0
}

// kind is [KindOf] for any cell. Whole is false if a number in it is not an integer by its type or spelling.
func (c *Cell) kind() (k Kind, count int, whole bool) {
	switch c.form {
	case null:
		return Empty, 0, true
	case raw:
		return Bytes, 0, true
	case dense:
		return List, len(c.values), false
	case sparse:
		return List, c.dims, false
	case textual:
		k, count = KindOf(c.text)
		fractions := strings.ContainsAny(c.text, ".eE") || k == Number && strings.Contains(c.text, ",")
		return k, count, k < Number || !fractions
	}
	return Number, 1, c.form >= signed
}

// Judge describes a column by most of the cells in its first rows.
func Judge(name string, cells iter.Seq[*Cell]) Field {
	f := Field{Name: name, Kind: Empty, DType: "text", Integer: true}
	var (
		votes   [Bytes + 1]int
		numbers []float64
		nan     bool
		lengths = map[int]int{}
	)
	for c := range cells {
		k, count, whole := c.kind()
		v := c.number
		if c.form == textual {
			f.length += len(c.text)
		}
		if c.form == textual && k == Number {
			v, _ = cell.AnyNumber(c.text)
		}
		switch {
		case k == Number && math.IsNaN(v):
			nan = true
			continue
		case k == Number:
			numbers = append(numbers, v)
		case k == List:
			lengths[count]++
		}
		votes[k]++
		f.Integer = f.Integer && whole
	}
	most := 0
	for _, k := range []Kind{List, Nested, Bytes, Number, Text} {
		if votes[k] > most {
			f.Kind, most = k, votes[k]
		}
	}
	switch {
	case f.Kind == List:
		f.ragged = 2*slices.Max(slices.Collect(maps.Values(lengths))) <= most
	case f.Kind == Number:
		f.integral = votes[Text] == 0 && cell.IsWhole(numbers...)
		f.judgeNumbers(numbers)
	case most == 0 && nan: // a dead dimension, which health/finite must see
		f.Kind, f.Integer = Number, false
	}
	return f
}

// judgeNumbers claims nothing that a few rows could show by chance.
func (f *Field) judgeNumbers(numbers []float64) {
	steps, rises := true, true
	for i := 1; i < len(numbers); i++ {
		step := numbers[i] - numbers[i-1]
		steps, rises = steps && step == 1, rises && step > 0
	}
	n := len(numbers)
	f.span = slices.Max(numbers) - slices.Min(numbers)
	f.constant = f.span == 0
	if f.whole = cell.IsWhole(numbers...) && (f.Integer || n >= fewestWhole); !f.whole {
		return
	}
	f.counter = steps && n >= 5 || rises && n >= 10
	slices.Sort(numbers)
	distinct := len(slices.Compact(numbers))
	f.classes = distinct > 1 && 2*distinct <= n && f.span <= float64(distinct) && math.Abs(numbers[0]) <= 1
}
