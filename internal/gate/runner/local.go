package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// Local is the Runner for this machine.
type Local struct {
	Bench    benchfile.Pattern
	Flags    []string      // for the test binary
	Timeout  time.Duration // of one benchmark
	UsersDir string        // the counterpart of the copies' roots
	Copies   [2]*tree.Copy

	mu      sync.Mutex // guards what follows, and changes to the copies
	running int
	untidy  bool // a process has failed or been stopped since the copies were cleaned
	copied  int  // how often ignored files were added to the copies
	// nested are the rows whose names start or continue another row's, as "Get//users/42" does "Get//users".
	nested map[*build.Package][]string
}

// Link implements Runner.
func (l *Local) Link(ctx context.Context, p *build.Package, seed int32, path string) error {
	_ = os.Remove(path) // the link order before; a file of its own gets pages of its own
	return p.Shuffle(ctx, seed, path)
}

// Run implements Runner.
func (l *Local) Run(ctx context.Context, job Job) (Report, error) {
	if job.Probe.Mode == probe.Watch {
		return l.watch(ctx, job)
	}
	return l.run(ctx, job, attachments{log: job.Profile})
}

// RunPaired implements Runner. The jobs alternate so quickly that whatever slows one slows the other.
func (l *Local) RunPaired(ctx context.Context, jobs [2]Job) (reports [2]Report, err error) {
	ends, err := meetingPoint()
	if err != nil {
		return reports, err
	}
	defer ends[0].Close()
	defer ends[1].Close()
	with := [2]attachments{{peer: ends[0]}, {peer: ends[1]}}
	if jobs[0].Probe.Mode == probe.Sliced {
		stop, err := alternate(&with)
		if err != nil {
			return reports, err
		}
		defer stop()
	} else {
		defer interrupt(jobs[0].CPU)()
	}
	var group errgroup.Group // a side is left to tidy up, even if the other fails
	for _, i := range rand.Perm(2) {
		group.Go(func() (err error) {
			defer ends[i].Close()
			reports[i], err = l.run(ctx, jobs[i], with[i])
			return err
		})
	}
	err = group.Wait()
	return reports, err
}

// attachments are what one process gets beside its job. Any may be nil.
type attachments struct {
	log, peer *os.File      // for its probe
	pid       *atomic.Int64 // to hold its number while it lives
}

func (a attachments) run(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	if a.pid != nil {
		a.pid.Store(int64(cmd.Process.Pid))
		defer a.pid.Store(0)
	}
	return proc.Wait(cmd)
}

var errHung = errors.New("hung")

func (l *Local) run(ctx context.Context, job Job, with attachments) (_ Report, err error) {
	l.begin()
	defer func() { l.end(err) }()
	temporary, err := job.Package.Side.MakeTempDirs(job.CPU)
	if err != nil {
		return Report{}, err
	}
	timeout := min(cmp.Or(job.Timeout, l.Timeout), l.Timeout)
	if with.peer != nil && job.Probe.Mode != probe.Watch {
		timeout *= 2 // it runs for half of the time
	}
	limited, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(timeout, func() { cancel(errHung) })
	defer watchdog.Stop()
	out := newTranscript(job.Names, func() { watchdog.Reset(timeout) })

	p := job.Package
	cmd := p.Place().With(temporary...).Command(limited, cmp.Or(job.Binary, p.Binary), l.arguments(job)...)
	cmd.Stdout, cmd.Stderr = out, out
	if omitted := l.omitted(job); len(omitted) > 0 && p.Toolchain.HasProbe() {
		cmd.Env = append(cmd.Env, probe.Omitting(omitted))
	}
	if job.Probe.Mode != "" && p.Toolchain.HasProbe() {
		cmd.Env = append(cmd.Env, job.Probe.Variable(job.CPU))
		cmd.ExtraFiles = []*os.File{probe.LogFile: with.log, probe.PeerFile: with.peer}
	}
	began := time.Now()
	err = with.run(cmd)
	out.finish()
	out.report.Elapsed = time.Since(began)

	failure := &Failure{Benchmark: cmp.Or(out.pending, p.ImportPath), Side: p.Side.Name, Length: job.Length}
	if len(job.Names) == 1 {
		failure.Benchmark = job.Names[0]
	}
	if job.Probe.Mode == probe.Watch {
		out.report.readLog(with.log, job.Probe.Traps)
		failure.Benchmark = cmp.Or(out.report.Activities[len(out.report.Activities)-1].Benchmark, failure.Benchmark)
	}
	for _, f := range out.report.Failures {
		f.Side, f.Length, f.Message = failure.Side, failure.Length, p.Side.Excerpt(f.Message)
	}
	l.restoreNames(&out.report, job)
	l.noteNested(p, out.report.Results)
	switch {
	case ctx.Err() != nil:
		return out.report, context.Cause(ctx)
	case limited.Err() != nil:
		failure.Hung, failure.Message = true, fmt.Sprintf("it hung: no result within the --timeout of %v", timeout)
	case out.failed != "": // whatever TestMain made of the exit code
		failure.Benchmark, failure.Message = out.failed, p.Side.Excerpt(out.cause.String())
	case err != nil:
		failure.Message = p.Side.Excerpt(out.lastWords() + err.Error())
	default:
		return out.report, nil
	}
	failure.Benchmark = replacePath(failure.Benchmark, p.Side.Root, l.UsersDir)
	return out.report, failure
}

func (l *Local) arguments(job Job) []string {
	args := []string{"-test.run=^$", "-test.benchmem", "-test.paniconexit0", "-test.bench=" + l.pattern(job),
		"-test.benchtime=" + job.Length.String(), "-test.count=" + strconv.Itoa(max(job.Count, 1))}
	for _, flag := range l.Flags {
		args = append(args, job.Package.Side.Redirect(flag))
	}
	if job.Procs > 0 {
		args = append(args, "-test.cpu="+strconv.Itoa(job.Procs))
	}
	return append(args, job.Flags...)
}

// begin clears up after failures, once nothing runs. A lock file or a folder that one has left could fail the next run.
func (l *Local) begin() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.untidy && l.running == 0 {
		l.untidy = false
		for _, c := range l.Copies {
			_ = c.RemoveAdded() // what stays may do no harm, and if it does, a benchmark says so
		}
	}
	l.running++
}

func (l *Local) end(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running--
	l.untidy = l.untidy || err != nil
}
