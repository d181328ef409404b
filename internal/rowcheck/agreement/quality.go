package agreement

// Quality says how well the texts of a sample fit their vectors. A report stores it.
type Quality struct {
	// Rows counts the distinct texts.
	Rows int `json:"rows"`
	// Fit is their mean fit, each predicted from the others, and Margin the half-width of its 99% interval.
	Fit    float64 `json:"fit"`
	Margin float64 `json:"margin"`
	// Coverage is the mean share of a text's tf-idf weight that lies in terms which another text has too.
	Coverage float64 `json:"coverage"`
}

// clearFit is a mean fit that is beyond doubt.
const clearFit = 1.5

func (q Quality) low() float64  { return q.Fit - q.Margin }
func (q Quality) high() float64 { return q.Fit + q.Margin }

// Lost reports whether the texts fitted in an earlier run and now do not, though they are
// about as many and share about as many words. A change from texts to their hashes is no loss.
func (q Quality) Lost(earlier Quality) bool {
	const (
		// At most this share of the fit may be left.
		left = 0.2
		// Half the rows, or half the coverage, costs far less of the fit than that.
		alike = 0.5
	)
	return earlier.low() > clearFit && q.high() < left*earlier.low() &&
		float64(q.Rows) >= alike*float64(earlier.Rows) && q.Coverage >= alike*earlier.Coverage
}
