package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
)

// schema changes only if a key changes its meaning. Keys are added freely.
const schema = 1

// maxStored is some thirty times a report with ids, and less than most files of vectors.
const maxStored = 32 << 20

// fields has those of a record, without its methods.
type fields Record

// stored is a record as JSON holds it.
type stored struct {
	Schema  int            `json:"schema"`
	Seed    uint64         `json:"seed"`
	Verdict checks.Verdict `json:"verdict"`
	*fields
}

// MarshalJSON gives the stored form of a record, which [Load] reads back.
func (r *Record) MarshalJSON() ([]byte, error) {
	return json.Marshal(stored{schema, r.Settings.Seed, r.Decision.Verdict, (*fields)(r)})
}

// Load reads a record that was stored as JSON, by this release or an earlier one.
func Load(path string) (*Record, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	// PowerShell's > saves UTF-16.
	text := transform.NewReader(f, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(text, maxStored+1))
	if err != nil {
		return nil, err
	}
	r, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func decode(data []byte) (*Record, error) {
	const remedy = "a baseline is the report of an earlier run, saved as FILE.json"
	if len(data) > maxStored {
		return nil, fmt.Errorf("not a report: it is over %d MiB; %s", maxStored>>20, remedy)
	}
	r := &Record{Causes: []checks.Cause{}}
	s := stored{fields: (*fields)(r)}
	err := json.Unmarshal(data, &s)
	syntax, broken := errors.AsType[*json.SyntaxError](err)
	switch {
	case broken:
		return nil, fmt.Errorf("not a JSON report: %w, at byte %d; %s", err, syntax.Offset, remedy)
	case s.Schema > schema:
		return nil, fmt.Errorf("the report has schema %d, and this release reads schema %d; upgrade verify", s.Schema, schema)
	case s.Schema != schema || s.Results == nil:
		return nil, errors.New(`not a report: it lacks "schema": 1 or "results"; ` + remedy)
	case err != nil:
		return nil, fmt.Errorf("the report is damaged: %w", err)
	}
	r.Settings.Seed = s.Seed
	r.Settings = r.Settings.WithDefaults()
	if r.Rules == nil {
		migrate(r, s.Verdict, data)
	}
	return r, r.validate()
}

// validate refuses a stored record that a comparison would misread.
func (r *Record) validate() error {
	verdicts := []checks.Verdict{checks.Passed, checks.Failed, checks.Inconclusive, checks.Skipped, checks.Rejected, checks.NotRejected}
	damaged := func(id, name, how string) error {
		return fmt.Errorf("the report is damaged: %s %s", display.Name(id, name), how)
	}
	within := func(x float64, low, high *float64) bool { return low != nil && high != nil && *low <= x && x <= *high }
	seen := map[[2]string]bool{}
	for _, res := range r.Results {
		key := [2]string{res.ID, res.Case}
		switch {
		case !slices.Contains(verdicts, res.Verdict):
			return damaged(res.ID, res.Case, fmt.Sprintf("has the unknown verdict %q", res.Verdict))
		case seen[key]:
			return damaged(res.ID, res.Case, "is there twice")
		case judged(res) && (res.Error == nil || !within(*res.Error, res.Low, res.High)):
			return damaged(res.ID, res.Case, "has no error within an interval")
		}
		seen[key] = true
	}
	for _, m := range r.Measures {
		if m.Low != nil && m.High != nil && *m.Low > *m.High {
			return damaged(m.ID, m.Case, "has an interval that runs backwards")
		}
	}
	return nil
}
