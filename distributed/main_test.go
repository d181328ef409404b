//go:build linux

package main

import (
	"flag"
	"log"
	"os"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
)

// role is the variable of the environment that tells a child of the tests what to be.
const role = "VERIFY_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(role) {
	case "program":
		main()
	case "workers":
		os.Exit(serveWorkers())
	}
	scratch, err := os.MkdirTemp("", "verify-test-") // Beam leaves a file for each job
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	os.Setenv("TMPDIR", scratch)
	flag.Parse()
	beam.Init()
	m.Run()
}
