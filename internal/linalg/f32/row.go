package f32

import (
	"math"

	"github.com/x448/float16"
)

// Each function here gives its first whole(n) values to the assembly, and the
// rest to portable code that rounds alike.

func whole(n int) int {
	if hasAVX2 {
		return n &^ 31
	}
	return 0
}

// Dot returns xᵀy, summed in float64, in which each product is exact.
func Dot(x, y []float32) (sum float64) {
	y, n := y[:len(x)], whole(len(x))
	if n > 0 {
		sum = dotAVX2(n, &x[0], &y[0])
	}
	for i := n; i < len(x); i++ {
		sum += float64(x[i]) * float64(y[i])
	}
	return sum
}

// Norm returns ‖x‖.
func Norm(x []float32) float64 { return math.Sqrt(Dot(x, x)) }

// Distance returns ‖x − y‖.
func Distance(x, y []float32) float64 {
	y, n := y[:len(x)], whole(len(x))
	sum := 0.0
	if n > 0 {
		sum = distanceAVX2(n, &x[0], &y[0])
	}
	for i := n; i < len(x); i++ {
		d := float64(x[i]) - float64(y[i])
		sum += d * d
	}
	return math.Sqrt(sum)
}

// FastDot returns xᵀy, summed in float32 as an index sums it.
func FastDot(x, y []float32) (sum float32) {
	y, n := y[:len(x)], whole(len(x))
	if n > 0 {
		sum = fastDotAVX2(n, &x[0], &y[0])
	}
	for i := n; i < len(x); i++ {
		sum += x[i] * y[i]
	}
	return sum
}

// FastSquaredDistance returns ‖x − y‖², summed in float32.
func FastSquaredDistance(x, y []float32) (sum float32) {
	y, n := y[:len(x)], whole(len(x))
	if n > 0 {
		sum = fastSquaredDistanceAVX2(n, &x[0], &y[0])
	}
	for i := n; i < len(x); i++ {
		sum += (x[i] - y[i]) * (x[i] - y[i])
	}
	return sum
}

// Subtract does dst = x − y. Dst may be x.
func Subtract(dst, x, y []float32) {
	dst, y = dst[:len(x)], y[:len(x)]
	n := whole(len(x))
	if n > 0 {
		subtractAVX2(n, &y[0], &x[0], &dst[0])
	}
	for i := n; i < len(x); i++ {
		dst[i] = x[i] - y[i]
	}
}

// Narrow does dst = scale·x.
func Narrow(dst []float32, x []float64, scale float64) {
	dst, n := dst[:len(x)], whole(len(x))
	if n > 0 {
		narrowAVX2(n, scale, &x[0], &dst[0])
	}
	for i := n; i < len(x); i++ {
		dst[i] = float32(scale * x[i])
	}
}

// Scale does dst = by·x. Dst may be x.
func Scale(dst, x []float32, by float32) {
	dst, n := dst[:len(x)], whole(len(x))
	if n > 0 {
		scaleAVX2(n, &by, &x[0], &dst[0])
	}
	for i := n; i < len(x); i++ {
		dst[i] = by * x[i]
	}
}

// MaxHalf is the largest float16.
const MaxHalf = 65504

// RoundHalf rounds x to the nearest finite float16 values.
func RoundHalf(dst, x []float32) {
	dst, n := dst[:len(x)], whole(len(x))
	if n > 0 {
		halfAVX2(n, &x[0], &dst[0])
	}
	for i := n; i < len(x); i++ {
		dst[i] = float16.Fromfloat32(min(max(x[i], -MaxHalf), MaxHalf)).Float32()
	}
}

// RoundBrain rounds x to the nearest finite bfloat16 values, with ties to even.
func RoundBrain(dst, x []float32) {
	const most = 0x1.fep127
	dst, n := dst[:len(x)], whole(len(x))
	if n > 0 {
		brainAVX2(n, &x[0], &dst[0])
	}
	for i := n; i < len(x); i++ {
		b := math.Float32bits(min(max(x[i], -most), most))
		dst[i] = math.Float32frombits((b + 0x7fff + b>>16&1) &^ 0xffff)
	}
}

// RoundLevels rounds each x[i] to low[i] plus a whole number of step[i], which is not zero.
func RoundLevels(dst, x, low, step []float32) {
	dst, low, step = dst[:len(x)], low[:len(x)], step[:len(x)]
	n := whole(len(x))
	if n > 0 {
		levelsAVX2(n, &low[0], &step[0], &x[0], &dst[0])
	}
	for i := n; i < len(x); i++ {
		level := float32(math.RoundToEven(float64((x[i] - low[i]) / step[i])))
		dst[i] = low[i] + float32(step[i]*level) // the conversion forbids a fused step
	}
}

// Bin does dst[i] = ⌊(x[i] − low[i])/step[i] + shift⌋, with the quotient clipped to lie between 0 and top.
func Bin(dst, x, low, step []float32, top, shift float32) {
	dst, low, step = dst[:len(x)], low[:len(x)], step[:len(x)]
	n := whole(len(x))
	if n > 0 {
		binsAVX2(n, &top, &shift, &low[0], &step[0], &x[0], &dst[0])
	}
	for i := n; i < len(x); i++ {
		dst[i] = float32(int32(min(max((x[i]-low[i])/step[i], 0), top) + shift))
	}
}

// Extend widens each range from low[i] to high[i] so that it holds x[i].
func Extend(low, high, x []float32) {
	low, high = low[:len(x)], high[:len(x)]
	n := whole(len(x))
	if n > 0 {
		extendAVX2(n, &x[0], &low[0], &high[0])
	}
	for i := n; i < len(x); i++ {
		low[i], high[i] = min(low[i], x[i]), max(high[i], x[i])
	}
}

// Signs sets bit i of dst if x[i] is above 0, and clears the others.
func Signs(dst []uint32, x []float32) {
	dst, n := dst[:(len(x)+31)/32], whole(len(x))
	if n > 0 {
		signsAVX2(n, &x[0], &dst[0])
	}
	clear(dst[n/32:])
	for i := n; i < len(x); i++ {
		if x[i] > 0 {
			dst[i/32] |= 1 << (i % 32)
		}
	}
}
