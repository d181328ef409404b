// Package diagnose names the causes of damage to a set, says where it is, and lists the rows.
package diagnose

// A Cause is a kind of damage. Its text is kept for good, since reports hold it.
type Cause string

// The causes.
const (
	NonFinite   Cause = "non-finite"
	ZeroRows    Cause = "zero-rows"
	OneVector   Cause = "one-vector"
	NearCopies  Cause = "near-copies"
	Lengths     Cause = "lengths"
	DeadDims    Cause = "dead-dims"
	Overflow    Cause = "overflow"
	Crowded     Cause = "crowded"
	Strays      Cause = "strays"
	WrongIDs    Cause = "wrong-ids"
	RowsChanged Cause = "rows-changed"
	RowsMissing Cause = "rows-missing"
	DimsChanged Cause = "dims-changed"
	OtherSpace  Cause = "other-space"
	MixedModels Cause = "mixed-models"
	Stale       Cause = "stale"
)

// Advice says what to look for, and what to do.
func (c Cause) Advice() string {
	return map[Cause]string{
		NonFinite:   "look for float16 overflow, a zero vector that was normalised, or a failed request",
		ZeroRows:    "look for empty inputs, or a batch that was never written",
		OneVector:   "look for a fallback vector, a cache with one key, or inputs that arrive empty",
		NearCopies:  "look for inputs given twice, chunks that overlap, or texts cut to a common prefix",
		Lengths:     "normalise every row, or none; if only angles matter, give --normalize",
		DeadDims:    "look for a smaller model padded to this width, or a buffer that was partly filled",
		Overflow:    "scale by the largest value before rounding, or store more bits",
		Crowded:     "look at the pooling: padding in the mean, or a prompt that outweighs the text",
		Strays:      "look for placeholder vectors, memory that was never written, or bytes read as another type",
		WrongIDs:    "carry each id with its text through batching, sorting and retries",
		RowsChanged: "look for a change of text, tokeniser, length limit, batching or precision; if it was meant, give --accept or save a new baseline",
		RowsMissing: "see that the job ran to its end, and that every shard was given; if they were deleted, give --accept or save a new baseline",
		DimsChanged: "look for a truncation or another model; if it was meant, give --new-model and rebuild the index",
		OtherSpace:  "look for a second model or version; if it was meant, embed every row with it and give --new-model",
		MixedModels: "embed these rows with the new model too, before any query meets them",
		Stale:       "embed these rows again; look for a job that takes only new ids, a cache keyed by id, or texts longer than the model reads",
	}[c]
}
