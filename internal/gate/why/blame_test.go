package why

import (
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/side"
)

func TestBlame(t *testing.T) {
	old := programOf(t, `-- m.go --
package m
func same() { f(1) }
func edited() { f(1) }
func recompiled() {}
`)
	current := programOf(t, `-- m.go --
package m
func same() { f( /* one */ 1) }
func edited() { f(2) }
func recompiled() {}
func added() {}
`)
	a := &analysis{programs: [2]*program{old, current}, edited: map[string]bool{"recompiled": true}}
	lines := map[string]int{"same": 2, "edited": 3, "recompiled": 4, "added": 5}
	// Stacks are innermost first, and f@g means f inlined into g.
	for stack, want := range map[string]int{
		"std std":                           -1,
		"std same":                          1,
		"std same edited":                   2,
		"added edited":                      1,
		"same recompiled edited":            1,
		"same@recompiled edited@recompiled": 1,
	} {
		var frames []frame
		for call := range strings.FieldsSeq(stack) {
			name, outer, inlined := strings.Cut(call, "@")
			if !inlined {
				outer = name
			}
			f := current.functionAt("example.com/m/m.go", lines[name])
			frames = append(frames, frame{function: f, outer: outer})
		}
		if got := a.blame(side.New, frames); got != want {
			t.Errorf("%s: got frame %d, want %d", stack, got, want)
		}
	}
}

func TestShortName(t *testing.T) {
	if got := shortName("example.com/m.(*List[example.com/t.T]).Push"); got != "m.(*List).Push" {
		t.Errorf("got %s", got)
	}
}

func TestArgMax(t *testing.T) {
	if got := argMax(map[int]float64{1: -3, 2: -1, 3: -1}); got != 2 {
		t.Errorf("got %d", got)
	}
	if got := argMax(map[string]float64{}); got != "" {
		t.Errorf("got %q for an empty map", got)
	}
}
