package gaussian

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/kernelml/moments"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
)

// principal holds the leading principal components of some rows.
type principal struct {
	z         *mat.Dense // the rows, centred
	variances []float64
	scores    [][]float64 // each row's coordinate, by component
}

// principalComponents returns the first three components of class a, or of all the rows if class is nil.
func principalComponents(x *mat.Dense, class []int, a int) (principal, error) {
	z, _ := moments.Centred(x, class, a)
	n, width := z.Dims()
	image := make([]float64, n)
	values, vectors, err := linalg.Lanczos(width, min(3, width), func(dst, v []float64) {
		linalg.MulVec(image, z, v)
		linalg.MulVec(dst, z.T(), image)
	})
	pc := principal{z: z}
	for k, value := range values {
		scores := make([]float64, n)
		linalg.MulVec(scores, z, vectors.RawRowView(k))
		pc.variances, pc.scores = append(pc.variances, value/float64(n-1)), append(pc.scores, scores)
	}
	return pc, err
}

// A diagnosis holds the likely causes of a failed theory check, each in a few
// words and with its remedy. A cause that was not seen is empty.
type diagnosis struct {
	// mixture is set if a set without labels has separate groups.
	mixture string
	// dominant says that a few directions hold most of the variance.
	dominant string
	// unlike says how the rows differ from Gaussian ones. It is never empty.
	unlike string
}

var diagnosed = check.Shared[diagnosis]{Compute: func(ctx context.Context, p *check.Pass) (diagnosis, error) {
	s, err := prepared.Set.Get(ctx, p)
	if err != nil {
		return diagnosis{}, err
	}
	pc, err := principalComponents(s.X, nil, 0)
	if err != nil {
		return diagnosis{}, err
	}
	var d diagnosis
	n, _ := s.X.Dims()
	// The prepared set has total variance 1.
	if share := pc.variances[0]; share > 0.15 {
		d.dominant = fmt.Sprintf("one direction holds %.0f%% of the variance", 100*share)
		if !p.Settings.Standardize {
			d.dominant += "; try --standardize"
		}
	}
	for k, scores := range pc.scores {
		// Kurtosis less squared skewness is 3 for a normal law, and 1 for two points.
		skew := stat.Skew(scores, nil)
		grouped := stat.ExKurtosis(scores, nil)-skew*skew < -max(0.6, 4*math.Sqrt(24/float64(n)))
		if len(s.Names) == 1 && grouped && pc.variances[k] > 1e-6 {
			d.mixture = "the set looks like a mixture; give --labels"
		}
	}
	lengths := make([]float64, n)
	for i := range lengths {
		lengths[i] = linalg.Dot(pc.z.RawRowView(i), pc.z.RawRowView(i))
	}
	// Squared lengths of Gaussian rows have variance 2 tr C².
	_, square := moments.Traces(pc.z)
	_, sparse := p.Input.Set.X.(mat.RowNonZeroDoer)
	switch ratio := math.Sqrt(stat.Variance(lengths, nil) / (2 * square)); {
	case sparse:
		d.unlike = "the rows are sparse, so most pairs share nothing; the theory is for dense embeddings"
	case ratio > 1.5 && stats.Finite(ratio) && !p.Settings.Normalize:
		d.unlike = fmt.Sprintf("the rows' lengths vary %.1f times as much as Gaussian ones would; try --normalize", ratio)
	case len(s.Names) == 1:
		d.unlike = "the set may hold clusters, outlying rows or sparse rows; give --labels if it has classes"
	default:
		d.unlike = "the classes may hold clusters, outlying rows or sparse rows; try finer --labels"
	}
	return d, nil
}}

// reportAdvised reports a finding and, unless it passes, its likely cause.
func reportAdvised(ctx context.Context, p *check.Pass, f check.Finding, cause func(diagnosis) string) error {
	if s, err := prepared.Set.Get(ctx, p); err != nil {
		return err
	} else if f.High > p.Tolerance || len(s.Names) == 1 {
		d, err := diagnosed.Get(ctx, p)
		if err != nil {
			return err
		}
		switch {
		case d.mixture != "":
			f.Note = display.Join("; ", f.Note, d.mixture)
		case f.Error > p.Tolerance:
			f.Advice = display.Join("; ", f.Advice, cause(d))
		}
	}
	p.Report(f)
	return nil
}

func notGaussian(d diagnosis) string { return d.unlike }

func fewDirections(d diagnosis) string {
	if d.dominant != "" {
		return d.dominant
	}
	return d.unlike
}
