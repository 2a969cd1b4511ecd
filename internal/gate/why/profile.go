package why

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// opsToProfile returns how many ops give enough hits, at 250 a second, to
// distinguish the row's change from noise. A hit is one sample of the CPU profiler.
func (a *analysis) opsToProfile(allowed time.Duration) int {
	const maxSeconds = 8
	change := *a.result.Change
	neededSeconds := max(0.2/(change*change), 1)
	allowedSeconds := max(allowed.Seconds()/3, 0.2)
	seconds := min(neededSeconds, allowedSeconds, maxSeconds)
	// A row that stops its timer in every op takes far longer than its time says, and has short samples.
	maxOps := maxSeconds * a.result.Samples.Longest().New[0][0].N
	if a.result.Reference == nil {
		maxOps = maxSeconds * 100 * a.sampledN()
	}
	ops := min(seconds*1e9/a.result.Time.New, float64(cmp.Or(a.FixedN, maxOps)))
	return int(max(ops, 1))
}

// profileBothSides takes and saves a CPU profile of n ops on each side.
// A side's weight is the nanoseconds per op that one of its hits represents.
func (a *analysis) profileBothSides(
	ctx context.Context, n int, pathPrefix string,
) (profiles [2]*profile.Profile, weights [2]float64, err error) {
	err = a.forEachSide(func(s int) (err error) {
		profiles[s], err = a.profileCPU(ctx, s, n)
		return err
	})
	if err != nil {
		return profiles, weights, err
	}

	// The paired samples measure the time far more precisely than two profiles
	// can, so the profiles only apportion it.
	for s, nsPerOp := range a.measuredTimes() {
		hits := 0.0
		for _, sample := range profiles[s].Sample {
			hits += float64(sample.Value[0])
		}
		weights[s] = nsPerOp / max(hits, 1)
	}
	if !a.sharesCPU() {
		// The row was timed by the wall clock. Scaling each side to its own
		// time would make added waiting look like CPU time.
		weights[side.New] = weights[side.Old]
	}
	return profiles, weights, a.saveProfiles(profiles, weights, n, pathPrefix)
}

// measuredTimes returns each side's nanoseconds per op, as the comparison measured them.
func (a *analysis) measuredTimes() [2]float64 {
	return [2]float64{side.Old: a.result.Time.Old, side.New: a.result.Time.New}
}

// profileCPU profiles n ops of side s. With the probe, it drops the hits taken while the timer was stopped.
func (a *analysis) profileCPU(ctx context.Context, s, n int) (*profile.Profile, error) {
	if !a.programs[s].Toolchain.HasProbe() {
		return a.profileWithFlags(ctx, s, n, "-test.cpuprofile")
	}
	file, err := os.Create(a.outputPath(s))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	job := a.job(s, n)
	job.Profile = file
	if _, err := a.Runner.Run(ctx, job); err != nil {
		return nil, err
	}
	p, err := readProfile(file.Name())
	if err != nil {
		return nil, err
	}
	isUntimed := func(sample *profile.Sample) bool { return sample.Label[probe.Untimed] != nil }
	p.Sample = slices.DeleteFunc(p.Sample, isUntimed)
	return p, nil
}

// profileWithFlags returns the profile that outputFlag makes package testing write of n ops of side s.
func (a *analysis) profileWithFlags(
	ctx context.Context, s, n int, outputFlag string, otherFlags ...string,
) (*profile.Profile, error) {
	if err := a.runWithOutput(ctx, s, n, a.programs[s].Binary, outputFlag, otherFlags...); err != nil {
		return nil, err
	}
	return readProfile(a.outputPath(s))
}

func readProfile(path string) (*profile.Profile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return profile.ParseData(data)
}

// saveProfiles writes the profiles for the user, with their times scaled by the
// weights and their source paths rewritten to the user's repository.
func (a *analysis) saveProfiles(profiles [2]*profile.Profile, weights [2]float64, n int, pathPrefix string) error {
	var files []atomicfile.File
	for s, suffix := range []string{".old.pprof", ".new.pprof"} {
		p := profiles[s].Copy()
		for _, sample := range p.Sample {
			hits := float64(sample.Value[0])
			sample.Value[1] = int64(hits * weights[s] * float64(n))
		}
		for _, f := range p.Function {
			if rel, ok := tree.Below(a.programs[s].Side.Root, f.Filename); ok {
				f.Filename = filepath.Join(a.RepoRoot, rel)
			}
		}
		var data bytes.Buffer
		if err := p.Write(&data); err != nil {
			return err
		}
		files = append(files, atomicfile.File{Path: pathPrefix + suffix, Data: data.Bytes()})
	}
	if !a.programs[side.New].Toolchain.HasProbe() {
		a.note("the profiles include the benchmark's set-up, which cannot be left out here.")
	}
	if err := atomicfile.WriteAll(files...); err != nil {
		a.note("the profiles are not saved: " + err.Error() + ".")
	} else {
		oldPath := ui.ShellQuote(files[side.Old].Path)
		newPath := ui.ShellQuote(files[side.New].Path)
		a.why.Pprof = "go tool pprof -top -diff_base " + oldPath + " " + newPath
	}
	return nil
}
