package chart

import "testing"

func TestNoTwoOfTheFirstTenStylesShareAMarkerOrAColour(t *testing.T) {
	seen := map[string]Style{}
	for s := range Style(10) {
		for _, trait := range []string{s.shape(), s.color()} {
			if earlier, ok := seen[trait]; ok {
				t.Errorf("styles %d and %d share %s", earlier, s, trait)
			}
			seen[trait] = s
		}
	}
}
