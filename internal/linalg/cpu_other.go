//go:build !amd64 || purego

package linalg

const hasAVX2 = false

func available() []kernel { return []kernel{portable} }

// These are never called: hasAVX2 leaves them no elements.

func dotAVX2(int, *float64, *float64) float64              { return 0 }
func axpyAVX2(int, float64, *float64, *float64)            {}
func rotateAVX2(int, float64, float64, *float64, *float64) {}
func expAVX2(int, float64, *float64, *float64)             {}
func interleaveAVX2(int, *float64, int, *float64, int)     {}
func dealAVX2(int, int, *float64, *float64, int, int)      {}
func rotateChainAVX2(int, *float64, *float64)              {}

func multiplyAVX2(int, *float64, *float64)                 {}
func addSquaresAVX2(int, float64, *float64, *float64)      {}
func combineAVX2(_ int, _, _, _ float64, _, _, _ *float64) {}
func farthestAVX2(int, float64, *float64, *[4]float64)     {}
func interleaveSingleAVX2(int, *float32, int, *float32)    {}
func widenAVX2(int, *float32, *float64)                    {}

func dotFourVector(_ int, _, _, _, _, _ *float64, _ *[4]float64)        {}
func axpyFourVector(_ int, _, _, _, _, _ *float64, _ *[4]float64)       {}
func bothFourVector(_ int, _, _, _, _, _, _ *float64, _, _ *[4]float64) {}
