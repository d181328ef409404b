package forecast

// z95 is the half-width of a normal 95% interval, in standard deviations.
const z95 = 1.96

// These were fitted on ten corpora, at 3 to 32 times the pilot, which docs/compress.md names beside the
// seven others that test them. The first four minimise the mean absolute error. The rest minimise the
// interval score of a 95% interval, with the truth blurred as other queries would blur it.
const (
	// usualDrift is the deviation of the drift among codecs and corpora. A drift that the queries leave in doubt is shrunk by it.
	usualDrift = 0.08
	// pastWeight is how much of the drift at K is taken for the drift ahead, where that cannot be read.
	pastWeight = 0.3
	// With m vectors fitted on n rows, the sample gains optimismShare/(m/n + optimismKnee) of the gap between seen and unseen rows.
	optimismShare, optimismKnee = 0.15, 0.14

	// The true drift may differ from the one that was read by a floor, a share of the drift itself, a share of its change
	// between the K nearest and the probes, and more for a quantiser, whose errors follow the values that it learns from.
	leastMisfit, misfitOfDrift, misfitOfBend, misfitOfRounding = 0.01, 0.4, 0.25, 0.09
	// These are the half-widths of the two corrections, for each unit of them.
	optimismError, coarseningError = 0.55, 0.35
)
