// Package remote runs tasks on workers: other processes of this program, which share nothing with it but files.
package remote

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"sync"
)

// Workers carry out calls. Their files are those that both they and this process can reach.
type Workers interface {
	Files
	// Prefix returns the start of names that no other call has returned. Files with such names are removed when the run ends.
	Prefix() string
	// Run has [Call.Do] called for each item from 0 up to items, perhaps more than once, and gives take the results in order.
	Run(ctx context.Context, c *Call, items int, take func(result []byte) error) error
}

// A Call is a task and its arguments, on their way to the workers.
type Call struct {
	Task string
	Args []byte

	decode sync.Once
	work   work
	err    error
}

type work func(ctx context.Context, files Files, item int) ([]byte, error)

// tasks holds, by name, the way from each task's arguments to its work. Every process fills it alike, before main begins.
var tasks = map[string]func(args []byte) (work, error){}

// Do does one item of the call, in this process.
func (c *Call) Do(ctx context.Context, files Files, item int) ([]byte, error) {
	c.decode.Do(func() {
		if c.err = fmt.Errorf("the worker is another program: it has no task %q", c.Task); tasks[c.Task] != nil {
			c.work, c.err = tasks[c.Task](c.Args)
		}
	})
	if c.err != nil {
		return nil, c.err
	}
	return c.work(ctx, files, item)
}

// A Task has workers do some items, and gives take their results in order.
type Task[A, R any] func(ctx context.Context, w Workers, args A, items int, take func(R) error) error

// Define returns the task of a function, and is for package variables. Arguments and results
// travel as gobs, so only their exported fields do. An item must give the same result and files if it is done again.
func Define[A, R any](name string, do func(ctx context.Context, files Files, args A, item int) (R, error)) Task[A, R] {
	if tasks[name] != nil {
		panic("remote: two tasks are named " + name)
	}
	tasks[name] = func(data []byte) (work, error) {
		args, err := Decode[A](data)
		return func(ctx context.Context, files Files, item int) ([]byte, error) {
			result, err := do(ctx, files, args, item)
			if err != nil {
				return nil, err
			}
			return Encode(result)
		}, err
	}
	return func(ctx context.Context, w Workers, args A, items int, take func(R) error) error {
		data, err := Encode(args)
		if err != nil {
			return err
		}
		return w.Run(ctx, &Call{Task: name, Args: data}, items, func(data []byte) error {
			result, err := Decode[R](data)
			if err != nil {
				return err
			}
			return take(result)
		})
	}
}

// Encode returns a value as a gob. That is no lasting format.
func Encode[T any](value T) ([]byte, error) {
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(value)
	return b.Bytes(), err
}

// Decode returns the value that [Encode] was given.
func Decode[T any](data []byte) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&value)
	return value, err
}
