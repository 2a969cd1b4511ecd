package compare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// bench runs the benchmarks of pkg that match pattern, once each, in the
// package's folder. The results' names have no GOMAXPROCS suffix.
func (s *side) bench(ctx context.Context, pkg *testPackage, pattern, benchtime string) ([]*benchfmt.Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	out := &transcript{running: pkg.ImportPath, timeout: s.Timeout}
	out.watchdog = time.AfterFunc(s.Timeout, func() { cancel(fmt.Errorf("it hung: no result within the --timeout of %v", s.Timeout)) })
	defer out.watchdog.Stop()

	// With -v each benchmark is announced before it runs, so a hang has a name.
	threads := strconv.Itoa(runtime.GOMAXPROCS(0))
	cmd := s.scratch.Command(ctx, pkg.Dir, pkg.binary, "-test.run=^$", "-test.v", "-test.benchmem", "-test.paniconexit0",
		"-test.cpu="+threads, "-test.bench="+pattern, "-test.benchtime="+benchtime)
	cmd.Stdout, cmd.Stderr = out, out
	if err := proc.Run(cmd); err != nil {
		if cause := context.Cause(ctx); cause != nil {
			return nil, fmt.Errorf("%s was stopped in %s: %w", out.running, s.name, cause)
		}
		return nil, fmt.Errorf("%s failed in %s (%w):\n%s", out.running, s.name, err, s.excerpt(out.sinceAnnounced.String()))
	}

	results, err := benchfile.Read(&out.kept, "its output")
	if err != nil && !errors.Is(err, benchfile.ErrNoResults) {
		return nil, fmt.Errorf("%s failed in %s: %w", pkg.ImportPath, s.name, err)
	}
	for _, r := range results {
		if threads != "1" {
			r.Name = bytes.TrimSuffix(r.Name, []byte("-"+threads))
		}
		if i, ok := r.ConfigIndex("pkg"); ok {
			r.Config[i] = benchfile.Setting("pkg", pkg.ImportPath) // whatever a benchmark printed
		}
	}
	return results, nil
}

// exactly returns the -bench pattern for one benchmark. go test matches each
// part of a name apart, and unanchored.
func exactly(name string) string {
	parts := strings.Split("Benchmark"+name, "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	return strings.Join(parts, "/")
}

// A transcript follows a test binary's output in bounded memory, however much
// its benchmarks print.
type transcript struct {
	kept           bytes.Buffer // the lines that may be results, configuration or failures
	sinceAnnounced bytes.Buffer // the start of what the running benchmark has printed
	line           []byte
	running        string
	watchdog       *time.Timer
	timeout        time.Duration
}

const (
	maxLine       = 16 << 10
	maxTranscript = 16 << 20
)

var announcement = regexp.MustCompile(`^Benchmark\S*\n$`)

func (t *transcript) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		t.line = append(t.line, piece...)
		t.line = t.line[max(len(t.line)-maxLine, 0):] // a result ends its line
		if bytes.HasSuffix(piece, []byte("\n")) {
			t.take(t.line)
			t.line = t.line[:0]
		}
	}
	return len(p), nil
}

func (t *transcript) take(line []byte) {
	if announcement.Match(line) && string(bytes.TrimSpace(line)) != t.running {
		t.running = string(bytes.TrimSpace(line))
		t.sinceAnnounced.Reset()
		t.watchdog.Reset(t.timeout)
		return
	}
	if t.sinceAnnounced.Len() < maxLine {
		t.sinceAnnounced.Write(line)
	}
	// The exit status tells of failure, so a benchmark is free to print "FAIL".
	if benchfile.IsResult(line) || t.kept.Len() < maxTranscript && isSetting(line) {
		t.kept.Write(line)
	}
}

func isSetting(line []byte) bool {
	key, _, _ := strings.Cut(string(line), ": ")
	return key == "goos" || key == "goarch" || key == "pkg" || key == "cpu" || strings.HasPrefix(key, benchfile.WorkloadKey(""))
}
