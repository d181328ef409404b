// Verify-beam is the command verify, for a corpus that is too large for one machine to read.
//
//	verify-beam [BEAM'S FLAGS] data PATTERN... [FLAGS]
//	verify-beam [BEAM'S FLAGS] search PATTERN... [FLAGS]
//	verify-beam [BEAM'S FLAGS] compress PATTERN... [FLAGS]
//	verify-beam history DIR
//
// Each pass over all the rows is a job on Apache Beam, with a work item for each shard or for each part of
// their sketches. The workers run this same program. Its flags, reports and exit codes are those of verify.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/dataflow"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/flink"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal"

	"example.com/embedverify/cmd/verify/cli"
)

const usage = `Usage: verify-beam [BEAM'S FLAGS] data|search|compress PATTERN... [FLAGS]

Runs "verify data", "search" or "compress" with the shards read on Apache Beam.
"verify-beam data --help" lists the flags that follow the command. Before it stand:

  --runner NAME    flink, dataflow, or prism (the default), which runs in this process
  --work_dir DIR   a folder that the workers and this program can all write to

and the flags of Beam's Go SDK for that runner, such as --endpoint or --project.
`

func main() {
	runner, folder := flag.String("runner", "prism", ""), flag.String("work_dir", "", "")
	flag.Usage = func() { fmt.Fprint(os.Stderr, usage) }
	flag.Parse()
	beam.Init() // on a worker, it does not return
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	c, err := newCluster(*runner, *folder)
	if err != nil {
		fmt.Fprintln(os.Stderr, "verify:", err)
		os.Exit(2)
	}
	status := cli.Main(flag.Args(), c)
	c.close()
	os.Exit(status)
}

func newCluster(runner, folder string) (c *cluster, err error) {
	c = &cluster{folder: folder}
	// Beam's own choice by name exits with 1 on a name that it lacks, which here means that a check failed.
	switch runner {
	case "prism":
		c.execute = universal.Execute
	case "flink":
		c.execute = flink.Execute
	case "dataflow":
		c.execute = dataflow.Execute
	default:
		return nil, fmt.Errorf("--runner must be prism, flink or dataflow, not %q", runner)
	}
	here := jobopts.IsLoopback() // whether the workers are in this process
	if runner == "prism" && *jobopts.Endpoint == "" {
		c.execute, here = executeOnPrism, here || *jobopts.EnvironmentType == ""
	}
	switch {
	case *jobopts.Async:
		return nil, errors.New("--async cannot be used: the report needs the job's results")
	case folder == "" && !here:
		return nil, errors.New("workers on other machines need --work_dir, a folder that they and this program can all write to")
	case folder == "":
		c.folder, err = os.MkdirTemp("", "verify-")
		c.temporary = true
	case here || *jobopts.WorkerBinary != "":
	case runtime.GOOS != "linux" || runtime.GOARCH != "amd64":
		return nil, errors.New("give --worker_binary: this program, built for the workers with GOOS=linux GOARCH=amd64")
	default:
		// Beam would otherwise compile the file at the foot of the caller's stack, which is no program.
		*jobopts.WorkerBinary, err = os.Executable()
	}
	return c, err
}
