package health

import (
	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

var _ = check.Register(check.Check{
	ID: "health/zero-rows", Unit: check.Share, Tolerance: 0.01,
	Gate: check.Gate{
		Topic: check.Soundness,
		Error: check.Rule{Rows: check.Counted, Drift: 1}, // half the tolerance would be three rows in 500
	},
	Doc: check.Doc{
		Claim:     "Hardly any row is all zeros.",
		Method:    "The share of rows whose every value is 0. Every row of the input is counted, so the metric is exact.",
		Tolerance: "1%: a real corpus has a few empty texts, or texts with no known word.",
		Failure:   "Inputs were empty, or part of an array was allocated and never filled. The other checks leave these rows out.",
	},
	Run: countRows("all zeros", diagnose.ZeroRows.Advice(),
		func(s *summary.Summary) summary.Offenders { return s.Zero }),
}, check.Detector{Stage: check.Evident, Certain: true, Detect: blameRows(diagnose.Zero, func(e *sketch.Entry) bool { return e.Norm == 0 })})
