package diagnose

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// plural returns "row 3", or "rows 3, 5 and 8".
func plural(noun string, numbers []int) string {
	texts := make([]string, len(numbers))
	for k, n := range numbers {
		texts[k] = sprintf("%d", n)
	}
	if last := len(texts) - 1; last > 0 {
		return noun + "s " + strings.Join(texts[:last], ", ") + " and " + texts[last]
	}
	return noun + " " + texts[0]
}

func ordinal(n int) string {
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		return sprintf("%d%s", n, []string{"st", "nd", "rd"}[last-1])
	}
	return sprintf("%dth", n)
}

func spelt(n int) string {
	if words := []string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}; n >= 1 && n <= len(words) {
		return words[n-1]
	}
	return sprintf("%d", n)
}

// sprintf writes numbers with their thousands set off.
func sprintf(format string, args ...any) string {
	return message.NewPrinter(language.English).Sprintf(format, args...)
}
