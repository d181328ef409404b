package theorems

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("compress/sign-angle",
	check.Doc{
		Claim: "After a random rotation, two vectors at the angle θ differ in a share θ/π of their signs.",
		Method: "This is Charikar's (2002). The codec random:p+bits codes pairs that lie along the axes, at acute and at obtuse angles, " +
			"and the share of differing bits is compared with θ/π. One control takes the share to be linear in the cosine, " +
			"and another leaves out the rotation, as the codec bits does.",
		Tolerance: "2.4% of the share. The formula is exact in every dimension, so the allowance is only for noise.",
		Failure: "The formula, the rotation or the count of bits is wrong. A PASS says nothing of the codec bits on vectors " +
			"that are not in a random orientation.",
	},
	prove.Claim[angleCase]{Name: "acute", Cases: angleCases([]int{32, 50, 64}, 15, 30, 45), Count: 16, Try: signAngle(true)},
	prove.Claim[angleCase]{Name: "obtuse", Cases: angleCases([]int{32, 50, 64}, 90, 120, 170), Count: 16, Try: signAngle(true)},
	prove.Claim[angleCase]{Name: "no rotation", Control: true, Cases: angleCases([]int{32}, 45), Try: signAngle(false)},
))

func angleCases(dims []int, degrees ...float64) *rapid.Generator[angleCase] {
	return rapid.Custom(func(t *rapid.T) angleCase { return angleCase{drawFrom(t, "p", dims...), drawFrom(t, "θ", degrees...)} })
}

func signAngle(rotated bool) func(context.Context, angleCase, *rand.Rand) ([]prove.Figure, error) {
	return func(ctx context.Context, c angleCase, rng *rand.Rand) ([]prove.Figure, error) {
		name := "bits"
		if rotated {
			name = fmt.Sprintf("random:%d+bits", c.p)
		}
		scores, err := c.scores(ctx, name, 4, rng)
		if err != nil {
			return nil, err
		}
		f := prove.Ratio("the share", -stat.Mean(scores, nil)/float64(c.p), theory.DifferingBits(c.angle()), detects5).Pooled()
		if !rotated || c.degrees >= 90 {
			return []prove.Figure{f}, nil
		}
		return []prove.Figure{f, f.Control("linear in the cosine", (1-math.Cos(c.angle()))/2)}, nil
	}
}
