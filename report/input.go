package report

import (
	"fmt"
	"strings"

	"example.com/embedverify/gate"
	"example.com/embedverify/internal/display"
)

// facts returns the input's name, shape and classes, safe to show.
func facts(in gate.Input) []string {
	name, shape := in.Name, display.Join(" ", fmt.Sprintf("%s × %d", display.Count(in.Rows), in.Dims), in.DType)
	switch {
	case in.Kind == "reference", strings.HasSuffix(in.Kind, "queries"):
		return texts([]string{in.Kind + " " + name, shape})
	case in.Kind == "documents":
		shape = plural(in.Rows, "document", "documents")
	case in.Kind == "words" && in.Rows == 0:
		shape = ""
	case in.Kind == "words":
		shape = fmt.Sprintf("%s × %d", plural(in.Rows, "word", "words"), in.Dims)
	}
	if in.Sampled > 0 {
		shape += ", " + display.Count(in.Sampled) + " sampled"
	}
	return texts([]string{name, shape, classesText(in.Classes, in.Largest)})
}

func classesText(total int, largest []gate.Class) string {
	if total == 0 {
		return ""
	}
	var parts []string
	for _, c := range largest {
		parts = append(parts, display.Shorten(display.Text(c.Name), 40)+": "+display.Count(c.Rows))
	}
	if total > len(largest) {
		parts = append(parts, "…")
	}
	return plural(total, "class", "classes") + " (" + strings.Join(parts, ", ") + ")"
}
