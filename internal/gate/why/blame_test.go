package why

import (
	"strings"
	"testing"
)

func TestBlame(t *testing.T) {
	old := programOf(t, "-- m.go --\npackage m\nfunc same() { f(1) }\nfunc edited() { f(1) }\nfunc recompiled() {}\n")
	current := programOf(t, "-- m.go --\npackage m\nfunc same() { f( /* one */ 1) }\nfunc edited() { f(2) }\nfunc recompiled() {}\nfunc added() {}\n")
	in := &inquiry{programs: [2]*program{old, current}, edited: map[string]bool{"recompiled": true}}
	lines := map[string]int{"same": 2, "edited": 3, "recompiled": 4, "added": 5}
	// A stack is innermost first, and a@b is a inlined into b.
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
			name, host, inlined := strings.Cut(call, "@")
			if !inlined {
				host = name
			}
			frames = append(frames, frame{function: current.functionAt("example.com/m/m.go", lines[name]), host: host})
		}
		if got := in.blame(1, frames); got != want {
			t.Errorf("%s: got frame %d, want %d", stack, got, want)
		}
	}
}

func TestShortName(t *testing.T) {
	if got := shortName("example.com/m.(*List[example.com/t.T]).Push"); got != "m.(*List).Push" {
		t.Errorf("got %s", got)
	}
}

func TestGreatest(t *testing.T) {
	if got := greatest(map[int]float64{1: -3, 2: -1, 3: -1}); got != 2 {
		t.Errorf("got %d", got)
	}
	if got := greatest(map[string]float64{}); got != "" {
		t.Errorf("got %q of nothing", got)
	}
}
