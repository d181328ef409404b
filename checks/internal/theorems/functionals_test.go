package theorems

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
)

// In two dimensions every unit is often active for both rows of a pair, whose stretch is then the constant itself.
func TestANetworkMayAttainItsConstant(t *testing.T) {
	shallow := rapid.Custom(func(t *rapid.T) networkCase {
		network, err := generators.NewNetwork(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), generators.ReLU, 2, 2)
		if err != nil {
			t.Fatal(err)
		}
		return networkCase{generators.Mixture{Dims: 2, Classes: []generators.Class{{}}}, network}
	})
	theorem := prove.Theorem("toy/attained", check.Doc{}, prove.Claim[networkCase]{Name: "shallow", Cases: shallow, Count: 20, Try: networkTails})
	out, err := check.Run(t.Context(), []check.Check{theorem}, check.Settings{}, check.Input{Theorems: &check.Theorems{}})
	if err != nil {
		t.Fatal(err)
	}
	if got := out.Results[0]; got.Verdict != check.Passed || *got.Error < 0.999 {
		t.Errorf("%s at %g: %s", got.Verdict, *got.Error, got.Note)
	}
}
