package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/bisect"
)

// bisections hides a 5% step among 32 commits. Each of them alters the row's
// code, so none can be passed over as untouched, and one does not build.
func (l *lab) bisections() {
	const tries, commits = 10, 32
	l.note("# try row step-at broken-at found-at seconds")
	for try := range tries {
		order := rand.New(rand.NewPCG(uint64(try), 1)).Perm(commits - 1)
		row, step, broken := sixRows[try%len(sixRows)], 1+order[0], 1+order[1]
		dir := l.repository(sixRowsModule)
		source, bad := filepath.Join(dir, "calibration_test.go"), filepath.Join(dir, "broken.go")
		numbers := map[string]string{}
		for i := 1; i <= commits; i++ {
			edit(source, "func repeat", map[bool]string{true: "unit()\n", false: fmt.Sprintf("unit() ^ %d\n", i-1)}[i == 1], fmt.Sprintf("unit() ^ %d\n", i))
			if i == step {
				edit(source, "func Benchmark"+row, "repeat(b, 100,", "repeat(b, 105,")
			}
			if must(os.RemoveAll(bad)); i == broken {
				must(os.WriteFile(bad, []byte("package calibration\n\nvar _ = undefined\n"), 0o666))
			}
			numbers[strings.TrimSpace(l.shell(dir, commit+"; git rev-parse HEAD"))] = strconv.Itoa(i)
		}
		result, took := gate[bisect.Result](l, dir, "bisect", fmt.Sprint("HEAD~", commits), "--bench", row, "--budget", "3m")
		found := []string{}
		for _, s := range result.Steps {
			found = append(found, numbers[s.Hash])
		}
		l.note(strconv.Itoa(try), row, strconv.Itoa(step), strconv.Itoa(broken), cmp.Or(strings.Join(found, ","), "-"), fmt.Sprintf("%.0f", took.Seconds()))
	}
}
