package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/testenv"
)

// A clone is a temporary git repository in which a page's commands run.
type clone struct {
	*testing.T
	dir string
	bin string // where boardbench is installed
}

// newClone copies a folder of the project, and commits it with the tag v1.0.0 and one empty commit after it.
func newClone(t *testing.T, folder string) clone {
	w := clone{t, testenv.Root(t), t.TempDir()}
	w.shell("go install ./cmd/boardbench")
	source := os.DirFS(filepath.Join(w.dir, folder))
	w.dir = filepath.Join(t.TempDir(), "boardbench")
	if err := os.CopyFS(w.dir, source); err != nil {
		t.Fatal(err)
	}
	// A reader may have followed these pages in this very tree.
	w.shell(`rm -rf .git impl/mine
		[ ! -e impl ] || { grep -v mine impl/all/all.go >all; mv all impl/all/all.go; }`)
	w.shell(`set -e
		git init -q -b main
		git config user.name test
		git config user.email test@example.invalid
		git add .
		git commit -qm base
		git tag v1.0.0
		git commit -q --allow-empty -m next`)
	return w
}

// command returns one that runs script with the installed boardbench on its path.
func (w clone) command(script string) *exec.Cmd {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		w.Fatal(err)
	}
	cmd := exec.CommandContext(w.Context(), "bash", "-c", script)
	cmd.Dir = w.dir
	cmd.Env = append(cmd.Environ(),
		"GOFLAGS=-trimpath -buildvcs=false", // so that the copies share what they compile
		"GOCACHE="+strings.TrimSpace(string(cache)),
		"GOBIN="+w.bin,
		"PATH="+w.bin+string(filepath.ListSeparator)+os.Getenv("PATH"),
		"XDG_CACHE_HOME="+filepath.Join(w.bin, "cache"),
	)
	return cmd
}

func (w clone) shell(script string) {
	w.Helper()
	if out, err := w.command(script).CombinedOutput(); err != nil {
		tail := out[max(len(out)-3000, 0):]
		w.Fatalf("%s\n%v\n%s", strings.TrimPrefix(script, shortRuns), err, tail)
	}
}

// patch puts each "+" line of diff after the line above it.
func (w clone) patch(name, diff string) {
	text, above := testenv.Read(w, filepath.Join(w.dir, name)), ""
	for line := range strings.Lines(diff) {
		if line[0] == '+' {
			if !strings.Contains(text, above) {
				w.Fatalf("%s has no line %q", name, above)
			}
			text = strings.Replace(text, above, above+line[1:], 1)
		}
		above = line[1:]
	}
	testenv.Write(w, w.dir, name, text)
}
