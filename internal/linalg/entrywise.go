package linalg

import "math"

// Multiply does y *= x, over the length of x.
func Multiply(y, x []float64) {
	y, n := y[:len(x)], whole(len(x))
	if n > 0 {
		multiplyAVX2(n, &x[0], &y[0])
	}
	for i := n; i < len(x); i++ {
		y[i] *= x[i]
	}
}

// AddSquares does y += alpha·x², over the length of x.
func AddSquares(alpha float64, x, y []float64) {
	y, n := y[:len(x)], whole(len(x))
	if n > 0 {
		addSquaresAVX2(n, alpha, &x[0], &y[0])
	}
	for i := n; i < len(x); i++ {
		y[i] += alpha * (x[i] * x[i])
	}
}

// Combine does dst = max(floor, alpha·x + y + shift), over the length of x. Dst may be x.
func Combine(dst []float64, alpha float64, x, y []float64, shift, floor float64) {
	dst, y = dst[:len(x)], y[:len(x)]
	n := whole(len(x))
	if n > 0 {
		combineAVX2(n, alpha, shift, floor, &x[0], &y[0], &dst[0])
	}
	for i := n; i < len(x); i++ {
		dst[i] = max(floor, alpha*x[i]+(y[i]+shift))
	}
}

// Farthest returns the largest |x − from| that is a number, or 0 if there is none.
func Farthest(x []float64, from float64) float64 {
	var lanes [4]float64
	n := whole(len(x))
	if n > 0 {
		farthestAVX2(n, from, &x[0], &lanes)
	}
	most := max(lanes[0], lanes[1], lanes[2], lanes[3])
	for _, v := range x[n:] {
		if d := math.Abs(v - from); d > most {
			most = d
		}
	}
	return most
}

// widen does dst = x.
func widen(dst []float64, x []float32) {
	dst, n := dst[:len(x)], whole(len(x))
	if n > 0 {
		widenAVX2(n, &x[0], &dst[0])
	}
	for i := n; i < len(x); i++ {
		dst[i] = float64(x[i])
	}
}
