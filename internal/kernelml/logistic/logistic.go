// Package logistic fits regularised logistic regression, by coordinate descent
// on the dual problem.
package logistic

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/embedverify/internal/linalg"
)

// ErrNotConverged is the error of a fit that did not close its duality gap.
var ErrNotConverged = errors.New("logistic regression did not converge")

// Loss returns ln(1 + exp(−margin)), whose Lipschitz constant is 1.
func Loss(margin float64) float64 {
	return max(0, -margin) + math.Log1p(math.Exp(-math.Abs(margin)))
}

// Sigmoid returns the chance of label +1 at a score.
func Sigmoid(score float64) float64 { return 1 / (1 + math.Exp(-score)) }

// Fit returns the w that minimises
//
//	(1/m) Σ Loss(yi·wᵀxi) + ‖w‖²/2C
//
// over the m rows in train, to within 1e-6. Labels are ±1. It has the form
// Σ αi·yi·xi with 0 ≤ αi ≤ C/m. The order of the updates comes from rng.
func Fit(ctx context.Context, rng *rand.Rand, x Rows, y []float64, train []int, c float64) ([]float64, error) {
	const (
		gap    = 1e-6
		epochs = 2000
		start  = -20.0
	)
	m := float64(len(train))
	most := c / m
	// αi is most·Sigmoid(logit[i]), which keeps it within its bounds.
	w, logit, square := make([]float64, x.Width()), make([]float64, len(y)), make([]float64, len(y))
	for _, i := range train {
		logit[i], square[i] = start, x.square(i)
		x.add(i, most*Sigmoid(start)*y[i], w)
	}
	order := slices.Clone(train)
	for range epochs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rng.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
		moved := 0.0
		for _, i := range order {
			old, margin, curve := Sigmoid(logit[i]), y[i]*x.Dot(i, w), most*square[i]
			off := logit[i] + margin
			moved += off * (old - Sigmoid(-margin)) / 2 // about this row's share of the gap
			logit[i] = root(logit[i], margin-curve*old, curve)
			x.add(i, most*(Sigmoid(logit[i])-old)*y[i], w)
		}
		if moved > gap*m {
			continue
		}
		total := linalg.Dot(w, w) / most
		for _, i := range train {
			share := Sigmoid(logit[i])
			total += Loss(y[i]*x.Dot(i, w)) - share*Loss(logit[i]) - (1-share)*Loss(-logit[i])
		}
		if total <= gap*m {
			return w, nil
		}
	}
	return nil, ErrNotConverged
}

// root solves t + offset + curve·Sigmoid(t) = 0 by Newton's method. The left
// side is convex below 0 and concave above, so from 0 the steps never overshoot;
// a step that would cross 0 therefore stops there.
func root(t, offset, curve float64) float64 {
	for range 100 {
		s := Sigmoid(t)
		step := (t + offset + curve*s) / (1 + curve*s*(1-s))
		if t*(t-step) < 0 {
			t = 0
		} else if t -= step; math.Abs(step) < 1e-4 {
			break
		}
	}
	return t
}
