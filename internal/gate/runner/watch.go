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

// fileClockLag is the most by which file timestamps lag behind the wall clock.
const fileClockLag = 10 * time.Millisecond

// watch runs a job that has Watch set. It repeats the job until every large
// ignored file that it accesses has been added to the copies.
func (l *Local) watch(ctx context.Context, job Job, m member) (Report, error) {
	trapsWork := true
	for attempt := 0; ; attempt++ {
		l.mu.Lock()
		before := l.copyCount
		l.mu.Unlock()
		report, err := l.watchOnce(ctx, job, m)
		report.Watched = report.Watched && trapsWork
		if len(job.Watch.Functions) > 0 && killedByTrap(err) {
			trapsWork = false
			job.Watch = new(probe.Traps)
			continue
		}
		after, copyErr := l.copyMissing(ctx, job.Package.Side.Copy, report, err, attempt)
		if after == before || copyErr != nil || ctx.Err() != nil {
			return report, cmp.Or(copyErr, err)
		}
		time.Sleep(fileClockLag) // otherwise the next run would appear to have written the copied files
	}
}

// killedByTrap reports whether a run crashed at a trap, which happens where signals are blocked.
func killedByTrap(err error) bool {
	if !Retryable(err) {
		return false
	}
	return strings.Contains(err.Error(), "SIGTRAP") || strings.Contains(err.Error(), "breakpoint trap")
}

func (l *Local) watchOnce(ctx context.Context, job Job, m member) (Report, error) {
	log, err := os.CreateTemp(job.Package.Side.AuxPath("."), "probe")
	if err != nil {
		return Report{}, err
	}
	defer os.Remove(log.Name())
	defer log.Close()
	// The new log's timestamp is the start time, by the same clock as other files' timestamps.
	logInfo, err := log.Stat()
	if err != nil {
		return Report{}, err
	}
	job.Binary = cmp.Or(job.Watch.Binary, job.Binary)
	report, err := l.run(ctx, job, m, log)
	if err == nil {
		report.markWriters(job, logInfo.ModTime())
	}
	return report, err
}

func (r *Report) readLog(log *os.File, traps probe.Traps) {
	text, _ := os.ReadFile(log.Name()) // on failure, Watched stays false
	r.Activities, r.Watched = probe.ReadLog(string(text), traps)
}

// markWriters sets Wrote on the activities that opened a shared file which has been written or removed since.
// If the copy has changed but no activity explains that, it marks the first one, which belongs to no benchmark.
func (r *Report) markWriters(job Job, since time.Time) {
	privateDirs := append(job.Package.Side.TempDirs(job.CPU), "/proc", "/sys", "/dev")
	written := func(access probe.Access) bool {
		isInside := func(dir string) bool { return tree.Contains(dir, access.Path) }
		return access.Opened && !slices.ContainsFunc(privateDirs, isInside) && modifiedSince(access.Path, since)
	}
	for i, activity := range r.Activities {
		r.Activities[i].Wrote = slices.ContainsFunc(activity.Files, written)
	}
	if slices.ContainsFunc(r.Activities, func(a probe.Activity) bool { return a.Wrote }) {
		return
	}
	first := &r.Activities[0]
	_ = job.Package.Side.Walk(func(path string, _ fs.DirEntry) error {
		first.Wrote = first.Wrote || written(probe.Access{Path: path, Opened: true})
		return nil
	})
}

// modifiedSince reports whether path was modified between since and now.
// For a missing file it checks the directory, which a removal modifies.
func modifiedSince(path string, since time.Time) bool {
	info, err := os.Lstat(path)
	if err != nil {
		info, err = os.Lstat(filepath.Dir(path))
	}
	return err == nil && !info.ModTime().Before(since) && info.ModTime().Before(time.Now())
}

// copyMissing adds to both copies the ignored files that a run in ranIn lacked. It returns the new l.copyCount.
func (l *Local) copyMissing(
	ctx context.Context, ranIn *tree.Copy, report Report, runErr error, attempt int,
) (int, error) {
	// A benchmark that stops at the first missing file would need one run per
	// file, so after this many attempts whole directories are copied.
	const singleFileAttempts = 3

	l.mu.Lock()
	defer l.mu.Unlock()
	var errs []error
	record := func(copied bool, err error) {
		errs = append(errs, err)
		if copied {
			l.copyCount++
		}
	}
	for _, c := range l.Copies {
		if len(c.Deferred()) == 0 {
			continue
		}
		before := l.copyCount
		for _, access := range report.Files() {
			rel, ok := tree.Below(ranIn.Root, access.Path)
			if !ok {
				continue
			}
			path := filepath.Join(c.Root, rel)
			if _, err := os.Lstat(path); err != nil && attempt >= singleFileAttempts {
				record(c.CopyOnDemand(ctx, filepath.Dir(path), true))
			}
			record(c.CopyOnDemand(ctx, path, access.Opened))
		}
		// The probe does not log files that C code or child processes open, but the failure may name them.
		if failure, ok := errors.AsType[*Failure](runErr); ok && l.copyCount == before {
			record(c.CopyMentioned(ctx, failure.Message))
		}
	}
	return l.copyCount, errors.Join(errs...)
}

// Files returns the file accesses of all activities.
func (r Report) Files() (files []probe.Access) {
	for _, activity := range r.Activities {
		files = append(files, activity.Files...)
	}
	return files
}
