package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
)

// absent stands for a metric that a result does not have.
const absent = "–"

// number shows x to about three significant digits. Only zero is shown as zero.
func number(x float64) string {
	switch a := math.Abs(x); {
	case a == 0:
		return "0.000"
	case a < 1e-3 || a >= 1e6:
		return strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e").Replace(fmt.Sprintf("%.1e", x))
	case a < 1:
		return fmt.Sprintf("%.3f", x)
	case a < 10:
		return fmt.Sprintf("%.2f", x)
	case a < 1000:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.0f", x)
}

// percent shows a fraction times 100. One bad row in a million is not shown as none.
func percent(x float64) string {
	switch a := math.Abs(100 * x); {
	case a > 1e-7 && a < 0.05:
		return fmt.Sprintf("%.1g", 100*x)
	case a >= 1000:
		return number(100 * x)
	}
	return fmt.Sprintf("%.1f", 100*x)
}

// bare shows a metric on the scale of its unit, without the unit's sign.
func bare(u checks.Unit, x float64) string {
	if u == checks.Share {
		return percent(x)
	}
	return number(x)
}

// level shows a metric, such as an accuracy.
func level(u checks.Unit, x float64) string {
	if u == checks.Share {
		return percent(x) + "%"
	}
	return number(x)
}

// gap shows a difference between metrics, such as an error.
func gap(u checks.Unit, x float64) string {
	if u == checks.Share {
		return percent(x) + " pt"
	}
	return number(x)
}

func optional(u checks.Unit, x *float64) string {
	if x == nil {
		return absent
	}
	return level(u, *x)
}

func signed(text string) string {
	if strings.HasPrefix(text, "-") {
		return text
	}
	return "+" + text
}

// interval shows an interval, or nothing for an exact metric.
func interval(u checks.Unit, low, high *float64) string {
	if low == nil || high == nil || *low == *high {
		return ""
	}
	return "[" + bare(u, *low) + ", " + bare(u, *high) + "]"
}

func errorText(res checks.Result) string {
	if res.Error == nil {
		return absent
	}
	return display.Join(" ", gap(res.Unit, *res.Error), interval(res.Unit, res.Low, res.High))
}

func short(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return display.Count(n) + " " + many
}

// texts returns the parts that are not empty, safe to show.
func texts(parts []string) []string {
	var safe []string
	for _, s := range parts {
		if s != "" {
			safe = append(safe, display.Text(s))
		}
	}
	return safe
}
