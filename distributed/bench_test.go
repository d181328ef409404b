//go:build linux

package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"example.com/embedverify/internal/dataset/npy"
	"example.com/embedverify/internal/stats/seed"
)

const (
	shardRows = 250_000
	rowGate   = "data part-*.npy --ids part-*.txt --only health/*"
	// pairedGate compares the shards with themselves, so every row is matched.
	pairedGate = rowGate + " --only drift/rows --only drift/missing --reference part-*.npy"
)

// writeShards fills a new working directory with shards of distinct rows, whose ids are as long as a UUID.
func writeShards(b *testing.B, shards, width int) {
	b.Chdir(b.TempDir())
	rng, row := seed.Rand(1, "shards"), make([]float64, width)
	for k := range shards {
		file, err := os.Create(fmt.Sprintf("part-%02d.npy", k))
		must(b, err)
		w := bufio.NewWriter(file)
		var ids []byte
		for i, data := 0, npy.Header(shardRows, width); i < shardRows; i, data = i+1, data[:0] {
			for j := range row {
				row[j] = rng.Float64()
			}
			data = npy.Append(data, row)
			_, _ = w.Write(data) // Flush returns the error
			ids = fmt.Appendf(ids, "doc-%02d-%029d\n", k, i)
		}
		must(b, w.Flush())
		must(b, file.Close())
		must(b, os.WriteFile(fmt.Sprintf("part-%02d.txt", k), ids, 0o644))
	}
}

// spent returns the processor time that do takes, in seconds.
func spent(do func()) float64 {
	now := func() float64 {
		var u syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u)
		return time.Duration(u.Utime.Nano() + u.Stime.Nano()).Seconds()
	}
	start := now()
	do()
	return now() - start
}

func wantRan(b *testing.B, got outcome) {
	if got.Status == 2 {
		b.Fatal(got.Stderr)
	}
}

// BenchmarkCost gives the processor time of a run on a million rows of 768: in Beam's jobs,
// in the driver between them, and in the command on the same files. It also gives how long the run on Beam lasts.
func BenchmarkCost(b *testing.B) {
	writeShards(b, 4, 768)
	for name, line := range map[string]string{"data": rowGate, "reference": pairedGate, "compress": "compress part-*.npy --codec int8"} {
		b.Run(name, func(b *testing.B) {
			var workers, all, wall, command float64
			c := newTrial(b.TempDir())
			c.execute = func(ctx context.Context, p *beam.Pipeline) (result beam.PipelineResult, err error) {
				workers += spent(func() { result, err = executeOnPrism(ctx, p) })
				return result, err
			}
			for b.Loop() {
				var got, want outcome
				start := time.Now()
				all += spent(func() { got = c.try(b, line) })
				wall += time.Since(start).Seconds()
				command += spent(func() { want = byCommand(b, line) })
				wantRan(b, got)
				wantSame(b, want, got)
			}
			for unit, seconds := range map[string]float64{"workers-s": workers, "driver-s": all - workers, "elapsed-s": wall, "command-s": command} {
				b.ReportMetric(seconds/float64(b.N), unit)
			}
		})
	}
}

// BenchmarkDriver gives the most live memory for each of four million rows, which are narrow so that little else counts.
func BenchmarkDriver(b *testing.B) {
	const shards = 16
	writeShards(b, shards, 16)
	defer debug.SetGCPercent(debug.SetGCPercent(10)) // live memory is known only after a collection
	for name, line := range map[string]string{"data": rowGate, "reference": pairedGate} {
		b.Run(name, func(b *testing.B) {
			var peak uint64
			debug.FreeOSMemory()
			live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
			for b.Loop() {
				done := make(chan outcome)
				go func() { done <- newTrial(b.TempDir()).try(b, line) }()
				for running := true; running; {
					select {
					case got := <-done:
						wantRan(b, got)
						running = false
					case <-time.After(5 * time.Millisecond):
						metrics.Read(live)
						peak = max(peak, live[0].Value.Uint64())
					}
				}
			}
			b.ReportMetric(float64(peak)/(shards*shardRows), "B/row")
		})
	}
}
