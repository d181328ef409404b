//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/embedverify/internal/dataset/npy"
	"example.com/embedverify/internal/stats/seed"
)

const shardRows = 250_000

// writeShards returns a folder with shards of distinct rows, whose ids are as long as a UUID.
func writeShards(b *testing.B, shards, width int) string {
	dir := b.TempDir()
	rng, row := seed.Rand(1, "shards"), make([]float64, width)
	for k := range shards {
		file, err := os.Create(fmt.Sprintf("%s/part-%02d.npy", dir, k))
		must(b, err)
		w := bufio.NewWriter(file)
		var ids []byte
		for i, data := 0, npy.Header(shardRows, width); i < shardRows; i, data = i+1, data[:0] {
			for j := range row {
				row[j] = rng.NormFloat64()
			}
			data = npy.Append(data, row)
			_, _ = w.Write(data) // Flush returns the error
			ids = fmt.Appendf(ids, "doc-%02d-%029d\n", k, i)
		}
		must(b, w.Flush())
		must(b, file.Close())
		must(b, os.WriteFile(fmt.Sprintf("%s/part-%02d.txt", dir, k), ids, 0o644))
	}
	return dir
}

// measured runs a process, which must pass, and reports what it took.
func measured(b *testing.B, name, as string, args []string) {
	c, start := child(b, as, args...), time.Now()
	if out, err := c.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	b.ReportMetric(time.Since(start).Seconds(), name+"-elapsed-s")
	reportCost(b, name, c.ProcessState)
}

func reportCost(b *testing.B, name string, p *os.ProcessState) {
	b.ReportMetric((p.UserTime() + p.SystemTime()).Seconds(), name+"-processor-s")
	b.ReportMetric(float64(p.SysUsage().(*syscall.Rusage).Maxrss>>10), name+"-MiB")
}

// BenchmarkCost runs each line as the command, and then on Beam with the driver and the workers in a process each.
// The second night finds every row in the history of the first. The workers are running
// already, so they are sent an empty program: Prism would hold it in the driver's memory.
func BenchmarkCost(b *testing.B) {
	const night = "data @part-*.npy --ids @part-*.txt --only health/*,drift/* --history @#"
	for _, size := range [][2]int{{4, 768}, {4, 64}, {40, 64}} {
		b.Run(fmt.Sprintf("%dx%d", size[0]*shardRows, size[1]), func(b *testing.B) {
			dir := writeShards(b, size[0], size[1])
			runs := [][2]string{{"first-night", night}, {"second-night", night}}
			if size[1] == 768 {
				runs = append(runs, [2]string{"compress", "compress @part-*.npy --codec int8"})
			}
			for _, run := range runs {
				b.Run(run[0], func(b *testing.B) {
					line := strings.ReplaceAll(run[1], "@", dir+"/")
					for b.Loop() {
						measured(b, "command", "command", expanded(strings.ReplaceAll(line, "#", "here")))
						flags, stop := startWorkers(b)
						measured(b, "driver", "program", strings.Fields(flags+"--worker_binary "+os.DevNull+" "+strings.ReplaceAll(line, "#", "there")))
						reportCost(b, "workers", stop())
					}
				})
			}
		})
	}
}
