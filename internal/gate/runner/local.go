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

// Local is the Runner for this machine. Its exported fields must not change once it is in use.
type Local struct {
	Bench   benchfile.Pattern
	Flags   []string      // for the test binary
	Timeout time.Duration // per benchmark
	UserDir string        // the user's directory, which replaces a copy's root in benchmark names
	Copies  [2]*tree.Copy

	mu           sync.Mutex // guards the fields below, and changes to the files of Copies
	running      int        // the number of live processes
	needsCleanup bool       // a process has failed or been stopped since the copies were last cleaned
	copyCount    int        // how many times ignored files were added to the copies
	// nested lists the rows whose name is a prefix or an extension of another row's,
	// such as "Get//users" and "Get//users/42".
	nested map[*build.Package][]string
}

// Link implements Runner.
func (l *Local) Link(ctx context.Context, p *build.Package, seed int32, path string) error {
	// Remove the previous link order, so that the new binary is a new file with its own pages.
	_ = os.Remove(path)
	return p.LinkShuffled(ctx, seed, path)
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
	sockets, err := socketPair()
	if err != nil {
		return reports, err
	}
	defer sockets[0].Close()
	defer sockets[1].Close()
	attached := [2]attachments{{peer: sockets[0]}, {peer: sockets[1]}}
	if jobs[0].Probe.Mode == probe.Sliced {
		stop, err := startTimeSlicing(&attached)
		if err != nil {
			return reports, err
		}
		defer stop()
	} else {
		stop := startPreempting(jobs[0].CPU)
		defer stop()
	}
	// The group has no context, so that a side can finish and clean up even if the other fails.
	var group errgroup.Group
	for _, i := range rand.Perm(2) {
		group.Go(func() (err error) {
			defer sockets[i].Close()
			reports[i], err = l.run(ctx, jobs[i], attached[i])
			return err
		})
	}
	err = group.Wait()
	return reports, err
}

// attachments are the per-process resources that a Job does not describe. Any may be nil.
type attachments struct {
	log, peer *os.File      // inherited by the probe
	pid       *atomic.Int64 // holds the process ID while the process is alive, and 0 otherwise
}

// run starts cmd, publishes its process ID and waits for it.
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

// run runs job in one process, and stops it if no result arrives within the timeout.
func (l *Local) run(ctx context.Context, job Job, attached attachments) (_ Report, err error) {
	l.begin()
	defer func() { l.end(err) }()
	p := job.Package
	tempEnv, err := p.Side.MakeTempDirs(job.CPU)
	if err != nil {
		return Report{}, err
	}
	timeout := min(cmp.Or(job.Timeout, l.Timeout), l.Timeout)
	if attached.peer != nil && job.Probe.Mode != probe.Watch {
		timeout *= 2 // each process of a pair runs only half of the time
	}
	runCtx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(timeout, func() { cancel(errHung) })
	defer watchdog.Stop()
	out := newTranscript(job.Names, func() { watchdog.Reset(timeout) })

	cmd := l.command(runCtx, job, tempEnv, attached)
	cmd.Stdout, cmd.Stderr = out, out
	began := time.Now()
	err = attached.run(cmd)
	out.endLine()
	out.report.Elapsed = time.Since(began)

	failure := &Failure{
		Benchmark: cmp.Or(out.pending, p.ImportPath),
		Side:      p.Side.Name,
		Length:    job.Length,
	}
	if len(job.Names) == 1 {
		failure.Benchmark = job.Names[0]
	}
	if job.Probe.Mode == probe.Watch {
		out.report.readLog(attached.log, job.Probe.Traps)
		last := out.report.Activities[len(out.report.Activities)-1]
		failure.Benchmark = cmp.Or(last.Benchmark, failure.Benchmark)
	}
	for _, f := range out.report.Failures {
		f.Side = p.Side.Name
		f.Length = job.Length
		f.Message = p.Side.Excerpt(f.Message)
	}
	l.normalizeNames(&out.report, job)
	l.recordNested(p, out.report.Results)
	switch {
	case ctx.Err() != nil:
		return out.report, context.Cause(ctx)
	case runCtx.Err() != nil:
		failure.Hung = true
		failure.Message = fmt.Sprintf("it hung: no result within the --timeout of %v", timeout)
	case out.firstFailed != "": // even if TestMain exits with 0
		failure.Benchmark = out.firstFailed
		failure.Message = p.Side.Excerpt(out.cause.String())
	case err != nil:
		failure.Message = p.Side.Excerpt(out.errorOutput() + err.Error())
	default:
		return out.report, nil
	}
	failure.Benchmark = replacePath(failure.Benchmark, p.Side.Root, l.UserDir)
	return out.report, failure
}

// command returns the command that runs job, with the probe configured if the binary has one.
func (l *Local) command(ctx context.Context, job Job, tempEnv []string, attached attachments) *exec.Cmd {
	p := job.Package
	binary := cmp.Or(job.Binary, p.Binary)
	cmd := p.ExecEnv().With(tempEnv...).Command(ctx, binary, l.arguments(job)...)
	proc.KeepSession(cmd)
	if !p.Toolchain.HasProbe() {
		return cmd
	}
	if omitted := l.omitted(job); len(omitted) > 0 {
		cmd.Env = append(cmd.Env, probe.OmitEnv(omitted))
	}
	if job.Probe.Mode != "" {
		cmd.Env = append(cmd.Env, job.Probe.Env(job.CPU))
		cmd.ExtraFiles = []*os.File{probe.LogFile: attached.log, probe.PeerFile: attached.peer}
	}
	return cmd
}

func (l *Local) arguments(job Job) []string {
	args := []string{
		"-test.run=^$",
		"-test.benchmem",
		"-test.paniconexit0",
		"-test.bench=" + l.pattern(job),
		"-test.benchtime=" + job.Length.String(),
		"-test.count=" + strconv.Itoa(max(job.Count, 1)),
	}
	for _, flag := range l.Flags {
		args = append(args, job.Package.Side.Redirect(flag))
	}
	if job.Procs > 0 {
		args = append(args, "-test.cpu="+strconv.Itoa(job.Procs))
	}
	return append(args, job.Flags...)
}

// begin counts a new process. If no other is running, it first cleans up after
// earlier failures: a leftover lock file or directory could fail the next run.
func (l *Local) begin() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.needsCleanup && l.running == 0 {
		l.needsCleanup = false
		for _, c := range l.Copies {
			_ = c.RemoveAdded() // if a leftover file matters, a benchmark will fail and report it
		}
	}
	l.running++
}

// end records that a process has ended with err.
func (l *Local) end(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running--
	if err != nil {
		l.needsCleanup = true
	}
}
