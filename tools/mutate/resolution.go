package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A plant is an error that a default "verify theory" must reject, in both directions.
type plant struct {
	what string
	// code occurs once in the file, and has the expression that is scaled between « and ».
	file, code string
	factors    [2]float64
}

func percent(p float64) [2]float64 { return [2]float64{1 - p/100, 1 + p/100} }

// squared returns the factors of a variance whose deviation has the given ones.
func squared(f [2]float64) [2]float64 { return [2]float64{f[0] * f[0], f[1] * f[1]} }

// plants is the table of resolution in docs/theorems.md.
func plants() []plant {
	return []plant{
		{"τ", "theory/distance.go", "«2 * trace / n»", percent(5)},
		{"the mean squared distance within a class", "theory/distance.go", "«2 * m.Trace[a]»", percent(5)},
		{"the mean squared distance between classes", "theory/distance.go", "«m.Trace[a] + m.Trace[b] + m.MeanGap»", percent(5)},
		{"the mean distance", "theory/distance.go", "Mu: «math.Sqrt(d.Mean)»", percent(5)},
		{"the alignment", "theory/spike.go", "«(s.Theta*s.Theta-s.ratio())»", percent(5)},
		{"the transition's place", "theory/transition.go", "Transition{«mean»", percent(5)},

		{"the gap of the scores", "theory/lssvm.go", "«2*side*gain*d»", percent(10)},
		{"the deviation of the scores", "theory/lssvm.go", "«math.Sqrt(8*(v1+v2+v3))»", percent(10)},
		{"the deviation of a distance", "theory/distance.go", "«math.Sqrt(d.Variance / (4 * d.Mean))»", percent(10)},
		{"the deviation of the alignment", "theory/spike.go", "«math.Sqrt(byLength+byDirection)»", percent(10)},
		{"the deviation of a rounding error", "theory/rounding.go", "«step * step / 12»", squared(percent(10))},
		{"the deviation of an estimate from rotated bits", "theory/signs.go", "«(1 - rho*rho)»", squared(percent(10))},
		{"the gain of W", "theory/distance.go", "«-2 * k.F1»", percent(10)},

		{"the means in D", "theory/lssvm.go", "«-2*f1*m.MeanGap»", percent(20)},
		{"the traces in D", "theory/lssvm.go", "«f2*t*t»", percent(20)},
		{"the shapes in D", "theory/lssvm.go", "«2*f2*(m.Square[0]+m.Square[1]-2*m.Cross)»", percent(20)},
		{"the shift of W", "theory/distance.go", "«k.F0 - k.F + tau*k.F1»", percent(20)},

		{"V1", "theory/lssvm.go", "(«v1»+", percent(40)},
		{"V2", "theory/lssvm.go", "+«v2»+", percent(40)},
		{"V3", "theory/lssvm.go", "+«v3»)", percent(40)},

		{"the transition's width", "theory/transition.go", "«math.Sqrt(max(0, variance))»", [2]float64{1 / 1.5, 1.5}},

		{"the Lipschitz tail bound", "theory/distance.go", "«l * math.Sqrt(2*math.Log(2/chance))»", percent(5)},
		{"the bound of Laurent and Massart", "theory/distance.go", "«math.Sqrt(2*d.Variance*x) + 2*norm*x»", percent(5)},
		{"f′", "theory/lssvm.go", "F1: «rate * f»", percent(5)},
		{"f″", "theory/lssvm.go", "F2: «rate * rate * f»", percent(5)},
		{"the threshold", "theory/lssvm.go", "«c[1] - c[0]»", percent(5)},
		{"the ratio at which the scores swap", "theory/reversal.go", "«(4 * m.MeanGap)»", percent(5)},
		{"the limit 1/√2", "theory/isometry.go", "«1 / math.Sqrt2»", percent(5)},
		{"δ from ε", "theory/isometry.go", "«epsilon * (2 + epsilon)»", percent(5)},
		{"the coherence bound", "theory/isometry.go", "«float64(k-1) * coherence»", percent(5)},
		{"the Gaussian bound on ε", "theory/isometry.go", "/ «math.Sqrt(float64(d))»", percent(5)},
		{"the bound on inner products", "theory/isometry.go", "«2 * r * r * delta»", percent(5)},
		{"the bound on |αi|", "theory/isometry.go", "«lambda * c / float64(m)»", percent(5)},
		{"the bound on a compressed score", "theory/isometry.go", "«3 * lambda * c * r * r * delta»", percent(5)},
		{"the share of signs that differ", "theory/signs.go", "«angle / math.Pi»", percent(5)},
		{"the share that a projection keeps", "theory/projection.go", "«float64(m) / 2»", percent(5)},
		{"the bracket of a score", "internal/kernelml/lssvm/quadrature.go", "«math.Abs(a-b)/2»", percent(5)},
		{"the machine's ridge", "internal/kernelml/lssvm/lssvm.go", "«float64(n)/gamma»", percent(5)},
		{"the machine's intercept", "internal/kernelml/lssvm/lssvm.go", "«linalg.Dot(s.ones, y)»", percent(5)},
		{"the intercept in leave-one-out", "internal/kernelml/lssvm/leaveoneout.go", "«s.ones[i]*s.ones[i]/total»", percent(5)},
	}
}

// planted returns the packages under root that hold the plants. Plant i is site i.
func planted(root string, list []plant) ([]*instrumented, error) {
	var packages []*instrumented
	byDir := map[string]*instrumented{}
	constant := regexp.MustCompile(`(?m)^const (\w+ = mutantValue)`)
	for site, p := range list {
		dir, name := filepath.Dir(filepath.Join(root, p.file)), filepath.Base(p.file)
		pkg := byDir[dir]
		if pkg == nil {
			pkg = &instrumented{dir: dir, sources: map[string][]byte{switchboardFile: fmt.Appendf(nil, switchboard, filepath.Base(dir), len(list))}}
			byDir[dir], packages = pkg, append(packages, pkg)
		}
		source := pkg.sources[name]
		if source == nil {
			var err error
			if source, err = os.ReadFile(filepath.Join(dir, name)); err != nil {
				return nil, err
			}
		}
		plain := []byte(strings.NewReplacer("«", "", "»", "").Replace(p.code))
		if n := bytes.Count(source, plain); n != 1 {
			return nil, fmt.Errorf("%s has %q %d times, and must have it once", p.file, plain, n)
		}
		wrapped := strings.NewReplacer("«", fmt.Sprintf("mutantValue[float64](%d, ", site), "»", ")").Replace(p.code)
		pkg.sources[name] = constant.ReplaceAll(bytes.Replace(source, plain, []byte(wrapped), 1), []byte("var $1"))
		for _, factor := range p.factors {
			pkg.mutants = append(pkg.mutants, mutant{site: site, change: change(fmt.Sprintf("×%.3g", factor)), where: p.file, text: p.what})
		}
	}
	return packages, nil
}
