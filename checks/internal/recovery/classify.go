package recovery

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/display/suggest"
	"example.com/embedverify/internal/kernelml/logistic"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/sensing/sparse"
	"example.com/embedverify/internal/stats/seed"
)

// A TextTask is the documents of two classes in random order, as bags of length 1.
type TextTask struct {
	bags    Bags
	classes []string
	y       []float64
}

// NewTextTask returns the task of the corpus's two largest classes, or of those that the settings name.
func NewTextTask(p *check.Pass, c *Corpus) (*TextTask, error) {
	return newTextTask(p, c, p.Settings.NGrams)
}

func newTextTask(p *check.Pass, c *Corpus, longest int) (*TextTask, error) {
	const fewest = 20
	counts := map[string]int{}
	for _, label := range c.labels {
		counts[label]++
	}
	delete(counts, "")
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	for _, name := range p.Settings.Classes {
		if counts[name] == 0 {
			return nil, check.BadInput(fmt.Errorf("no document has the label %q%s", name, suggest.Hint(name, names)))
		}
	}
	if len(p.Settings.Classes) > 0 {
		names = p.Settings.Classes
	}
	if len(names) < 2 || min(counts[names[0]], counts[names[1]]) < fewest {
		return nil, check.Inapplicable(fmt.Sprintf("needs two classes of %d documents or more; pass --docs with a label and a tab before each text", fewest))
	}
	t := &TextTask{classes: names[:2]}
	var chosen []int
	for _, i := range seed.Rand(p.Settings.Seed, "recovery/folds").Perm(len(c.documents)) {
		if class := slices.Index(t.classes, c.labels[i]); class >= 0 && len(chosen) < check.MaxSample {
			chosen, t.y = append(chosen, i), append(t.y, float64(2*class-1))
		}
	}
	t.bags = c.bags(longest, chosen)
	if err := fitsSensing(len(chosen), len(t.bags)*c.Dims, "documents"); err != nil {
		return nil, check.BadInput(err)
	}
	for i := range chosen {
		square := 0.0
		for _, block := range t.bags {
			square += linalg.Dot(block.bags[i].Value, block.bags[i].Value)
		}
		for _, block := range t.bags {
			for k := range block.bags[i].Value {
				block.bags[i].Value[k] /= math.Sqrt(square)
			}
		}
	}
	return t, nil
}

// uncompressed returns each x, after a 1 for the intercept.
func (t *TextTask) uncompressed() logistic.Rows {
	rows, width := make([]sparse.Vector, len(t.y)), 1
	for i := range rows {
		rows[i] = sparse.Vector{Index: []int{0}, Value: []float64{1}}
	}
	for _, block := range t.bags {
		for i, bag := range block.bags {
			for _, j := range bag.Index {
				rows[i].Index = append(rows[i].Index, width+j)
			}
			rows[i].Value = append(rows[i].Value, bag.Value...)
		}
		width += len(block.grams)
	}
	return logistic.Sparse(rows, width)
}

// compressed returns each Ax, after a 1 for the intercept. It never holds all of A.
func (t *TextTask) compressed(words *mat.Dense) logistic.Rows {
	_, d := words.Dims()
	rows := mat.NewDense(len(t.y), 1+len(t.bags)*d, nil)
	for i := range t.y {
		row := rows.RawRowView(i)
		row[0] = 1
		for n, block := range t.bags {
			for k, j := range block.bags[i].Index {
				column := words.RawRowView(block.grams[j][0])
				if n > 0 {
					column = bagBlock{grams: block.grams[j : j+1]}.columns(words).RawRowView(0)
				}
				linalg.Axpy(block.bags[i].Value[k], column, row[1+n*d:])
			}
		}
	}
	return logistic.Dense(rows)
}

// folds is the number of parts that cross-validation holds out in turn.
const folds = 5

// Uncompressed scores 1 for each document that is classified rightly from x, when its fold is held out.
func (t *TextTask) Uncompressed(ctx context.Context, p *check.Pass, task string) (Scores, error) {
	x := t.uncompressed()
	right, err := t.validate(ctx, p, task, 1, func(int) logistic.Rows { return x })
	return Scores{values: right}, err
}

// Compressed does the same from Ax. Random vectors are drawn anew for each fold.
func (t *TextTask) Compressed(ctx context.Context, p *check.Pass, task string, words Vectors) (Scores, error) {
	if words.draws == 1 {
		x := t.compressed(words.draw(0))
		right, err := t.validate(ctx, p, task, 1, func(int) logistic.Rows { return x })
		return Scores{values: right}, err
	}
	entries := max(len(t.bags[0].grams), len(t.y)*len(t.bags)) * words.dims
	right, err := t.validate(ctx, p, task, entries, func(fold int) logistic.Rows { return t.compressed(words.draw(fold)) })
	return Scores{right, folds}, err
}

// validate cross-validates. Each fold's features take matrices of the given number of entries.
func (t *TextTask) validate(ctx context.Context, p *check.Pass, task string, entries int, features func(fold int) logistic.Rows) ([]float64, error) {
	// weight is that of each document's loss against ‖w‖²/2. It is the usual
	// 1 for raw counts of 10 words, which are √10 times as long as these bags.
	const weight = 10
	right, tick := make([]float64, len(t.y)), p.Counter(task, folds)
	return right, inLanes(ctx, folds, entries, func(fold int) error {
		x := features(fold)
		var train []int
		for i := range t.y {
			if i%folds != fold {
				train = append(train, i)
			}
		}
		w, err := logistic.Fit(ctx, seed.Rand(p.Settings.Seed, "recovery/fit", fold), x, t.y, train, weight*float64(len(train)))
		if err != nil {
			return err
		}
		for i := fold; i < len(t.y); i += folds {
			if (x.Dot(i, w) > 0) == (t.y[i] > 0) {
				right[i] = 1
			}
		}
		tick()
		return nil
	})
}
