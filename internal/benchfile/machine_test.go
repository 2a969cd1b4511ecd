package benchfile

import (
	"fmt"
	"slices"
	"testing"
)

func TestBuildSettingsAreThoseThatChangeCode(t *testing.T) {
	values := map[string]string{
		"GOAMD64": "v3", "-gcflags": "all=-B", "-buildmode": "exe", "-trimpath": "true", "-pgo": "/home/me/cpu.pprof",
	}
	var got []string
	for _, setting := range buildSettings(func(name string) string { return values[name] }) {
		got = append(got, fmt.Sprintf("%s: %s", setting.Key, setting.Value))
	}
	if !slices.Equal(got, []string{"goamd64: v3", "gcflags: all=-B", "pgo: cpu.pprof", "variant: pgo"}) {
		t.Errorf("got %q", got)
	}
}
