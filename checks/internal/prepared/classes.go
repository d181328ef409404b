package prepared

import (
	"fmt"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/kernelml/prep"
)

// reviewClasses says which classes the sample lacks. If it lacks so many that
// labels which could be checked would count for nothing, that fails the run.
func reviewClasses(p *check.Pass, all *summary.Summary, s *prep.Set) error {
	large := 0
	for _, rows := range all.Labels {
		if rows >= prep.MinClass {
			large++
		}
	}
	lost := len(all.Index) < all.Usable && large > len(s.Names)
	switch {
	case lost && len(s.Names) > 1:
		p.Warn(fmt.Sprintf("the sample has room for %d of the %d classes of %d rows or more, and accuracy is among those; a larger --sample takes more",
			len(s.Names), large, prep.MinClass))
	case lost && len(all.Index) < 2*prep.MinClass:
		p.Warn(fmt.Sprintf("a sample of %d rows is too small for two classes of %d, so the labels are not used; give a larger --sample", len(all.Index), prep.MinClass))
		return nil
	case lost && len(all.Labels)*prep.MinClass > len(all.Index):
		return check.Unmet(fmt.Sprintf("%d of the %d classes have %d rows or more, and the sample holds no two of them; name two with --classes, or leave the small classes unlabelled",
			large, len(all.Labels), prep.MinClass))
	}
	for _, note := range s.Notes {
		p.Warn(note)
	}
	return nil
}
