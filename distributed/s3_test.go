//go:build linux

package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// inS3 puts files in a new bucket of the server that .ci/with-s3 starts, and returns s3://BUCKET/.
func inS3(t *testing.T, f files) string {
	server := os.Getenv("VERIFY_TEST_S3")
	if server == "" {
		t.Skip("needs an S3 server: run it under .ci/with-s3")
	}
	t.Setenv("AWS_ENDPOINT_URL_S3", server)
	settings, err := config.LoadDefaultConfig(t.Context())
	must(t, err)
	client, bucket := s3.NewFromConfig(settings), strings.ToLower(rand.Text())
	_, err = client.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &bucket})
	must(t, err)
	for key, data := range f {
		_, err := client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: bytes.NewReader(data)})
		must(t, err)
	}
	return "s3://" + bucket + "/"
}

func TestOnS3APatternMatchesWhatItDoesOnADisk(t *testing.T) {
	f := files{}
	for _, name := range []string{
		"part-0", "part-3.npy", "part-4", "part-10", ".part-1", "at=10%3A00/part-0", "at=10:00/part-0", "at=11%3A00/part-0",
		"a b+c/#1", "100%/é", "what?/[x]", "deep/er/part-0",
	} {
		f[name] = []byte(name)
	}
	for i := range 1010 { // more than a page of a listing
		f[fmt.Sprint("many/", i)] = nil
	}
	root := inS3(t, f)
	f.enter(t)
	for _, pattern := range []string{
		"part-[0-3]*", "part-?", "part-[^0]", "?part-1", "at=10%3A00/*", "at=1?%3A00/part-0", "*/part-0", "*/*/part-0",
		"a b+c/#1", "100%/?", `what\?/\[x]`, "many/*",
	} {
		want, err := matches(t.Context(), pattern)
		must(t, err)
		got, err := matches(t.Context(), root+pattern)
		must(t, err)
		for i, name := range got {
			got[i] = strings.TrimPrefix(name, root)
			if len(f[got[i]]) > 0 {
				var m mirror
				must(t, m.fetch(t.Context(), name))
				if data, _ := os.ReadFile(m.local(name)); !bytes.Equal(data, f[got[i]]) {
					t.Errorf("%s holds %q", name, data)
				}
				m.remove()
			}
		}
		if !slices.Equal(got, want) || len(want) == 0 && pattern != "?part-1" {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func TestOnS3BeamGivesWhatTheCommandGives(t *testing.T) {
	old, f := sound(4000), files{}
	f.addJSON(t, "at=01%3A00/old", old, 64)
	f.addJSON(t, "at=02%3A00/new", old.broken(), 64)
	root := inS3(t, f)
	f.enter(t)
	for line, status := range map[string]int{
		"data @at=02%3A00/new-??.jsonl --ids id --labels at --reference @at=01%3A00/old-*.jsonl" + gate: 1,
		"compress @at=0[1]%3A00/old-[0-3]*.jsonl --codec int8":                                          0,
	} {
		got := newTrial(root+"work/at=03%3A00").try(t, strings.ReplaceAll(line, "@", root))
		if wantSame(t, byCommand(t, strings.ReplaceAll(line, "@", "")), got.without(root)); got.Status != status {
			t.Errorf("%s: exit %d: %s", line, got.Status, got.Stderr)
		}
	}
	wantRefusal(t, program(t, "--runner", "prism", "data", "s3://absent/part-*"), "NoSuchBucket")
	if got := program(t, "--runner", "prism", "data", root+"at=01%3A00/old-1?.jsonl", "--only", "health/finite"); got.Status != 0 || strings.Contains(got.Stderr, "SDK") {
		t.Errorf("exit %d: %s", got.Status, got.Stderr)
	}
}
