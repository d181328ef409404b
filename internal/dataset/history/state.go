package history

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/outfile"
)

const (
	stateName = "history.json"
	format    = "embedverify-history"
	// version changes whenever an earlier release would misread the folder.
	version = 1
)

// A Run is one line of a history.
type Run struct {
	Number  int       `json:"run"`
	Time    time.Time `json:"time"`
	Verdict string    `json:"verdict"`
	// Cause is the run's first or, if it failed without one, the id of a check that failed it.
	Cause   string `json:"cause"`
	Rows    int    `json:"rows"`
	Added   int    `json:"added"`
	Edited  int    `json:"edited"`
	Gone    int    `json:"gone"`
	BadRows int    `json:"bad_rows"`
	// Taken says that the run's rows became the accepted ones.
	Taken    bool `json:"taken"`
	Accept   bool `json:"accept"`
	NewModel bool `json:"new_model"`
}

// A state is all that a history holds at one time.
type state struct {
	// Accepted is nil until a run has been.
	Accepted *accepted `json:"accepted"`
	Reports  []file    `json:"reports"`
	Runs     []Run     `json:"runs"`
}

type accepted struct {
	Report file          `json:"report"`
	Method string        `json:"method"`
	Traits sketch.Traits `json:"traits"`
	// Parts divide the range of keys evenly, in rising order.
	Parts []file `json:"parts"`
}

type file struct {
	Name     string `json:"name"`
	Checksum string `json:"checksum"`
}

// envelope is history.json. The checksum is that of the state, written without spaces.
type envelope struct {
	Format   string          `json:"format"`
	Version  int             `json:"version"`
	Checksum string          `json:"checksum"`
	State    json.RawMessage `json:"state"`
}

// Runs returns those of a history, the oldest first. It needs no lock, and changes nothing.
func Runs(path string) ([]Run, error) {
	s, err := readState(path)
	return s.Runs, err
}

func readState(path string) (s state, err error) {
	data, err := os.ReadFile(filepath.Join(path, stateName))
	if info, missing := os.Stat(filepath.Join(path, stateName)); err != nil && (missing != nil || info.Mode().IsRegular() && errors.Is(err, os.ErrNotExist)) {
		return s, whyNoState(path)
	} else if err != nil {
		return s, err
	}
	var e envelope
	var compact bytes.Buffer
	switch err := json.Unmarshal(data, &e); {
	case err != nil:
		return s, damaged(path, fmt.Errorf("%s: %w", stateName, err))
	case e.Format != format:
		return s, fmt.Errorf("%s is not a history: its %s is another program's; name a new or empty folder", path, stateName)
	case e.Version > version:
		return s, fmt.Errorf("the history %s has version %d, and this release reads version %d; upgrade verify", path, e.Version, version)
	case e.Version != version || json.Compact(&compact, e.State) != nil || checksum(xxhash.Sum64(compact.Bytes())) != e.Checksum:
		return s, damaged(path, errors.New(stateName+" does not match its checksum"))
	}
	if err := json.Unmarshal(e.State, &s); err != nil {
		return s, damaged(path, err)
	}
	for name := range s.files() {
		if !dataName.MatchString(name) {
			return s, damaged(path, fmt.Errorf("%s names the file %q", stateName, name))
		}
	}
	return s, nil
}

func (s state) write(path string) error {
	inner, err := json.Marshal(s)
	if err != nil {
		return err
	}
	data, err := json.Marshal(envelope{format, version, checksum(xxhash.Sum64(inner)), inner})
	if err != nil {
		return err
	}
	return outfile.Replace(outfile.Bytes(filepath.Join(path, stateName), append(data, '\n')))
}

// files returns the names of those that the state needs.
func (s state) files() map[string]bool {
	all := s.Reports
	if s.Accepted != nil {
		all = slices.Concat(all, s.Accepted.Parts, []file{s.Accepted.Report})
	}
	named := map[string]bool{}
	for _, f := range all {
		named[f.Name] = true
	}
	return named
}

func checksum(hash uint64) string { return fmt.Sprintf("%016x", hash) }

// writeFile writes a file of a history, and returns its entry.
func writeFile(path, name string, write func(io.Writer) error) (file, error) {
	hash := xxhash.New()
	err := outfile.Replace(outfile.File{Path: filepath.Join(path, name), Write: func(w io.Writer) error { return write(io.MultiWriter(w, hash)) }})
	return file{name, checksum(hash.Sum64())}, err
}

func readFile(path string, f file) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(path, f.Name))
	if err == nil && checksum(xxhash.Sum64(data)) != f.Checksum {
		return nil, errors.New(f.Name + " does not match its checksum")
	}
	return data, err
}

func writeReport(path string, run int, report []byte) (file, error) {
	return writeFile(path, fmt.Sprintf("report-%06d.json.gz", run), func(w io.Writer) error {
		z := gzip.NewWriter(w)
		_, err := z.Write(report)
		return errors.Join(err, z.Close())
	})
}

func readReport(path string, f file) ([]byte, error) {
	data, err := readFile(path, f)
	if err != nil {
		return nil, err
	}
	z, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(z)
}
