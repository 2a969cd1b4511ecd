package probe

import (
	"errors"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/testenv"
)

func TestReadLog(t *testing.T) {
	const log = "ready |open /start|run Main|run A|trap 2|trap 1|run A/x|stat /a b|run A|run Main|trap 1|"
	traps := Traps{Functions: map[uint64]string{1: "f", 2: "g"}}
	want := []Activity{
		{Files: []Access{{Path: "/start", Opened: true}}},
		{},
		{Benchmark: "A", Trap: "g"},
		{Benchmark: "A/x", Files: []Access{{Path: "/a b"}}},
		{Benchmark: "A"},
		{Trap: "f"},
	}
	got, ready := ReadLog(strings.ReplaceAll(log, "|", "\x00"), traps)
	if !reflect.DeepEqual(got, want) || !ready {
		t.Errorf("got %+v, %t; want %+v, true", got, ready, want)
	}
	if _, ready := ReadLog("run Main\x00", Traps{}); ready {
		t.Error("a run whose traps were not set counts as watched")
	}
}

func TestFilesRejectsUnknownGo(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the probe needs Linux")
	}
	var patched []string
	for _, edit := range edits {
		patched = append(patched, edit.from)
	}
	for _, test := range []struct {
		benchmark []string
		signals   string
		want      error
	}{
		{patched, breakpointHook, nil},
		{patched[1:], breakpointHook, ErrUnknownGo},
		{patched, "", ErrUnknownGo},
	} {
		goroot := t.TempDir()
		testenv.Write(t, goroot, "src/testing/benchmark.go", strings.Join(test.benchmark, "\n"))
		testenv.Write(t, goroot, "src/runtime/signal_unix.go", test.signals)
		if _, err := Files(goroot); !errors.Is(err, test.want) {
			t.Errorf("got %v, want %v", err, test.want)
		}
	}
}
