package compare

import (
	"path/filepath"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

func TestMatchesPackage(t *testing.T) {
	root := t.TempDir()
	p := &build.Package{
		ImportPath: "example.com/m/net/http",
		Dir:        filepath.Join(root, "net", "http"),
		Side:       &build.Side{Copy: &tree.Copy{ExecEnv: proc.ExecEnv{Dir: root}}},
	}
	for pattern, want := range map[string]bool{
		"./net/http":        true,
		"net/http/":         true,
		"./net/...":         true,
		"./net/http/...":    true,
		"example.com/m/...": true,
		".../http":          true,
		"./net":             false,
		"./net/htt":         false,
		"./ne/...":          false,
		"http":              false,
		"example.com/m":     false,
		".":                 false,
	} {
		if got := matchesPackage(pattern, p); got != want {
			t.Errorf("%s: got %t, want %t", pattern, got, want)
		}
	}
}
