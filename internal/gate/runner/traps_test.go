package runner

import (
	"runtime"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/testenv"
)

// contendedModule switches benchmarks through the probe itself, as package testing is too slow to meet a handler often.
const contendedModule = `-- go.mod --
module m
go 1.24
-- m_test.go --
package m

import (
	"fmt"
	"testing"
	_ "unsafe"
)

//go:linkname setBenchmark internal/cfg.SetBenchmark
func setBenchmark(string)

func changed() int { return 1 }

var call = changed

func BenchmarkContended(*testing.B) {
	for range 3 {
		go func() {
			for {
				call()
			}
		}()
	}
	for i := range 20_000 {
		setBenchmark(fmt.Sprint("row", i))
		call()
	}
}
`

func TestTrapThatOtherThreadsHitIsLoggedForEveryRow(t *testing.T) {
	testenv.Need(t, "go", "git", "bash")
	if runtime.GOOS != "linux" {
		t.Skip("it builds the probe, which needs Linux")
	}
	l, packages := compileArchive(t, contendedModule, "GOFLAGS=-ldflags=-checklinkname=0", "GOMAXPROCS=4")
	f := fixture{l, packages, reach.Between(t.Context(), packages[side.Old], packages[side.New], nil)}
	logged := 0
	for _, a := range f.watch(t, "BenchmarkContended").Activities {
		if strings.HasPrefix(a.Benchmark, "row") && a.Trap == "m.changed" {
			logged++
		}
	}
	if logged != 20_000 {
		t.Errorf("the trap is logged for %d of 20000 rows", logged)
	}
}
