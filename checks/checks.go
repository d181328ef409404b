package checks

import (
	"context"

	"example.com/embedverify/checks/internal/check"
	_ "example.com/embedverify/checks/internal/compress" // registers its checks
	_ "example.com/embedverify/checks/internal/drift"    // registers its checks
	_ "example.com/embedverify/checks/internal/gaussian" // registers its checks
	_ "example.com/embedverify/checks/internal/health"   // registers its checks
	_ "example.com/embedverify/checks/internal/recovery" // registers its checks
	_ "example.com/embedverify/checks/internal/search"   // registers its checks
	_ "example.com/embedverify/checks/internal/sensing"  // registers its checks
	_ "example.com/embedverify/checks/internal/theorems" // registers its checks
)

// All returns the built-in checks, by family and then by name.
func All() []Check { return check.All() }

// Select returns the checks that match a pattern of only and none of skip: see [check.Select].
func Select(list []Check, only, skip []string) ([]Check, error) {
	return check.Select(list, only, skip)
}

// Run applies each check to each input that holds what it needs: see [check.Run].
func Run(ctx context.Context, list []Check, s Settings, inputs ...Input) (*Outcome, error) {
	return check.Run(ctx, list, s, inputs...)
}
