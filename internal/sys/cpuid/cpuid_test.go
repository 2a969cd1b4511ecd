//go:build linux && amd64 && !purego

package cpuid

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestFeaturesAreFoundWhereLinuxFindsThem(t *testing.T) {
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		t.Fatal(err)
	}
	for flag, got := range map[string]bool{"rdtscp": HasRDTSCP(), "sha_ni": HasSHA()} {
		if want := slices.Contains(strings.Fields(string(info)), flag); got != want {
			t.Errorf("%s: got %v, want %v", flag, got, want)
		}
	}
}
