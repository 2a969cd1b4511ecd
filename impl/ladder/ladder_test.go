package ladder

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/boardbench/boardbench/impl/impltest"
)

func TestConformance(t *testing.T) {
	for _, step := range slices.Concat(Shark(), Stacks()) {
		t.Run(step.Name, func(t *testing.T) {
			t.Parallel()
			impltest.Run(t, step.Implementation)
		})
	}
}

// Stored results refer to steps by name, so changing a step's base would change the meaning of its gain.
func TestEachStepKeepsItsBase(t *testing.T) {
	for _, test := range []struct {
		steps []Step
		want  string
	}{
		{Shark(), ">deep deep>pool deep>flat flat>undo flat>bytes bytes>arena arena>prune prune>tables " +
			"tables>nibbles nibbles>memo nibbles>lone nibbles>takeover nibbles>vectors"},
		{Stacks(), ">slices slices>pool slices>arena arena>border border>nibbles nibbles>cycles " +
			"cycles>memo cycles>sparse cycles>vectors vectors>fingerprints fingerprints>handover handover>grouping"},
	} {
		var links []string
		for _, step := range test.steps {
			links = append(links, step.After+">"+step.Name)
		}
		if got := strings.Join(links, " "); got != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

func TestIdeasFitATableOf80Columns(t *testing.T) {
	const maxWidth = 46
	for _, step := range slices.Concat(Shark(), Stacks()) {
		if width := utf8.RuneCountInString(step.Idea); width > maxWidth {
			t.Errorf("the idea of %s has %d characters, want at most %d", step.Name, width, maxWidth)
		}
	}
}
