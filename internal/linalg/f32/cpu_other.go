//go:build !amd64 || purego

package f32

const hasAVX2 = false

func available() []kernel { return []kernel{portable} }

// These are never called: hasAVX2 leaves them no elements.

func dotAVX2(int, *float32, *float32) float64                                  { return 0 }
func distanceAVX2(int, *float32, *float32) float64                             { return 0 }
func fastDotAVX2(int, *float32, *float32) float32                              { return 0 }
func fastSquaredDistanceAVX2(int, *float32, *float32) float32                  { return 0 }
func subtractAVX2(int, *float32, *float32, *float32)                           {}
func fixAVX2(int, *float32, *float32, *int16)                                  {}
func binsAVX2(int, *float32, *float32, *float32, *float32, *float32, *float32) {}
func narrowAVX2(int, float64, *float64, *float32)                              {}
func scaleAVX2(int, *float32, *float32, *float32)                              {}
func halfAVX2(int, *float32, *float32)                                         {}
func brainAVX2(int, *float32, *float32)                                        {}
func levelsAVX2(int, *float32, *float32, *float32, *float32)                   {}
func extendAVX2(int, *float32, *float32, *float32)                             {}
func signsAVX2(int, *float32, *uint32)                                         {}
