package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/embedverify/internal/sensing/text"
	"example.com/embedverify/internal/stats/seed"
)

const minWords = 12

// stopWords are English function words.
const stopWords = `a about above across after again against all along also although always among an and
	another any are around as at be because been before behind being below between both but by can cannot
	could did do does down during each either else etc even ever every for from had has have he her here
	hers herself him himself his how however i if in into is it its itself may me might more most much must
	my neither no nor not now of off often on once one only onto or other others our out over own s same
	she should since so some someone something sometimes such t than that the their them themselves then
	there these they this those though through thus to too toward towards under until up upon us very via
	was we were what when where whether which while who whom whose why will with within without would yet
	you your`

// A bag is a gloss, as its sorted words.
type bag struct {
	label string
	words []string
}

// chooseGlosses draws perClass different bags from each of noun.artifact and
// noun.person, and interleaves them. A line of data.noun starts with an offset
// and the number of its lexicographer file, and ends with "| gloss".
func chooseGlosses(nouns string, perClass int) ([]bag, error) {
	stop := strings.Fields(stopWords)
	classes := []struct{ file, label string }{{"06", "artifact"}, {"18", "person"}}
	chosen, seen := make([]bag, len(classes)*perClass), map[string]bool{}
	for c, class := range classes {
		var all []bag
		for line := range strings.Lines(nouns) {
			head, gloss, _ := strings.Cut(line, "|")
			if fields := strings.Fields(head); len(fields) < 2 || fields[1] != class.file || len(strings.Fields(gloss)) < minWords {
				continue
			}
			words := slices.DeleteFunc(text.Tokens(gloss), func(word string) bool {
				return slices.Contains(stop, word) || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
			})
			slices.Sort(words)
			if key := strings.Join(words, " "); !seen[key] {
				seen[key] = true
				all = append(all, bag{class.label, words})
			}
		}
		if len(all) < perClass {
			return nil, fmt.Errorf("only %d glosses of noun.%s have %d words", len(all), class.label, minWords)
		}
		for k, i := range seed.Rand(1, class.label).Perm(len(all))[:perClass] {
			chosen[k*len(classes)+c] = all[i]
		}
	}
	return chosen, nil
}
