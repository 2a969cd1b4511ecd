package bench

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// compare links this package's binary for every few samples, and starts it for each.
func TestTheBinaryNeedsNeitherTheNetworkNorC(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-test", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := strings.Fields(string(out))
	for name, want := range map[string]bool{"testing": true, "net": false, "runtime/cgo": false} {
		if got := slices.Contains(packages, name); got != want {
			t.Errorf("links %s: %v, want %v", name, got, want)
		}
	}
}
