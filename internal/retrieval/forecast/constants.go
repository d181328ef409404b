package forecast

// z95 is the half-width of a normal 95% interval, in standard deviations.
const z95 = 1.96

// Farthest is the greatest growth for which the forecast has been set against a measurement.
const Farthest = 32

// These were fitted on eleven corpora, at 3 to 32 times the pilot, which docs/compress.md names beside
// the others that test them. They minimise the mean absolute error.
const (
	// usualDrift is the deviation of the drift among codecs and corpora. A drift that the queries leave in doubt is shrunk by it.
	usualDrift = 0.075
	// pastWeight is how much of the drift at K is taken for the drift ahead, where that cannot be read.
	pastWeight = 0.18
	// With m vectors fitted on n rows, the sample gains optimismShare/(m/n + optimismKnee) of the gap between seen and unseen rows.
	optimismShare, optimismKnee = 0.14, 0.12
)

// On the same corpora, these minimise the interval score of a 95% interval, with the truth blurred as other queries would blur it.
// They were then raised by a tenth, since a fit holds best where it was made.
const (
	// The true drift may differ from the one that was read by a share of the drift itself, a share of its change between
	// the K nearest and the probes, and more for a quantiser, whose errors follow the values that it learns from.
	misfitOfDrift, misfitOfBend, misfitOfRounding = 0.23, 0.87, 0.045
	// These are the half-widths of the two corrections, for each unit of them.
	optimismError, coarseningError = 0.43, 0.62
)

// leastMisfit keeps a pilot that shows no drift at all from claiming to know every size.
const leastMisfit = 0.01
