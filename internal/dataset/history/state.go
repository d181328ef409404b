package history

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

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

// readState reads history.json. It returns errEmpty if there is no history yet.
func (f *Folder) readState(ctx context.Context) (s state, data []byte, err error) {
	names, err := f.files.List(ctx, f.root)
	if err != nil {
		return s, nil, fmt.Errorf("%s is not a history: %w", f.path, err)
	}
	if !slices.Contains(names, stateName) {
		return s, nil, f.whyNoState(names)
	}
	if data, err = f.files.Read(ctx, f.place(stateName)); err != nil {
		return s, nil, err
	}
	var e envelope
	var compact bytes.Buffer
	switch err := json.Unmarshal(data, &e); {
	case err != nil:
		return s, nil, f.damaged(fmt.Errorf("%s: %w", stateName, err))
	case e.Format != format:
		return s, nil, fmt.Errorf("%s is not a history: its %s is another program's; name a new or empty folder", f.path, stateName)
	case e.Version > version:
		return s, nil, fmt.Errorf("the history %s has version %d, and this release reads version %d; upgrade verify", f.path, e.Version, version)
	case e.Version != version || json.Compact(&compact, e.State) != nil || sketch.Checksum(compact.Bytes()) != e.Checksum:
		return s, nil, f.damaged(errors.New(stateName + " does not match its checksum"))
	}
	if err := json.Unmarshal(e.State, &s); err != nil {
		return s, nil, f.damaged(err)
	}
	for name := range s.files() {
		if !dataName.MatchString(name) {
			return s, nil, f.damaged(fmt.Errorf("%s names the file %q", stateName, name))
		}
	}
	return s, data, nil
}

var errEmpty = errors.New("there is no history yet")

// whyNoState says what a folder without a history.json is.
func (f *Folder) whyNoState(names []string) error {
	for _, name := range names {
		switch {
		case dataName.MatchString(name):
			return f.damaged(errors.New(stateName + " is missing"))
		case !slices.Contains(harmless, name) && !outfile.IsStaged(name):
			return fmt.Errorf("%s is not a history: it holds %q, and no %s; name a new or empty folder", f.path, name, stateName)
		}
	}
	return fmt.Errorf("%s: %w", f.path, errEmpty)
}

func (f *Folder) damaged(why error) error {
	return fmt.Errorf("the history %s is damaged: %w; restore it from a copy, or start again with an empty folder", f.path, why)
}

// writeState replaces history.json, unless another run has done so since it was read.
func (f *Folder) writeState(ctx context.Context, s state) error {
	inner, err := json.Marshal(s)
	if err != nil {
		return err
	}
	data, err := json.Marshal(envelope{format, version, sketch.Checksum(inner), inner})
	if err != nil {
		return err
	}
	data = append(data, '\n')
	if err := f.files.Swap(ctx, f.place(stateName), f.written, data); err != nil {
		return err
	}
	f.state, f.written = s, data
	return nil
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

func (f *Folder) writeReport(ctx context.Context, run int, report []byte) (file, error) {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	if _, err := z.Write(report); errors.Join(err, z.Close()) != nil {
		return file{}, errors.New("the report cannot be compressed")
	}
	sum := sketch.Checksum(b.Bytes())
	saved := file{fmt.Sprintf("report-%06d-%s.json.gz", run, sum), sum}
	return saved, f.files.Write(ctx, f.place(saved.Name), b.Bytes())
}

func (f *Folder) readReport(ctx context.Context, saved file) ([]byte, error) {
	data, err := f.files.Read(ctx, f.place(saved.Name))
	if err != nil {
		return nil, err
	}
	if sketch.Checksum(data) != saved.Checksum {
		return nil, f.damaged(errors.New(saved.Name + " does not match its checksum"))
	}
	z, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, f.damaged(err)
	}
	return io.ReadAll(z)
}
