package faiss

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/index/engine"
)

// maxLists bounds the lists of an index that is searched. Only a multi-index has more, and we would score each of its centroids.
const maxLists = 1 << 20

// Open returns the index in a file, which is closed with it.
func Open(f *stream.File) (*engine.Stored, error) {
	x, err := parse(f)
	if err != nil {
		return nil, err
	}
	s := &engine.Stored{About: index.Info{Name: f.Path, Kind: x.kind(), Metric: x.metricName(), Width: x.width}, Dims: x.queryDims, Release: f.Close}
	if x.graph != nil {
		s.About.Setting, s.About.MaxWidth = "efSearch", int(min(x.rows, engine.MaxWidth))
	} else if x.lists != nil {
		s.About.Setting, s.About.MaxWidth = "nprobe", int(min(x.lists.coarse.rows, engine.MaxWidth))
		if !x.lists.coarse.quantizer.implied {
			s.About.Lists = int(x.lists.coarse.rows)
		}
	}
	s.Load = func(ctx context.Context) (*engine.Engine, error) {
		s.IDs = nil
		for _, id := range x.ids {
			s.IDs = append(s.IDs, strconv.FormatInt(id, 10))
		}
		return x.engine(ctx)
	}
	return s, nil
}

// engine reads the index into memory.
func (x *layout) engine(ctx context.Context) (e *engine.Engine, err error) {
	if x.quantizer.implied && x.rows > maxLists {
		x.unsearchable = fmt.Sprintf("it has over %d lists", maxLists)
	}
	if x.unsearchable != "" {
		return nil, fmt.Errorf("%w: this FAISS index (%s) is not searched, since %s; give what it returns as --results", errors.ErrUnsupported, x.kind(), x.unsearchable)
	}
	e = &engine.Engine{Dot: x.metric == innerProduct, Width: x.width, Factor: float64(x.factor)}
	if e.Codes, err = x.codes(ctx); err != nil {
		return nil, err
	}
	for _, t := range x.transforms {
		e.Transforms = append(e.Transforms, t.apply)
	}
	p := &parser{file: x.file}
	if x.graph != nil {
		e.Graph = x.graph.load(p, e.Slots)
	}
	if err = p.err; err == nil && x.lists != nil && x.rows > 0 {
		err = x.lists.load(ctx, e)
	}
	if err == nil && x.refine != nil {
		e.Refine, err = x.refine.engine(ctx)
	}
	return e, err
}

// codes reads the codes. Those of lists come one list after another, and may be residuals.
func (x *layout) codes(ctx context.Context) (engine.Codes, error) {
	q := x.quantizer
	codes := engine.Codes{Slots: int(x.rows), Dims: x.dims, Lossy: q.element.Size == 0 || x.projected()}
	if q.implied {
		codes.Decode = func(room []float32, slot int) []float32 {
			q.decode(room, little.AppendUint64(nil, uint64(slot)))
			return room
		}
		return codes, nil
	}
	values := make([]float32, (x.rows*q.size+3)/4)
	linalg.UseLargePages(values)
	data := bytesOf(values)
	codes.Decode = engine.Floats(values, x.dims).Decode
	if q.decode != nil {
		codes.Decode = func(room []float32, slot int) []float32 {
			q.decode(room, data[int64(slot)*q.size:][:q.size])
			return room
		}
	}
	return codes, x.fill(ctx, data)
}

// fill reads the bytes of the codes, in pieces, on all cores.
func (x *layout) fill(ctx context.Context, data []byte) error {
	type piece struct {
		to []byte
		at int64
	}
	var pieces []piece
	runs := []list{{array: array{x.first, x.rows}}}
	if x.lists != nil {
		runs = x.lists.filled
	}
	for _, run := range runs {
		size := run.n * x.quantizer.size
		for part := range slices.Chunk(data[:size], 8<<20) {
			pieces, run.at = append(pieces, piece{part, run.at}), run.at+int64(len(part))
		}
		data = data[size:]
	}
	return parallel.For(ctx, len(pieces), func(_, i int) error {
		_, err := x.file.ReadAt(pieces[i].to, pieces[i].at)
		return stream.CutShort(err, "the FAISS index ends early")
	})
}

// load gives an engine its lists, and adds their centroids to codes that are residuals.
func (l *lists) load(ctx context.Context, e *engine.Engine) error {
	coarse, err := l.coarse.engine(ctx)
	if err != nil {
		return err
	}
	e.Lists = &engine.Lists{Quantizer: coarse, Spans: map[int]engine.Span{}}
	from := 0
	for _, list := range l.filled {
		e.Lists.Spans[list.number] = engine.Span{From: from, To: from + int(list.n)}
		from += int(list.n)
	}
	rows := make([]int, len(l.places))
	for row, p := range l.places {
		rows[p.slot] = row
	}
	if e.SetRows(rows, len(rows)); !l.residual {
		return nil
	}
	centroids, residual := map[int][]float32{}, e.Decode
	for _, list := range l.filled {
		centroids[list.number] = coarse.Vector(make([]float32, e.Dims), list.number)
	}
	e.Decode = func(room []float32, slot int) []float32 {
		vector := residual(room, slot)
		for j, c := range centroids[l.places[rows[slot]].list] {
			vector[j] += c
		}
		return vector
	}
	return nil
}
