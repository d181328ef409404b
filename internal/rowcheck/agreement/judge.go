package agreement

import (
	"cmp"
	"context"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
)

// A Verdict says which rows hold another text's vector.
type Verdict struct {
	// Rows counts the rows that were judged, and New those of them that are new or edited.
	Rows, New int
	// Wrong is in the order of the rows.
	Wrong []Wrong
	// Control says what became of rows that were swapped on purpose.
	Control Control
}

// A Wrong row holds another text's vector.
type Wrong struct {
	Row int
	// Owner is the row whose text the vector fits, or −1 if that is not known.
	Owner int
	New   bool
}

// A judge weighs one tally.
type judge struct {
	*Model
	marks    []mark
	suspects []suspect
	old      *pool
	whole    total
	// linked holds the rows of all the chains, if some are proven, and owners each listed row's owner.
	linked map[int]bool
	owners map[int]int
	// explained marks the listed rows that lie in a damaged stretch.
	listed, explained []bool
}

func (j *judge) poor(k mark) bool { return k.kind >= judged && k.fit() < j.limit }

// Judge weighs the tally of all the rows.
func (m *Model) Judge(ctx context.Context, t *Tally) (Verdict, error) {
	j := &judge{Model: m, marks: t.marks(), suspects: t.suspects(), old: &t.old, linked: map[int]bool{}, owners: map[int]int{}}
	j.listed, j.explained = make([]bool, len(j.marks)), make([]bool, len(j.marks))
	j.setAsideOneVector()
	control, err := j.control(ctx)
	if err == nil {
		err = j.listChains(ctx)
	}
	if err != nil {
		return Verdict{}, err
	}
	all := upTo(len(j.marks))
	j.whole = j.total(all, judged)
	batch := slices.DeleteFunc(slices.Clone(all), func(row int) bool { return !j.marks[row].isNew })
	for _, rows := range [][]int{all, batch} {
		for _, stretch := range j.stretches(rows) {
			if j.exchanged(stretch) || j.atChance(stretch, len(rows)) {
				j.listStretch(stretch)
			}
		}
	}
	j.listScattered(batch)
	j.listScattered(slices.DeleteFunc(all, func(row int) bool { return j.marks[row].isNew }))
	v := Verdict{Control: control}
	for row, k := range j.marks {
		if k.kind >= judged || j.listed[row] {
			if v.Rows++; k.isNew {
				v.New++
			}
		}
		if owner, known := j.owners[row]; known {
			v.Wrong = append(v.Wrong, Wrong{row, owner, k.isNew})
		} else if j.listed[row] {
			v.Wrong = append(v.Wrong, Wrong{row, -1, k.isNew})
		}
	}
	return v, nil
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// setAsideOneVector leaves to other checks the suspects that share one vector, as a fallback's rows do.
func (j *judge) setAsideOneVector() {
	const sameCosine, fewest = 0.999, 3
	order := slices.SortedFunc(slices.Values(j.suspects), func(a, b suspect) int {
		return cmp.Or(cmp.Compare(a.vector[0], b.vector[0]), cmp.Compare(a.row, b.row))
	})
	for len(order) > 0 {
		n := 1
		for n < len(order) && f32.Dot(order[0].vector, order[n].vector) > sameCosine {
			n++
		}
		if n >= fewest {
			for _, s := range order[:n] {
				j.marks[s.row].kind = unusable
			}
		}
		order = order[n:]
	}
	j.suspects = slices.DeleteFunc(j.suspects, func(s suspect) bool { return j.marks[s.row].kind == unusable })
}
