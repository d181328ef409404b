package report

import (
	"math"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
)

// A gauge draws an interval over the zone that is allowed. Places are percentages of its width.
type gauge struct {
	Zone, Interval span
	// Before is the baseline's interval.
	Before *span
}

type span struct{ From, Width, At, To float64 }

func scaled(r gate.Reading, low, high float64) span {
	place := func(x float64) float64 { return math.Round(30+940*min(1, max(0, (x-low)/(high-low)))) / 10 }
	from, to := place(r.Low), place(r.High)
	return span{from, math.Round(10*(to-from)) / 10, place(r.Value), to}
}

// resultGauge puts the tolerance in the middle, so that a column of gauges reads at a glance.
func resultGauge(res checks.Result) *gauge {
	if res.Error == nil || res.Low == nil || res.High == nil {
		return nil
	}
	// A tolerance of zero has no scale: any error is off the end.
	tolerance := max(res.Tolerance, math.SmallestNonzeroFloat64)
	return &gauge{
		Zone:     scaled(gate.Reading{High: res.Tolerance}, 0, 2*tolerance),
		Interval: scaled(gate.Reading{Value: *res.Error, Low: *res.Low, High: *res.High}, 0, 2*tolerance),
	}
}

// changeGauge centres on the baseline's metric, with the drift tolerance on each side.
func changeGauge(c gate.Change) *gauge {
	if c.After == nil {
		return nil
	}
	centre := c.Before.Value
	reach := max(2*c.Allowed, c.After.High-centre, centre-c.After.Low, c.Before.High-centre, centre-c.Before.Low, 1e-9)
	low, high := centre-reach, centre+reach
	return &gauge{
		Zone:     scaled(gate.Reading{Low: centre - c.Allowed, High: centre + c.Allowed}, low, high),
		Interval: scaled(*c.After, low, high), Before: new(scaled(c.Before, low, high)),
	}
}
