package all_test

import (
	"testing"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/impl/impltest"
)

func TestConformance(t *testing.T) {
	seen := map[string]bool{}
	for _, im := range all.Implementations() {
		if seen[im.Name] {
			t.Errorf("two implementations are called %s", im.Name)
		}
		seen[im.Name] = true
		t.Run(im.Name, func(t *testing.T) {
			t.Parallel()
			impltest.Run(t, im)
		})
	}
}
