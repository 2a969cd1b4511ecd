package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/testenv"
)

// quickly makes the commands that measure do so briefly. A later flag wins.
const quickly = `
set -euo pipefail
boardbench() {
	case "$*" in
	*--merge* | *--files*) command boardbench "$@" ;;
	compare* | bisect*) command boardbench "$@" --threshold 1000 --benchtime 1ms ;;
	run*--precision* | run*--gogc*) command boardbench "$@" --count 1 --benchtime 1x --budget 1s ;;
	run*) command boardbench "$@" --no-counts --count 1 --benchtime 1x ;;
	latency*) command boardbench "$@" --count 1 ;;
	profile*) command boardbench "$@" --duration 60ms ;;
	check*) command boardbench "$1" --count 5 "${@:2}" ;;
	*) command boardbench "$@" ;;
	esac
}
go() {
	case "$*" in
	"run ./cmd/boardbench "*) command go install ./cmd/boardbench && boardbench "${@:3}" ;;
	"test ./...") command go list ./... ;; # which is what is running now
	test*-bench*) command go "$@" -benchtime 1x ;;
	*) command go "$@" ;;
	esac
}
`

// A fenced block is commands ("sh"), a file ("title=PATH"), or lines to add to one ("diff title=PATH").
var fenced = regexp.MustCompile("(?ms)^```(\\w+)(?: title=(\\S+))?\n(.*?)^```$")

// Each page runs from top to bottom in a copy of the project. The pages on the
// gate run in a tiny module, as this one's benchmarks would take minutes.
func TestCommands(t *testing.T) {
	testenv.Slow(t, "go", "git", "bash", "python3")
	for _, page := range pages(t) {
		blocks := fenced.FindAllStringSubmatch(testenv.Read(t, page), -1)
		if !strings.Contains(testenv.Read(t, page), "```sh") {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			w := newWorkplace(t, slices.Contains([]string{"pull-requests.md", "regressions.md"}, filepath.Base(page)))
			for _, block := range blocks {
				switch language, title, body := block[1], block[2], block[3]; {
				case language == "sh":
					w.shell(quickly + body)
				case language == "diff":
					w.patch(title, body)
				case title != "":
					testenv.Write(t, w.dir, title, body)
				}
			}
		})
	}
}

type workplace struct {
	*testing.T
	dir, bin string
}

func newWorkplace(t *testing.T, tiny bool) workplace {
	w := workplace{t, testenv.Root(t), t.TempDir()}
	w.shell("go install ./cmd/boardbench")
	source := w.dir
	if tiny {
		source = filepath.Join(source, "scripts", "testdata", "calibration")
	}
	w.dir = filepath.Join(t.TempDir(), "boardbench")
	if err := os.CopyFS(w.dir, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	// A reader may have followed these pages in this very tree.
	w.shell(`rm -rf .git impl/mine; [ ! -e impl ] || { grep -v mine impl/all/all.go >all; mv all impl/all/all.go; }
		git init -q -b main && git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm base
		git tag v1.0.0 && git -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m next`)
	return w
}

func (w workplace) shell(script string) {
	w.Helper()
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		w.Fatal(err)
	}
	cmd := exec.CommandContext(w.Context(), "bash", "-c", script)
	cmd.Dir = w.dir
	// With -trimpath the copies share what they compile.
	cmd.Env = append(cmd.Environ(), "GOFLAGS=-trimpath -buildvcs=false", "GOBIN="+w.bin, "PATH="+w.bin+string(filepath.ListSeparator)+os.Getenv("PATH"),
		"XDG_CACHE_HOME="+filepath.Join(w.bin, "cache"), "GOCACHE="+strings.TrimSpace(string(cache)))
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%s\n%v\n%s", strings.TrimPrefix(script, quickly), err, out[max(len(out)-3000, 0):])
	}
}

// patch puts each "+" line of diff after the line above it.
func (w workplace) patch(name, diff string) {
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

func TestLinksAndScriptsExist(t *testing.T) {
	mentioned := regexp.MustCompile("\\]\\(([^)#:]+)(?:#[^)]*)?\\)|`(scripts/[\\w-]+|\\.ci/run)")
	for _, page := range pages(t) {
		for _, match := range mentioned.FindAllStringSubmatch(testenv.Read(t, page), -1) {
			path := filepath.Join(filepath.Dir(page), match[1])
			if match[2] != "" {
				path = filepath.Join(testenv.Root(t), match[2])
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
