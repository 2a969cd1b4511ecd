package why

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// opsToProfile gives enough hits, at 250 a second, to tell a change of the row's size from chance.
func (in *inquiry) opsToProfile(allowed time.Duration) int {
	change := *in.result.Change
	seconds := min(max(0.2/(change*change), 1), 8, max(allowed.Seconds()/3, 0.2))
	return int(max(min(seconds*1e9/in.result.Time.New, in.row.Method.MaxN), 1))
}

// profileBoth profiles n ops on both sides, and keeps the profiles. A weight is
// the nanoseconds in an op that one hit stands for.
func (in *inquiry) profileBoth(ctx context.Context, n int, stem string) (profiles [2]*profile.Profile, weights [2]float64, err error) {
	times := in.result.Time
	if err := in.onBothSides(func(side int) (err error) {
		profiles[side], err = in.profileTime(ctx, side, n)
		return err
	}); err != nil {
		return profiles, weights, err
	}

	// The paired samples know the times far better than two profiles do, which only divide them up.
	for side, time := range []float64{times.Old, times.New} {
		hits := 0.0
		for _, s := range profiles[side].Sample {
			hits += float64(s.Value[0])
		}
		weights[side] = time / max(hits, 1)
	}
	if !in.sharesCPU() { // CPU time is another matter than the wall clock's
		weights[1] = weights[0]
	}
	return profiles, weights, in.keep(profiles, weights, n, stem)
}

func (in *inquiry) profileTime(ctx context.Context, side, n int) (*profile.Profile, error) {
	b := in.row.Sides[side]
	if !b.Package.Toolchain.HasProbe() {
		path, err := in.runWriting(ctx, side, n, b.Package.Binary, "-test.cpuprofile")
		if err != nil {
			return nil, err
		}
		return readProfile(path)
	}
	into, err := os.Create(b.Package.Side.Private("evidence"))
	if err != nil {
		return nil, err
	}
	defer into.Close()
	job := in.job(side, n)
	job.Probe.Mode, job.Profile = probe.Profile, into
	if _, _, err := b.Run(ctx, in.Runner, job); err != nil {
		return nil, err
	}
	p, err := readProfile(into.Name())
	if err == nil {
		p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool { return s.Label[probe.Untimed] != nil })
	}
	return p, err
}

func readProfile(path string) (*profile.Profile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return profile.ParseData(data)
}

// keep writes the profiles with the user's paths, and with the times that the weights give.
func (in *inquiry) keep(profiles [2]*profile.Profile, weights [2]float64, n int, stem string) error {
	var files []atomicfile.File
	for side, name := range []string{".old.pprof", ".new.pprof"} {
		p := profiles[side].Copy()
		for _, s := range p.Sample {
			s.Value[1] = int64(float64(s.Value[0]) * weights[side] * float64(n))
		}
		for _, f := range p.Function {
			if rel, ok := tree.Below(in.programs[side].Side.Root, f.Filename); ok {
				f.Filename = filepath.Join(in.UsersDir, rel)
			}
		}
		var data bytes.Buffer
		if err := p.Write(&data); err != nil {
			return err
		}
		files = append(files, atomicfile.File{Path: stem + name, Data: data.Bytes()})
	}
	if !in.programs[1].Toolchain.HasProbe() {
		in.note("the profiles include the benchmark's set-up, which cannot be left out here.")
	}
	if err := atomicfile.WriteAll(files...); err != nil {
		in.note("the profiles are not saved: " + err.Error() + ".")
	} else {
		in.why.Pprof = "go tool pprof -top -diff_base " + ui.ShellWord(files[0].Path) + " " + ui.ShellWord(files[1].Path)
	}
	return nil
}
