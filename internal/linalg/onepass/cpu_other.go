//go:build !amd64 || purego

package onepass

const hasAVX2 = false

// These are never called: hasAVX2 leaves them no values.

func widenAVX2(int, *float64, *byte)                          {}
func totalsAVX2(int, *float64, *[36]float64)                  {}
func foldAVX2(int, *float64, *float64, *[Lanes]float64)       {}
func momentsAVX2(_ int, _, _ float64, _, _, _, _, _ *float64) {}
