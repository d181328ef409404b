// Package rapidenv, imported for its effect, removes the RAPID_* variables from
// a command's environment. They are meant for a user's own tests: rapid reads
// them as it is initialised, panics on a bad value, and logs to standard output.
//
// Go initialises first whichever package has the least import path, among those
// whose imports are ready. This one's path sorts before rapid's, and it must
// import nothing that rapid does not.
package rapidenv

import (
	"os"
	"strings"
)

func init() {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(strings.ToUpper(name), "RAPID_") {
			_ = os.Unsetenv(name) // it cannot fail for a name that is set
		}
	}
}
