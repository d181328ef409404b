package recovery

import (
	"context"
	"fmt"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/sensing/ngram"
)

// measureOrderCost records how much more accurate the uncompressed bags are if
// their n-grams keep their order. The theory assumes that it is little.
func measureOrderCost(ctx context.Context, p *check.Pass, c *Corpus, unordered Scores) error {
	task, err := newTextTask(p, c.orderedGrams(p.Settings.NGrams), 1)
	if err != nil {
		return err
	}
	ordered, err := task.Uncompressed(ctx, p, "accuracy, ordered n-grams")
	if err != nil {
		return err
	}
	cost := ordered.leadInFolds(unordered)
	p.Measure(check.Measure{
		ID: "recovery/order-cost", Value: cost.Value, Low: &cost.Low, High: &cost.High, Unit: check.Share, Rows: len(ordered.values),
		Note: fmt.Sprintf("accuracy is %.1f%% with order kept within n-grams, and %.1f%% without", 100*ordered.Share().Value, 100*unordered.Share().Value),
	})
	return nil
}

// orderedGrams returns the corpus with a word of its own for each n-gram of up to longest words, in their order.
func (c *Corpus) orderedGrams(longest int) *Corpus {
	type gram struct {
		n     int
		words [ngram.Longest]int
	}
	out, numbers := &Corpus{Dims: 1, labels: c.labels}, map[gram]int{}
	for _, document := range c.documents {
		var grams []int
		for n := 1; n <= longest; n++ {
			for i := 0; i+n <= len(document); i++ {
				g := gram{n: n}
				copy(g.words[:n], document[i:])
				if _, ok := numbers[g]; !ok {
					numbers[g] = len(numbers)
				}
				grams = append(grams, numbers[g])
			}
		}
		out.documents = append(out.documents, grams)
	}
	return out
}
