package health

import (
	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

var _ = check.Register(check.Check{
	ID: "health/finite", Unit: check.Share, Tolerance: 0,
	Gate: check.Gate{Topic: check.Soundness, NeverMeant: true},
	Doc: check.Doc{
		Claim:     "Every row is a vector of finite numbers.",
		Method:    "The share of rows that are null or hold a NaN or an infinity. Every row of the input is counted, so the metric is exact.",
		Tolerance: "None is allowed: one such row spoils any mean, index or model that it enters.",
		Failure:   "A model overflowed, a zero vector was normalised, or a request failed and left a gap. The other checks leave these rows out.",
	},
	Run: countRows("null or not finite", diagnose.NonFinite.Advice(),
		func(s *summary.Summary) summary.Offenders { return s.NonFinite }),
}, check.Detector{Stage: check.Evident, Certain: true, Detect: blameRows(diagnose.NotFinite, func(e *sketch.Entry) bool { return !e.Finite() })})
