// Package testenv gives tests what they take from their surroundings: the
// folder of real data sets, and a fixed seed for rapid.
package testenv

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	_ "pgregory.net/rapid" // declares the flag that Main sets
)

// Data returns the path of a file in the folder that VERIFY_TEST_DATA names.
// It skips the test if the variable is unset, and fails it if the file is not there.
func Data(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("VERIFY_TEST_DATA")
	if dir == "" {
		t.Skip("VERIFY_TEST_DATA is not set")
	}
	path := filepath.Join(append([]string{dir}, elem...)...)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("VERIFY_TEST_DATA is set, but: %v", err)
	}
	return path
}

// Main is the TestMain of a package with rapid properties. It seeds them, so
// that a run repeats; -rapid.seed=N on the command line tries other cases.
func Main(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}
