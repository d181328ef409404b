package checks

import "context"

var _ = register(Check{
	ID: "universality/clustering",
	Doc: Doc{
		Claim: "Spectral clustering finds the two classes as well as it does in Gaussian rows with the same moments.",
		Method: "The rows of the two classes are split by the sign of K's second eigenvector. The error is the gap between " +
			"the accuracy of that split and its mean over the twins. The interval is that of lssvm/twin.",
		Tolerance: "Twice that of lssvm/twin. With no labels to steer it, the eigenvector turns freely between directions " +
			"of nearly equal variance, and Gaussian twins of one set differ by several points.",
		Failure: "The class means and covariances do not predict what unsupervised methods will find in these rows.",
	},
	Unit:      Share,
	Tolerance: 0.10,
	Run: func(ctx context.Context, p *Pass) error {
		return reportTwinAccuracy(ctx, p, func(o observation) float64 { return o.clustering })
	},
	reads: readClustering | readLaw,
})
