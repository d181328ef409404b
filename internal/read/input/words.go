package input

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/table"
)

// Words reads the word table at an input's one path, as vecfile.LoadWords describes.
func Words(ctx context.Context, o Options, in Input, want func(row int, word string) bool) (*generators.WordTable, []string, error) {
	o.Labels, o.LabelColumn, o.IDs, o.Groups, o.Texts = nil, "", nil, nil, nil
	w := &wordList{seen: map[string]bool{}, first: map[string]bool{}, want: want}
	w.Request, w.Yield = newOpener(o, in).request, w.add
	w.Goal, w.Want = table.Words, w.wants
	if err := readOne(ctx, o, in, &w.Scan); err != nil {
		return nil, nil, err
	}
	switch name := w.Origin.Files[0].Name; {
	case 2*len(w.first) <= min(w.Rows, table.SampleRows) && w.Rows > 3:
		return nil, nil, fmt.Errorf("%s: %w; its text is a few names that repeat, as labels do", name, table.ErrNoWords)
	case w.values == nil:
		return nil, nil, fmt.Errorf("%s: none of its %d words is among those needed, with a usable vector", name, w.Rows)
	case len(w.unusable) > 0:
		w.Warn("left out words whose vectors are zero or not finite: %s", cell.Listed(w.unusable))
	}
	vectors := mat.NewDense(len(w.words), len(w.values)/len(w.words), w.values)
	return &generators.WordTable{Name: w.Origin.Name, Words: w.words, Vectors: vectors}, w.Origin.Warnings, nil
}

type wordList struct {
	table.Scan
	want            func(row int, word string) bool
	words, unusable []string
	values          []float64
	// seen holds the words that were kept, and first those of the first rows.
	seen, first map[string]bool
}

func (w *wordList) wants(row int, word string) bool {
	if row < table.SampleRows {
		w.first[word] = true
	}
	return w.want == nil || w.want(row, word)
}

func (w *wordList) add(r *table.Row) error {
	switch size := floats.Norm(r.Values, 1); {
	case r.Dims > 0:
		return fmt.Errorf("%s: the vectors of a word table must be dense", w.Origin.Name)
	case w.seen[r.Text]:
	case !(size > 0) || math.IsInf(size, 0):
		w.unusable = append(w.unusable, cell.Quote(r.Text))
	default:
		if w.values == nil && w.want == nil {
			w.values = make([]float64, 0, w.Promised*len(r.Values))
		}
		if cap(w.values)-len(w.values) < len(r.Values) {
			room := make([]float64, 0, 2*len(w.values)) // append would grow by a quarter, and copy far more
			linalg.UseLargePages(room[:cap(room)])
			w.values = append(room, w.values...)
		}
		w.words, w.values, w.seen[r.Text] = append(w.words, r.Text), append(w.values, r.Values...), true
	}
	return nil
}

// Documents reads the corpus at an input's one path, as vecfile.LoadDocuments describes.
func Documents(ctx context.Context, o Options, in Input) (docs []generators.Document, warnings []string, err error) {
	o.IDs, o.Groups, o.Texts = nil, nil, nil
	opener := newOpener(o, in)
	labels, err := opener.tagsFiles(ctx, table.Label, 1)
	if err != nil {
		return nil, nil, err
	}
	scan := &table.Scan{Request: opener.request, Yield: func(r *table.Row) error {
		docs = append(docs, generators.Document{Label: r.Label, Text: r.Text})
		return nil
	}}
	scan.Goal, scan.Column.Flag = table.Documents, "--text-column"
	if err := readOne(ctx, o, in, scan); err != nil {
		return nil, nil, err
	}
	for _, file := range labels {
		file.settleHeader(len(docs))
		next := file.open(ctx)
		defer next.stop()
		for i := range docs {
			docs[i].Label, _ = next.tag()
		}
		if err := next.finish(&scan.Origin, len(docs)); err != nil {
			return nil, nil, err
		}
	}
	name := scan.Origin.Files[0].Name
	docs = slices.DeleteFunc(docs, func(d generators.Document) bool { return strings.TrimSpace(d.Text) == "" })
	if len(docs) == 0 {
		return nil, nil, fmt.Errorf("%s: expected documents, but found no text", name)
	}
	if len(docs) < scan.Rows {
		scan.Warn("%s: left out %d empty documents", name, scan.Rows-len(docs))
	}
	return docs, scan.Origin.Warnings, nil
}

// readOne makes a pass over the first path of an input, which is not a folder of shards.
func readOne(ctx context.Context, o Options, in Input, scan *table.Scan) error {
	s := newOpener(o, in).lone(in.Paths[0])
	scan.Origin.Name = s.meter.name
	return s.run(ctx, scan)
}
