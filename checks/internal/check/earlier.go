package check

import (
	"encoding/json"
	"fmt"

	"example.com/embedverify/internal/dataset/sketch"
)

// Earlier is what a baseline or a history remembers. The gate gives it to the checks.
type Earlier struct {
	// Name is "the baseline" or "the history".
	Name string
	// Rows is nil if the earlier run had no ids. Its type is internal.
	Rows *sketch.Table
	Kept Kept
}

// Kept holds what checks store in a report for a later run, by id. Its inside is not for scripts.
type Kept map[string]json.RawMessage

// Keep stores a value in the report, as JSON. A run with that report as its baseline gets it from [Pass.Earlier].
func (p *Pass) Keep(value any) {
	data, err := json.Marshal(value)
	switch out := p.run.out; {
	case err != nil:
		p.err = err
	case p.Input.Control:
	case out.Kept == nil:
		out.Kept = Kept{p.check.ID: data}
	default:
		out.Kept[p.check.ID] = data
	}
}

// Earlier decodes what the check kept in the baseline, or in the last accepted run of a history, and reports whether it kept anything.
func (p *Pass) Earlier(value any) (bool, error) {
	if p.Input.Earlier == nil || p.Input.Earlier.Kept[p.check.ID] == nil {
		return false, nil
	}
	if err := json.Unmarshal(p.Input.Earlier.Kept[p.check.ID], value); err != nil {
		return false, BadInput(fmt.Errorf("%s is damaged, in what it holds for %s: %w", p.Input.Earlier.Name, p.check.ID, err))
	}
	return true, nil
}
