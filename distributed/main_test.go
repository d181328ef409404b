//go:build linux

package main

import (
	"flag"
	"log"
	"os"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"example.com/embedverify/cmd/verify/cli"
)

// role is the variable of the environment that tells a child of the tests what to be.
const role = "VERIFY_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(role) {
	case "program":
		main()
	case "command":
		os.Exit(cli.Main(os.Args[1:], nil))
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
