package prove

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

const (
	// maxTraits is the most traits by which cases are spread and pools are split.
	maxTraits = 10
	// maxDepth keeps a case that points to itself from being read for ever.
	maxDepth = 6
	// maxElements is how many elements of a list are read.
	maxElements = 4
)

// A trait is one number in a case, such as a field or the length of a list.
// A text is the trait `name = "text"`, with the value 1.
type trait struct {
	name  string
	value float64
}

// A profile is what can be read off a case of any type.
type profile struct {
	traits []trait
	// entries counts the elements of its lists, which is what a case costs to make.
	entries int
}

func profileOf(c any) (p profile) {
	p.read("", reflect.ValueOf(c), maxDepth)
	return p
}

func (p *profile) read(name string, v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case depth == 0 || !v.IsValid():
	case v.CanInt():
		p.add(name, float64(v.Int()))
	case v.CanUint():
		p.add(name, float64(v.Uint()))
	case v.CanFloat():
		p.add(name, v.Float())
	case kind == reflect.Bool && v.Bool():
		p.add(name+" = true", 1)
	case kind == reflect.String:
		p.add(fmt.Sprintf("%s = %q", name, v.String()), 1)
	case kind == reflect.Pointer || kind == reflect.Interface:
		p.read(name, v.Elem(), depth-1)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			p.read(name+"."+v.Type().Field(i).Name, v.Field(i), depth-1)
		}
	case kind == reflect.Slice || kind == reflect.Array:
		p.entries += v.Len()
		p.add(name+".length", float64(v.Len()))
		if v.Len() <= maxElements { // a longer list is data, not parameters
			for i := range v.Len() {
				p.read(fmt.Sprintf("%s[%d]", name, i), v.Index(i), depth-1)
			}
		}
	}
}

func (p *profile) add(name string, value float64) {
	if !strings.HasPrefix(name, ".") {
		name = "case" + name
	}
	if math.Abs(value) <= math.MaxFloat64/2 { // so that a range is finite
		p.traits = append(p.traits, trait{strings.TrimPrefix(name, "."), value})
	}
}

// A column holds one trait of some cases. It is 0 in a case that lacks the trait.
type column struct {
	name   string
	values []float64
}

// columnsOf returns the first traits that differ between the cases.
func columnsOf(cases []profile) (columns []column) {
	places := map[string]int{}
	for i, c := range cases {
		for _, t := range c.traits {
			at, ok := places[t.name]
			if !ok && len(columns) == 8*maxTraits { // random texts would each add one
				continue
			}
			if !ok {
				at, places[t.name] = len(columns), len(columns)
				columns = append(columns, column{t.name, make([]float64, len(cases))})
			}
			columns[at].values[i] = t.value
		}
	}
	columns = slices.DeleteFunc(columns, func(c column) bool { return slices.Min(c.values) == slices.Max(c.values) })
	return columns[:min(len(columns), maxTraits)]
}

// among says what values the trait takes in some of the cases.
func (c column) among(members []int) string {
	low, high := math.Inf(1), math.Inf(-1)
	for _, i := range members {
		low, high = min(low, c.values[i]), max(high, c.values[i])
	}
	switch {
	case strings.Contains(c.name, " = ") && low == 1:
		return c.name
	case strings.Contains(c.name, " = ") && high == 0:
		return strings.Replace(c.name, " = ", " ≠ ", 1)
	case strings.Contains(c.name, " = "):
		return ""
	case low == high:
		return fmt.Sprintf("%s = %.4g", c.name, low)
	}
	return fmt.Sprintf("%s from %.4g to %.4g", c.name, low, high)
}
