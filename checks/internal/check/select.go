package check

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/embedverify/internal/display/suggest"
)

// Select returns the checks that match a pattern of only (all of them, if there
// is none) and no pattern of skip. In a pattern, * matches anything and letter
// case is ignored. A pattern that matches no check is an error, since it would
// otherwise turn a gate off unnoticed.
func Select(list []Check, only, skip []string) ([]Check, error) {
	for _, pattern := range slices.Concat(only, skip) {
		if slices.ContainsFunc(list, matcher(pattern)) {
			continue
		}
		var known []string
		for _, c := range list {
			known = append(known, c.ID, path.Dir(c.ID)+"/*")
		}
		return nil, fmt.Errorf("no check matches %q%s", pattern, suggest.Hint(pattern, known))
	}
	wanted, unwanted := matcher(only...), matcher(skip...)
	return slices.DeleteFunc(slices.Clone(list), func(c Check) bool { return len(only) > 0 && !wanted(c) || unwanted(c) }), nil
}

// matcher returns the test that a check's id matches one of some patterns.
func matcher(patterns ...string) func(Check) bool {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		// A pattern that is not UTF-8 does not compile, and matches nothing.
		if expr, err := regexp.Compile("(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$"); err == nil {
			compiled = append(compiled, expr)
		}
	}
	return func(c Check) bool {
		return slices.ContainsFunc(compiled, func(expr *regexp.Regexp) bool { return expr.MatchString(c.ID) })
	}
}
