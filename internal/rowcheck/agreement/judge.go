package agreement

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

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

// A Control is pairs of rows whose vectors were swapped on purpose, and set among the corpus's own suspects.
type Control struct {
	// Found counts the Pairs that were found when all were swapped, and Alone those that need no other to be found.
	Pairs, Found, Alone int
}

// Rejected reports whether at least half of the pairs were found. If not, to find nothing shows little.
func (c Control) Rejected() bool { return c.Found > 0 && 2*c.Found >= c.Pairs }

// A judge weighs one tally.
type judge struct {
	*Model
	marks    []mark
	suspects []suspect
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
	j := &judge{Model: m, marks: t.marks(), suspects: t.suspects(), linked: map[int]bool{}, owners: map[int]int{}}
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

// control swaps the vectors of the model's held-out rows in pairs, and looks for them.
func (j *judge) control(ctx context.Context) (Control, error) {
	// Their rows are numbered from −1 down, so that a pair is known by its numbers.
	pairOf := func(s suspect) int { return (-1 - s.row) / 2 }
	suspects := slices.DeleteFunc(slices.Clone(j.suspects), func(s suspect) bool {
		return slices.ContainsFunc(j.controls, func(c suspect) bool { return c.key == s.key })
	})
	for i, s := range j.controls {
		s.row, s.vector = -1-i, j.controls[i^1].vector
		if s.fit = fitOf(s.predicted, s.vector); s.fit < j.limit {
			suspects = append(suspects, s)
		}
	}
	slices.SortFunc(suspects, worstFirst)
	chains, err := j.chains(ctx, suspects, slices.DeleteFunc(upTo(len(suspects)), func(i int) bool { return suspects[i].row >= 0 }))
	control := Control{Pairs: len(j.controls) / 2}
	for _, c := range proven(chains) {
		if a, b := suspects[c.members[0]], suspects[c.members[1]]; b.row < 0 && pairOf(a) == pairOf(b) {
			if control.Found++; c.evidence > alarm {
				control.Alone++
			}
		}
	}
	return control, err
}

// listChains lists the members of the chains that are proven, and strong enough in themselves.
func (j *judge) listChains(ctx context.Context) error {
	chains, err := j.chains(ctx, j.suspects, upTo(len(j.suspects)))
	count := len(proven(chains))
	if count == 0 {
		return err
	}
	for i, c := range chains {
		sure := i == 0 || i < count && c.evidence+math.Log(float64(count)) > listing
		for at, member := range c.members {
			row := j.suspects[member].row
			j.linked[row], j.listed[row] = true, sure
			if sure && (at > 0 || c.closed) {
				j.owners[row] = j.suspects[c.members[(at+len(c.members)-1)%len(c.members)]].row
			}
		}
	}
	return err
}

// listStretch lists the rows of a damaged stretch, but for those that fit nearly as well as is typical.
func (j *judge) listStretch(stretch []int) {
	const nearly = 0.7
	for _, row := range stretch {
		if k := j.marks[row]; k.kind == unknown || k.kind >= judged && k.fit() < max(j.limit, nearly*j.typical) {
			j.listed[row], j.explained[row] = true, true
		}
	}
}

// listScattered completes the list where most of the worst rows are in chains. Half of the damaged rows that are left
// have a fit below 0, which gives their number, and so the share of them among the rows of each band of fits.
func (j *judge) listScattered(rows []int) {
	const band, fewest, precision, leastLinked = 0.5, 5, 0.75, 0.1
	var below, pooled, linked float64
	counts := map[float64]float64{}
	floor := func(k mark) float64 { return band * math.Floor(max(k.fit(), -band)/band) }
	for _, row := range rows {
		if k := j.marks[row]; j.poor(k) && !j.listed[row] {
			counts[floor(k)]++
		}
	}
	for _, s := range j.suspects {
		if _, ok := slices.BinarySearch(rows, s.row); ok && s.fit < 0 && !j.explained[s.row] {
			if pooled++; j.linked[s.row] {
				linked++
			}
		}
	}
	// A suspect can be linked only if its partner is in the pool too.
	below = counts[-band]
	if min(linked, below) < fewest || linked < pooled*max(leastLinked, 0.5*min(1, poolSize/(2*below))) {
		return
	}
	for _, row := range rows {
		if k := j.marks[row]; j.poor(k) {
			from := floor(k)
			damaged := 2 * below * (distuv.UnitNormal.CDF(from+band) - distuv.UnitNormal.CDF(from))
			j.listed[row] = j.listed[row] || from < 0 || damaged >= precision*counts[from]
		}
	}
}
