package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/vecfile"
)

// A command is a benchmark that runs verify.
type command struct {
	name, line string
	// again says to run it once beforehand, which starts its history.
	again bool
	// refused says that its input is past a limit.
	refused bool
}

// A workshop runs commands in a folder, where it keeps their inputs.
type workshop struct {
	binary, dir string
	built       bool
}

func (w *workshop) benchmark(c command) benchmark {
	return benchmark{c.name, "verify " + c.line, func() (func() (cost, error), error) {
		args := strings.Fields(c.line)
		if err := w.prepare(args); err != nil {
			return nil, err
		}
		if c.again {
			if _, err := w.run(args, false); err != nil {
				return nil, err
			}
		}
		return func() (cost, error) { return w.run(args, c.refused) }, nil
	}}
}

// decoding times a scan of a file that does nothing with the rows, in this process.
func (w *workshop) decoding(name, file string) benchmark {
	return benchmark{name, "read and decode " + file, func() (func() (cost, error), error) {
		return func() (cost, error) {
			start, ctx := time.Now(), context.Background()
			rows, err := vecfile.Open(ctx, vecfile.Options{}, filepath.Join(w.dir, file))
			if err == nil {
				_, err = rows.Scan(ctx, func(*generators.Row) error { return nil })
			}
			return cost{wall: time.Since(start)}, err
		}, w.prepare([]string{file})
	}}
}

func (w *workshop) has(name string) bool {
	_, err := os.Stat(filepath.Join(w.dir, name))
	return err == nil
}

// prepare builds the command, and writes those inputs that are not there yet.
func (w *workshop) prepare(args []string) error {
	if !w.built {
		if out, err := exec.Command("go", "build", "-o", w.binary, "example.com/embedverify/cmd/verify").CombinedOutput(); err != nil {
			return fmt.Errorf("go build: %w: %s", err, out)
		}
		w.built = true
	}
	for _, name := range args {
		if write := writerOf(name); write != nil && !w.has(name) {
			if err := create(filepath.Join(w.dir, name), write); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *workshop) run(args []string, refused bool) (cost, error) {
	var stderr strings.Builder
	cmd := exec.Command(w.binary, args...)
	cmd.Dir, cmd.Stderr = w.dir, &stderr
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	// A check that fails has still done all its work.
	if failed := err != nil && cmd.ProcessState.ExitCode() != 1; failed != refused {
		return cost{}, fmt.Errorf("%w: %s", cmp.Or(err, errors.New("it was not refused")), stderr.String())
	}
	return cost{wall, peakMemory(cmd.ProcessState)}, nil
}

// create gives a file its name only when it is whole, since a later run may use it.
func create(path string, write func(io.Writer) error) error {
	file, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<20)
	if err := errors.Join(write(out), out.Flush(), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
