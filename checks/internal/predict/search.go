package predict

import (
	"context"
	"slices"

	"example.com/embedverify/internal/kernelml/pilot"
)

// A search finds the best classifier of a size. Each fit of the pilot costs a
// factorisation, so it climbs to that classifier, and does not try them all.
type search struct {
	rows  pilotRows
	pilot *pilot.Pilot
	paths map[float64]*ridgePath // by bandwidth
}

func newSearch(rows pilotRows) *search {
	return &search{rows, pilot.New(rows.X, rows.Class, rows.groups.Groups).WithClusters(rows.groups.Clusters), map[float64]*ridgePath{}}
}

// A forecaster returns the forecast of the best classifier of a size, as [search.best] does.
type forecaster func(ctx context.Context, size int, gammas, bandwidths []float64) (forecast, error)

// linear stands for the linear kernel, in the place of a bandwidth.
const linear = 0

func (s *search) path(bandwidth float64) *ridgePath {
	if s.paths[bandwidth] == nil {
		var k *pilot.Kernel
		if bandwidth == linear {
			k = s.pilot.Linear()
		} else {
			k = s.pilot.Under(bandwidth)
		}
		s.paths[bandwidth] = &ridgePath{s.rows, bandwidth, k, map[int]*ridgeRung{}}
	}
	return s.paths[bandwidth]
}

// best returns the best classifier with one of the gammas and one of the bandwidths,
// which both rise. An empty list stands for the usual range. Each climb starts
// afresh, so that a forecast does not depend on which others are asked for.
func (s *search) best(ctx context.Context, size int, gammas, bandwidths []float64) (forecast, error) {
	line := gridAxis(gammas, 1, 3, 10, 30, 100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6)
	f, err := climb(gridAxis(bandwidths, usualBandwidths()...), forecast.beats, func(bandwidth float64) (forecast, error) {
		return climb(line, forecast.beats, func(gamma float64) (forecast, error) { return s.path(bandwidth).forecast(ctx, size, gamma) })
	})
	if len(gammas) != 1 || len(bandwidths) != 1 {
		f.promised = shifted(f.promised, -f.optimism(len(s.rows.Rows)))
	}
	if err == nil && len(gammas) == 0 && size > len(s.rows.Rows) {
		f.capped, err = s.capped(ctx, f, line)
	}
	return f, err
}

func usualBandwidths() []float64 { return []float64{0.25, 0.5, 1, 2, 4} }

// ownBandwidth returns the bandwidth that suits the pilot's own rows best. At that
// size a rung is itself a classifier, so a step of the climb costs one fit. Rungs are in
// units of the features' variance, so the best one is much the same under every kernel.
func (s *search) ownBandwidth(ctx context.Context) (float64, error) {
	type point struct {
		bandwidth, accuracy float64
		k                   int
	}
	higher := func(a, b point) bool { return a.accuracy > b.accuracy }
	at := func(bandwidth float64, k int) (point, error) {
		r, err := s.path(bandwidth).rung(ctx, k)
		if err != nil {
			return point{}, err
		}
		return point{bandwidth, r.unscaled, k}, nil
	}
	first, err := climb([]int{-5, -4, -3, -2, -1, 0, 1, 2, 3}, higher, func(k int) (point, error) { return at(1, k) })
	if err != nil {
		return 0, err
	}
	best, err := climb(usualBandwidths(), higher, func(bandwidth float64) (point, error) { return at(bandwidth, first.k) })
	return best.bandwidth, err
}

// climb starts at the middle value, and goes up, or else down, for as long as that gains.
// A tie goes to the lower value, which leads off the plateau where the pilot is too small.
func climb[V, F any](values []V, beats func(F, F) bool, at func(V) (F, error)) (F, error) {
	start := len(values) / 2
	best, err := at(values[start])
	if err != nil {
		return best, err
	}
	for _, step := range [2]int{1, -1} {
		k := start + step
		for ; k >= 0 && k < len(values); k += step {
			next, err := at(values[k])
			if err != nil {
				return next, err
			}
			if beats(best, next) || step > 0 && !beats(next, best) {
				break
			}
			best = next
		}
		if k != start+step {
			break
		}
	}
	return best, nil
}

// beats prefers a classifier that the pilot can speak for, and then the higher
// accuracy less about one standard error. The highest accuracy alone would
// favour the least certain forecasts.
func (f forecast) beats(rival forecast) bool {
	if f.beyond != rival.beyond {
		return rival.beyond
	}
	cautious := func(f forecast) float64 { return 0.6*f.accuracy.Value + 0.4*f.accuracy.Low }
	return cautious(f) > cautious(rival)
}

// stillRising is the least gain, from a γ ten times as large, that shows that a search was cut short.
const stillRising = 0.005

// capped reports whether f is in the last tenfold of γ that the pilot reaches,
// and the accuracy still rises over that.
func (s *search) capped(ctx context.Context, f forecast, gammas []float64) (bool, error) {
	path, at := s.path(f.bandwidth), slices.Index(gammas, f.gamma)
	for k := at; k <= at+2; k++ {
		end, err := path.forecast(ctx, f.size, gammas[k])
		if err != nil {
			return false, err
		}
		if end.beyond || k == len(gammas)-1 {
			from, err := path.forecast(ctx, f.size, gammas[max(0, k-2)])
			return end.accuracy.Value-from.accuracy.Value > stillRising, err
		}
	}
	return false, nil
}
