package policy

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// Amount returns the size of a number, whatever its sign. It fails for one too long or too large to add up.
func Amount(text string) (*big.Rat, bool) {
	const longest = 100
	key, ok := kind.Key(kind.Number, text)
	if !ok || len(key) > longest || strings.Contains(key, "e") {
		return nil, false
	}
	return new(big.Rat).SetString(strings.TrimPrefix(key, "-"))
}

func askAfter(n yamlfile.Node) *int {
	if !n.Exists() {
		return nil
	}
	calls, err := strconv.Atoi(n.Text())
	if err != nil || calls < 0 {
		n.Errorf("askAfter is a number of calls, not %.40q: write 0 to always ask", n.Text())
	}
	return &calls
}

func askOverTotal(n yamlfile.Node, k kind.Kind) *big.Rat {
	if !n.Exists() {
		return nil
	}
	total, ok := Amount(n.Text())
	if !ok || strings.HasPrefix(n.Text(), "-") {
		n.Errorf("askOverTotal is a plain decimal number, 0 or more, not %.40q", n.Text())
	}
	if k != kind.Number {
		n.Errorf("askOverTotal adds up numbers: give the argument \"kind: number\"")
	}
	return total
}
