package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/testenv"
)

// shortRuns makes the commands that time the solvers do so briefly. A later flag wins.
const shortRuns = `
set -euo pipefail
boardbench() {
	case "$*" in
	run*--precision* | run*--gogc*) command boardbench "$@" --count 1 --benchtime 1x --budget 1s ;;
	run*) command boardbench "$@" --no-counts --count 1 --benchtime 1x ;;
	latency*) command boardbench "$@" --count 1 ;;
	profile*) command boardbench "$@" --duration 60ms ;;
	history*) command boardbench "$@" --quick --threshold 30 ;;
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

const smallModule = "scripts/testdata/calibration"

// Each page runs from top to bottom in a copy of the project. The pages on the
// gate run in a small module, as this one's benchmarks would take minutes.
func TestCommands(t *testing.T) {
	testenv.Slow(t, "go", "git", "bash", "python3")
	for _, page := range pages(t) {
		blocks := fenced.FindAllStringSubmatch(testenv.Read(t, page), -1)
		if !strings.Contains(testenv.Read(t, page), "```sh") {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			source := "."
			if slices.Contains([]string{"pull-requests.md", "verdicts.md", "regressions.md"}, filepath.Base(page)) {
				source = smallModule
			}
			w := newClone(t, source)
			for _, block := range blocks {
				switch language, title, body := block[1], block[2], block[3]; {
				case language == "sh":
					w.shell(shortRuns + body)
				case language == "diff":
					w.patch(title, body)
				case title != "" && language != "jsonc":
					testenv.Write(t, w.dir, title, body)
				}
			}
		})
	}
}

func TestLinksAndScriptsExist(t *testing.T) {
	mentioned := regexp.MustCompile("\\]\\(([^)#:]+)(?:#([^)]*))?\\)|`(scripts/[\\w-]+|\\.ci/run)")
	for _, page := range pages(t) {
		for _, match := range mentioned.FindAllStringSubmatch(testenv.Read(t, page), -1) {
			path, anchor := filepath.Join(filepath.Dir(page), match[1]), match[2]
			if match[3] != "" {
				path = filepath.Join(testenv.Root(t), match[3])
			}
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(anchor, "-", "[ -]") + `\??$`)
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !heading.MatchString(testenv.Read(t, path)) {
				t.Errorf("%s: %s has no heading for #%s", page, path, anchor)
			}
		}
	}
}
