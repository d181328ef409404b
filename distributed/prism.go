package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal"
)

// executeOnPrism runs a job on a Prism in this process, which only this machine can reach.
func executeOnPrism(ctx context.Context, p *beam.Pipeline) (beam.PipelineResult, error) {
	if err := startPrism(); err != nil {
		return nil, fmt.Errorf("--runner prism cannot be kept off the network, so it was not started: %w", err)
	}
	return universal.Execute(ctx, p)
}

// startPrism starts the job server, and makes it the endpoint.
//
// The server asks nobody for a password, and Beam opens its port on every interface, with no option to do otherwise.
// Between opening the port and serving on it, though, Beam logs the address. The socket is moved to loopback at that moment.
var startPrism = sync.OnceValue(func() (err error) {
	if confine == nil {
		return errors.New("that is possible only on Linux")
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	// The rest of the log is dropped: there is no job to look up, and a failure comes back as an error.
	slog.SetDefault(slog.New(confiner{slog.DiscardHandler}))
	defer slog.SetDefault(slog.New(slog.DiscardHandler))
	if _, err := prism.CreateJobServer(context.Background(), prism.Options{}); err != nil {
		return err
	}
	if *jobopts.Endpoint == "" {
		return errors.New("this version of Beam does not log its address")
	}
	if *jobopts.EnvironmentType == "" {
		*jobopts.EnvironmentType = "loopback"
	}
	return nil
})

// confine moves this process's listening socket to 127.0.0.1, on the same port. It is nil where that cannot be done.
var confine func(port int) error

// A confiner waits for the line of Beam's log that has the job server's address.
type confiner struct{ slog.Handler }

func (confiner) Enabled(context.Context, slog.Level) bool { return *jobopts.Endpoint == "" }

// Handle panics if the socket cannot be moved: nothing else keeps Beam from serving on it.
func (confiner) Handle(_ context.Context, r slog.Record) error {
	for a := range r.Attrs {
		var port int
		if _, err := fmt.Sscanf(a.String(), "endpoint=localhost:%d", &port); err != nil {
			continue
		}
		if err := confine(port); err != nil {
			panic(err)
		}
		*jobopts.Endpoint = fmt.Sprint("127.0.0.1:", port)
	}
	return nil
}
