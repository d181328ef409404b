package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"example.com/embedverify/gate"
	"example.com/embedverify/generators"
	rowsummary "example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/display"
)

// Inspect writes what was read from an input, and how, as a [Table] or as
// [JSON]. The set must come from the file readers.
func Inspect(w io.Writer, set *generators.Set, f Format) error {
	if set == nil || set.Summary == nil {
		return errors.New("only a set that was read from a file can be inspected")
	}
	s := set.Summary
	var b bytes.Buffer
	switch f {
	case JSON:
		if err := writeJSON(&b, inspectionOf(s)); err != nil {
			return err
		}
	case Table:
		t := terminal{Buffer: &b}
		for _, line := range inspectionLines(s) {
			t.hanging(pad(line[0], 12), display.Text(line[1]))
		}
	default:
		return fmt.Errorf("inspect writes a table or json, not %s", f)
	}
	_, err := b.WriteTo(w)
	return err
}

type inspection struct {
	Files       []string            `json:"files"`
	Format      string              `json:"format"`
	Column      string              `json:"column"`
	Rows        int                 `json:"rows"`
	Dims        int                 `json:"dims"`
	DType       string              `json:"dtype"`
	Metric      string              `json:"metric,omitempty"`
	Index       string              `json:"index,omitempty"`
	Sum         *float64            `json:"sum"`
	Head        []*float64          `json:"head"`
	Norms       map[string]*float64 `json:"norms"`
	Labels      map[string]int      `json:"labels"`
	Unlabelled  int                 `json:"unlabelled"`
	Nulls       int                 `json:"nulls"`
	NonFinite   int                 `json:"non_finite"`
	Zero        int                 `json:"zero"`
	Repeats     int                 `json:"repeats"`
	Skipped     []string            `json:"skipped"`
	Fingerprint string              `json:"fingerprint"`
	Warnings    []string            `json:"warnings"`
}

func inspectionOf(s *rowsummary.Summary) inspection {
	finite := func(x float64) *float64 {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil
		}
		return &x
	}
	in := inspection{
		Files: []string{}, Format: s.Format, Column: s.Column, Rows: s.Rows, Dims: s.Dims, DType: s.DType, Metric: s.Metric, Index: s.IndexKind,
		Sum: finite(s.Sum), Head: []*float64{}, Labels: s.Labels, Unlabelled: s.Unlabelled,
		Norms: map[string]*float64{"min": finite(s.Norms.Min), "mean": finite(s.Norms.Mean), "max": finite(s.Norms.Max)},
		Nulls: s.Nulls, NonFinite: s.NonFinite.Count, Zero: s.Zero.Count, Repeats: s.Repeats.Count,
		Skipped: append([]string{}, s.Skipped...), Fingerprint: s.Fingerprint, Warnings: append([]string{}, s.Warnings...),
	}
	if in.Labels == nil {
		in.Labels = map[string]int{}
	}
	for _, f := range s.Files {
		in.Files = append(in.Files, f.Name)
	}
	for _, x := range s.Head {
		in.Head = append(in.Head, finite(x))
	}
	return in
}

// inspectionLines returns headings and their texts. An empty text is not shown.
func inspectionLines(s *rowsummary.Summary) [][2]string {
	const most = 12 // Of files, and of classes.
	var files, head []string
	for _, f := range s.Files[:min(len(s.Files), most)] {
		files = append(files, f.Name)
	}
	for _, x := range s.Head {
		head = append(head, short(x))
	}
	if s.Dims > len(head) && len(head) > 0 {
		head = append(head, "…")
	}
	classes := gate.BySize(s.Labels)
	labels := "none"
	if len(classes) > 0 {
		labels = display.Join("; ", classesText(len(classes), classes[:min(len(classes), most)]), some(s.Unlabelled, "without a label"))
	}
	faults := display.Join(", ", some(s.Nulls, "null"), some(s.NonFinite.Count-s.Nulls, "not finite"), some(s.Zero.Count, "zero"),
		some(s.Repeats.Count, "repeated"))
	return [][2]string{
		{"read", display.Join(" and ", strings.Join(files, ", "), some(len(s.Files)-len(files), "more"))},
		{"format", s.Format},
		{"column", s.Column},
		{"shape", fmt.Sprintf("%s × %d", display.Count(s.Rows), s.Dims)},
		{"type", s.DType},
		{"metric", s.Metric},
		{"index", s.IndexKind},
		{"first row", strings.Join(head, ", ")},
		{"lengths", fmt.Sprintf("%.4g to %.4g, mean %.4g", s.Norms.Min, s.Norms.Max, s.Norms.Mean)},
		{"labels", labels},
		{"bad rows", cmp.Or(faults, "none")},
		{"skipped", strings.Join(s.Skipped, ", ")},
		{"fingerprint", s.Fingerprint},
	}
}
