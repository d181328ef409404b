// Package gate chooses the checks of a run, by one rule for the command and for verifytest.
package gate

import (
	"errors"
	"fmt"
	"slices"

	"example.com/embedverify/checks"
)

// Choose returns the checks that only and skip select. Lacks holds the kinds of
// input that the run does not have, each with the way to give it.
//
// The checks that lack their input stay in, so that a baseline which has them
// sees them as lost. But a choice that would leave a part of the gate idle is an error.
func Choose(all []checks.Check, only, skip []string, s checks.Settings, lacks map[checks.Need]string) ([]checks.Check, error) {
	fed := func(c checks.Check) bool { return lacks[c.Needs] == "" }
	for _, pattern := range only {
		matched, err := checks.Select(all, []string{pattern}, nil)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(matched, fed) {
			return nil, fmt.Errorf("--only %s matches no check that can run here; it needs %s", pattern, lacks[matched[0].Needs])
		}
	}
	list, err := checks.Select(all, only, skip)
	switch {
	case err != nil:
		return nil, err
	case !slices.ContainsFunc(all, fed):
		return nil, errors.New("the input is empty, so there is no check to run")
	case !slices.ContainsFunc(list, fed):
		return nil, errors.New("--skip leaves no check to run")
	case s.MinAccuracy > 0 && !slices.ContainsFunc(list, func(c checks.Check) bool { return fed(c) && c.ID == "lssvm/accuracy" }):
		return nil, errors.New("--min-accuracy needs the check lssvm/accuracy, which this run leaves out")
	}
	return list, nil
}
