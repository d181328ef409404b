package checks

import "example.com/embedverify/checks/internal/check"

// The types of package [check].
type (
	Check     = check.Check
	Doc       = check.Doc
	Gate      = check.Gate
	Rule      = check.Rule
	Topic     = check.Topic
	Need      = check.Need
	Unit      = check.Unit
	Pass      = check.Pass
	Finding   = check.Finding
	Result    = check.Result
	Measure   = check.Measure
	Outcome   = check.Outcome
	Verdict   = check.Verdict
	Input     = check.Input
	Words     = check.Words
	Corpus    = check.Corpus
	Search    = check.Search
	Results   = check.Results
	Theorems  = check.Theorems
	Settings  = check.Settings
	Plot      = check.Plot
	Series    = check.Series
	Mark      = check.Mark
	Diagnosis = check.Diagnosis
	Cause     = check.Cause
	BadRow    = check.BadRow
	Earlier   = check.Earlier
	Kept      = check.Kept
	Figure    = check.Figure
	Streamed  = check.Streamed
)

// The needs, units, topics, row effects, verdicts and marks of package [check].
const (
	NeedsSet        = check.NeedsSet
	NeedsReference  = check.NeedsReference
	NeedsEarlier    = check.NeedsEarlier
	NeedsIDs        = check.NeedsIDs
	NeedsTexts      = check.NeedsTexts
	NeedsCorpus     = check.NeedsCorpus
	NeedsCodecs     = check.NeedsCodecs
	NeedsQueries    = check.NeedsQueries
	NeedsIndex      = check.NeedsIndex
	NeedsJudgements = check.NeedsJudgements
	NeedsWords      = check.NeedsWords
	NeedsNothing    = check.NeedsNothing

	Plain     = check.Plain
	Share     = check.Share
	Allowance = check.Allowance

	Other     = check.Other
	Soundness = check.Soundness
	Theory    = check.Theory

	EqualRows     = check.EqualRows
	LearningCurve = check.LearningCurve
	Counted       = check.Counted

	Passed       = check.Passed
	Failed       = check.Failed
	Inconclusive = check.Inconclusive
	Skipped      = check.Skipped
	Rejected     = check.Rejected
	NotRejected  = check.NotRejected

	Line   = check.Line
	Dashed = check.Dashed
	Bars   = check.Bars
	Points = check.Points
	Cells  = check.Cells
)

// The sizes of the samples, where [Settings.Sample] is 0.
const (
	DefaultRows      = check.DefaultRows
	DefaultDocuments = check.DefaultDocuments
)
