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
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/proc"
	"github.com/boardbench/boardbench/internal/sys/seq"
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
}

// Link implements Runner.
func (l *Local) Link(ctx context.Context, p *build.Package, seed int32, path string) error {
	// Remove the previous link order, so that the new binary is a new file with its own pages.
	_ = os.Remove(path)
	return p.LinkShuffled(ctx, seed, path)
}

// Run implements Runner.
func (l *Local) Run(ctx context.Context, job Job) (Report, error) { return l.runAs(ctx, job, single{}) }

// RunPair implements Runner. A random side starts, so that neither a drift nor going first favours one.
func (l *Local) RunPair(ctx context.Context, jobs [2]Job, pairing probe.Pairing) (reports [2]Report, errs [2]error) {
	if pairing == probe.Apart {
		for _, s := range rand.Perm(len(jobs)) {
			reports[s], errs[s] = l.Run(ctx, jobs[s])
		}
		return reports, errs
	}
	members, stop, err := startPair(pairing, jobs[0])
	if err != nil {
		return reports, [2]error{errors.Join(ErrNoClock, err)}
	}
	defer stop()
	var group sync.WaitGroup
	for _, s := range rand.Perm(len(jobs)) {
		group.Go(func() { reports[s], errs[s] = l.runAs(ctx, jobs[s], members[s]) })
	}
	group.Wait()
	return reports, errs
}

// A member is the place of a process in a pair.
type member interface {
	pairing() (_ probe.Pairing, side int, pageFile *os.File)
	started(pid int)
	exited()
	now() time.Time // the process's own clock
}

// single is the member for a process that has no peer.
type single struct{}

func (single) pairing() (probe.Pairing, int, *os.File) { return probe.Apart, 0, nil }
func (single) started(int)                             {}
func (single) exited()                                 {}
func (single) now() time.Time                          { return time.Now() }

func (l *Local) runAs(ctx context.Context, job Job, m member) (Report, error) {
	if job.Watch != nil {
		return l.watch(ctx, job, m)
	}
	return l.run(ctx, job, m, job.Profile)
}

// run runs job in one process, and stops it if no result arrives within the timeout. log is the probe's LogFile.
func (l *Local) run(ctx context.Context, job Job, m member, log *os.File) (_ Report, err error) {
	l.begin()
	defer func() { l.end(err) }()
	p := job.Package
	runCtx, kill := context.WithCancel(ctx)
	defer kill()
	cmd, err := l.command(runCtx, job, m, log)
	if err != nil {
		return Report{}, err
	}
	dog := &watchdog{timeout: min(cmp.Or(job.Timeout, l.Timeout), l.Timeout), now: m.now}
	dog.reset()
	out := newTranscript(job.names(), m.now, dog.reset)
	cmd.Stdout, cmd.Stderr = out, out
	if err = start(cmd); err == nil {
		go func() {
			dog.watch(cmd.Process, runCtx.Done())
			kill()
		}()
		m.started(cmd.Process.Pid)
		err = proc.Wait(cmd)
		m.exited()
	}
	out.endLine()

	failure := &Failure{Benchmark: cmp.Or(out.pending, p.ImportPath), Side: p.Side.Name}
	if names := job.names(); len(names) == 1 {
		failure.Benchmark = names[0]
	}
	if job.Watch != nil {
		out.report.readLog(log, *job.Watch)
		last := out.report.Activities[len(out.report.Activities)-1]
		failure.Benchmark = cmp.Or(last.Benchmark, failure.Benchmark)
	}
	for _, f := range out.report.Failures {
		f.Side = p.Side.Name
		f.Message = p.Side.Excerpt(f.Message)
	}
	l.normalizeNames(&out.report, job)
	switch {
	case ctx.Err() != nil:
		return out.report, context.Cause(ctx)
	case m != single{} && cmd.ProcessState.ExitCode() == probe.ExitNoClock:
		return out.report, ErrNoClock
	case dog.fired.Load():
		failure.Hung = true
		failure.Message = p.Side.Excerpt(fmt.Sprintf("it hung: no result within the --timeout of %v\n%s",
			dog.timeout, userGoroutines(out.cause.String(), p.Side.Root)))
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

// command returns the command that runs job, with a request if the binary has the probe. Pass it to start.
func (l *Local) command(ctx context.Context, job Job, m member, log *os.File) (*exec.Cmd, error) {
	p := job.Package
	tempEnv, err := p.Side.MakeTempDirs(job.CPU)
	if err != nil {
		return nil, err
	}
	cmd := p.ExecEnv().With(tempEnv...).Command(ctx, cmp.Or(job.Binary, p.Binary), l.arguments(job)...)
	proc.KeepSession(cmd)
	if !p.Toolchain.HasProbe() {
		return cmd, nil
	}
	request := l.request(job)
	var page *os.File
	request.Pairing, request.Side, page = m.pairing()
	file, err := os.CreateTemp(p.Side.AuxPath("."), "request")
	if err != nil {
		return nil, err
	}
	_, err = file.Write(request.Encode())
	cmd.Env = append(cmd.Env, probe.Env)
	cmd.ExtraFiles = []*os.File{probe.RequestFile: file, probe.LogFile: log, probe.PageFile: page}
	return cmd, errors.Join(err, os.Remove(file.Name()))
}

// start starts cmd, and closes this process's copy of its request.
func start(cmd *exec.Cmd) error {
	if cmd.ExtraFiles != nil {
		defer cmd.ExtraFiles[probe.RequestFile].Close()
	}
	return cmd.Start()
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
	args = append(args, seq.Map(l.Flags, job.Package.Side.Redirect)...)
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
