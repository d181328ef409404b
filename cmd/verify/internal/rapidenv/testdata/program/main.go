// Program refutes a claim outside a test, as the verify command does, and prints the note.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"pgregory.net/rapid"

	"example.com/embedverify/checks"
	"example.com/embedverify/checks/prove"
	_ "example.com/embedverify/cmd/verify/internal/rapidenv"
)

func main() {
	theorem := prove.Theorem("toy/theorem", checks.Doc{}, prove.Claim[int]{
		Control: true, Cases: rapid.IntRange(10, 1000),
		Try: func(_ context.Context, n int, _ *rand.Rand) ([]prove.Figure, error) {
			return []prove.Figure{prove.Below("n", float64(n), 5)}, nil
		},
	})
	out, err := checks.Run(context.Background(), []checks.Check{theorem}, checks.Settings{}, checks.Input{Theorems: &checks.Theorems{}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out.Results[0].Note)
}
