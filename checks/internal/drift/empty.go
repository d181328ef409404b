package drift

import (
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/internal/dataset/sketch"
)

// rare is the chance under which a count in tonight's rows is not what the corpus usually has: one false alarm in 2,700 years of nights.
const rare = 1e-6

// unusual reports whether count of n rows is far more than a rate that was seen in some of others would give.
func unusual(count, n, seen, others int) bool {
	// The rate may well be twice what was seen, since rows come in documents.
	rate := min(1, 2*float64(seen+1)/float64(others+2))
	return count > 0 && distuv.Binomial{N: float64(max(n, count)), P: rate}.Survival(float64(count-1)) < rare
}

// newlyEmpty lists the rows that are zero or not finite, and were not before. A new text may
// have a zero vector if it is blank, or if the corpus has such rows at that rate, as sums of word vectors do.
func newlyEmpty(m *sketch.Matching) []int {
	var certain, fresh, unknown []int
	newcomers, blank := m.Added+m.Edits, 0
	for _, i := range m.Now.Empties(func(*sketch.Entry) bool { return true }) {
		e, j := m.Now.At(i), m.Earlier(i)
		newcomer := m.IsNew(i) || m.Edited(i)
		switch {
		case j != sketch.None && !newcomer:
			if was := m.Was.At(j); was.FiniteNonZero() || was.Finite() && !e.Finite() {
				certain = append(certain, i)
			}
		case !e.Finite() && newcomer:
			certain = append(certain, i)
		case !e.Finite():
		case m.Now.Texts && e.Text == 0:
			blank++
		case newcomer:
			fresh = append(fresh, i)
		default:
			unknown = append(unknown, i)
		}
	}
	zeros, others := zeroRows(m.Was)
	// A baseline that holds a sample of its rows knows how many of them all were zero.
	count := len(fresh)
	if !m.Was.Whole() && m.Was.Zeros != nil {
		fresh, count = append(fresh, unknown...), *m.Now.Zeros-blank-zeros
		newcomers = newcomers * m.Was.Records / m.Was.Len()
	}
	if zeros == 0 || unusual(count, newcomers, zeros, others) {
		certain = append(certain, fresh...)
	}
	slices.Sort(certain)
	return certain
}

// zeroRows returns how many of some number of earlier rows were zero.
func zeroRows(l *sketch.Table) (zeros, of int) {
	if l.Zeros != nil {
		return *l.Zeros, l.Records
	}
	return len(l.Empties((*sketch.Entry).Finite)), l.Len()
}
