package probe

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/testenv"
)

func TestReadLog(t *testing.T) {
	const log = "ready |open /start|run Main|run A|trap 2|trap 1|run A/x|stat /a b|run A|run Main|trap 1|"
	activities, ready := ReadLog(strings.ReplaceAll(log, "|", "\x00"), Traps{Functions: map[uint64]string{1: "f", 2: "g"}})
	const want = "[{  [{/start true}] false} {  [] false} {A g [] false} {A/x  [{/a b false}] false} {A  [] false} { f [] false}]"
	if got := fmt.Sprint(activities); got != want || !ready {
		t.Errorf("got %s, %t", got, ready)
	}
	if _, ready := ReadLog("run Main\x00", Traps{}); ready {
		t.Error("a run whose traps were not set counts as watched")
	}
}

func TestAnUnknownGoIsRefused(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the probe needs Linux")
	}
	var anchors []string
	for _, edit := range edits {
		anchors = append(anchors, edit[0])
	}
	for _, test := range []struct {
		benchmark []string
		signals   string
		want      error
	}{{anchors, breakpointHook, nil}, {anchors[1:], breakpointHook, ErrUnknownGo}, {anchors, "", ErrUnknownGo}} {
		goroot := t.TempDir()
		testenv.Write(t, goroot, "src/testing/benchmark.go", strings.Join(test.benchmark, "\n"))
		testenv.Write(t, goroot, "src/runtime/signal_unix.go", test.signals)
		if _, err := Files(goroot); !errors.Is(err, test.want) {
			t.Errorf("got %v, want %v", err, test.want)
		}
	}
}
