package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"example.com/embedverify/internal/dataset/remote"
)

// A cluster runs passes as Beam jobs. A job has no way to return a value, so it leaves its results in a folder.
type cluster struct {
	store
	execute func(context.Context, *beam.Pipeline) (beam.PipelineResult, error)
	folder  string
	// temporary marks a folder that is this run's alone.
	temporary bool

	// own is this run's folder within the other. It is "" until it is needed.
	own      string
	naming   sync.Mutex
	prefixes atomic.Int64
}

// Prefix implements [remote.Workers].
func (c *cluster) Prefix() string {
	c.naming.Lock()
	defer c.naming.Unlock()
	if c.own == "" {
		c.own = strings.TrimSuffix(c.folder, "/") + "/run-" + rand.Text()
	}
	return fmt.Sprintf("%s/%d", c.own, c.prefixes.Add(1))
}

// Run implements [remote.Workers].
func (c *cluster) Run(ctx context.Context, call *remote.Call, items int, take func([]byte) error) error {
	return c.run(ctx, task{Call: call}, upTo(items), func(p *pass) error {
		return p.values(ctx, func(_ int, value []byte) error { return take(value) })
	})
}

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// close removes the run's files, as far as it can: what is left does no harm to a result.
func (c *cluster) close() {
	c.naming.Lock()
	defer c.naming.Unlock()
	switch {
	case c.temporary:
		os.RemoveAll(c.folder)
	case remote.IsObject(c.own):
		c.removeAll(context.Background(), c.own+"/")
	case c.own != "":
		os.RemoveAll(c.own)
	}
	c.own = ""
}
