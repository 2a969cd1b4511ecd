package runner

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/tree"
)

// fileClockStep is the most by which the clock that stamps files lags.
const fileClockStep = 10 * time.Millisecond

// watch runs a job of the mode probe.Watch, until it has had every large ignored file that it asks for.
func (l *Local) watch(ctx context.Context, job Job) (Report, error) {
	trapsWork := true
	for round := 0; ; round++ {
		l.mu.Lock()
		before := l.copied
		l.mu.Unlock()
		report, err := l.watchOnce(ctx, job)
		report.Watched = report.Watched && trapsWork
		// A trap is fatal where signals are blocked.
		if Failed(err) && len(job.Probe.Traps.Functions) > 0 && (strings.Contains(err.Error(), "SIGTRAP") || strings.Contains(err.Error(), "breakpoint trap")) {
			trapsWork, job.Probe.Traps = false, probe.Traps{}
			continue
		}
		after, copyErr := l.copyMissing(ctx, job.Package.Side.Copy, report, err, round)
		if after == before || copyErr != nil || ctx.Err() != nil {
			return report, cmp.Or(copyErr, err)
		}
		time.Sleep(fileClockStep) // or the next run would seem to have written the copies
	}
}

func (l *Local) watchOnce(ctx context.Context, job Job) (Report, error) {
	var files [2]*os.File
	for i := range files {
		file, err := os.CreateTemp(job.Package.Side.Private("."), "probe")
		if err != nil {
			return Report{}, err
		}
		defer os.Remove(file.Name())
		defer file.Close()
		files[i] = file
	}
	if _, err := files[probe.PeerFile].WriteAt(job.Probe.Traps.Table(), 0); err != nil {
		return Report{}, err
	}
	began, err := files[probe.LogFile].Stat() // by the clock that stamps files
	if err != nil {
		return Report{}, err
	}
	job.Binary = cmp.Or(job.Probe.Traps.Binary, job.Binary)
	report, err := l.run(ctx, job, attachments{log: files[probe.LogFile], peer: files[probe.PeerFile]})
	if err == nil {
		report.markWriters(job, began.ModTime())
	}
	return report, err
}

func (r *Report) readLog(log *os.File, traps probe.Traps) {
	text, _ := os.ReadFile(log.Name()) // without it the run is not Watched
	r.Activities, r.Watched = probe.ReadLog(string(text), traps)
}

// markWriters marks the activities that opened a file which has been written or removed since a time.
// If the copy has changed and none did, it marks the first, which belongs to no benchmark.
func (r *Report) markWriters(job Job, since time.Time) {
	written := func(access probe.Access) bool {
		info, err := os.Lstat(access.Path)
		if err != nil {
			info, err = os.Lstat(filepath.Dir(access.Path))
		}
		unshared := slices.ContainsFunc(append(job.Package.Side.TempDirs(job.CPU), "/proc", "/sys", "/dev"), func(dir string) bool {
			_, inside := tree.Below(dir, access.Path)
			return inside
		})
		return access.Opened && !unshared && err == nil && !info.ModTime().Before(since) && info.ModTime().Before(time.Now())
	}
	for i, activity := range r.Activities {
		r.Activities[i].Wrote = slices.ContainsFunc(activity.Files, written)
	}
	if slices.ContainsFunc(r.Activities, func(a probe.Activity) bool { return a.Wrote }) {
		return
	}
	_ = job.Package.Side.Walk(func(path string, _ fs.DirEntry, _ error) error {
		r.Activities[0].Wrote = r.Activities[0].Wrote || written(probe.Access{Path: path, Opened: true})
		return nil
	})
}

// copyMissing adds to both copies the ignored files that a run in one of them lacked, and returns l.copied.
func (l *Local) copyMissing(ctx context.Context, ranIn *tree.Copy, report Report, failed error, round int) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var errs []error
	count := func(copied bool, err error) {
		errs = append(errs, err)
		if copied {
			l.copied++
		}
	}
	for _, c := range l.Copies {
		if len(c.LeftOut()) == 0 {
			continue
		}
		before := l.copied
		for _, access := range report.Files() {
			rel, ok := tree.Below(ranIn.Root, access.Path)
			if !ok {
				continue
			}
			// One that stops at each missing file would take a run for each.
			const roundsByFile = 3
			path := filepath.Join(c.Root, rel)
			if _, err := os.Lstat(path); err != nil && round >= roundsByFile {
				count(c.CopyOnDemand(ctx, filepath.Dir(path), true))
			}
			count(c.CopyOnDemand(ctx, path, access.Opened))
		}
		// C code and other programs open files unseen.
		if failure, ok := errors.AsType[*Failure](failed); ok && l.copied == before {
			count(c.CopyMentioned(ctx, failure.Message))
		}
	}
	return l.copied, errors.Join(errs...)
}

// Files returns the paths of all activities.
func (r Report) Files() (files []probe.Access) {
	for _, activity := range r.Activities {
		files = append(files, activity.Files...)
	}
	return files
}
