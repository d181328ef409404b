// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"path"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint returns `; did you mean "name"?` for the known name nearest to given, or
// "" if none is near. A name "a/b" is also found from "b" alone.
func Hint(given string, known []string) string {
	given = strings.ToLower(given)
	best, least := "", max(3, len(given)/2+1)
	for _, name := range known {
		lower := strings.ToLower(name)
		d := min(levenshtein.ComputeDistance(given, lower), 1+levenshtein.ComputeDistance(given, path.Base(lower)))
		if d < least {
			best, least = name, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}
