package burst

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/suite"
)

// A Plan divides a row's pass into slices.
type Plan struct {
	Parts  []Part // together they cover the workload once
	WarmUp Span
	Pass   time.Duration // roughly, on one thread; 1 if the plan does not need it
}

// A Part is what one slice solves.
type Part struct {
	Span Span
	Time time.Duration // measured during planning; gives the part's share of a pass
}

// planPasses returns a plan with a single part, which is a whole sample of the given number of passes.
func planPasses(cases, passes int) Plan {
	whole := Part{Span: Span{End: cases, Repeats: passes}, Time: 1}
	return Plan{Parts: []Part{whole}, WarmUp: Span{End: cases, Repeats: 1}}
}

// planThreads returns a plan whose single part is a sample, as each slice has to wake the threads.
// pass is the time that one thread takes.
func planThreads(cases, threads int, pass time.Duration, length Length) Plan {
	p := planPasses(cases, threads*max(length.Passes, int(length.Time/pass), 1))
	p.WarmUp.Repeats = threads * (1 + int(min(longWarmUpTime, length.Time)/pass))
	return p
}

// planSlices returns a plan whose parts take about sliceTime each. It repeats a fast pass,
// and splits a slow one as far as splitting does not change its speed.
func planSlices(s Solver, row suite.Row, cases int, pass time.Duration, sched Schedule) (Plan, error) {
	warmUp := Span{End: cases, Repeats: 1 + int(sched.WarmUp/pass)}
	if pass <= 2*sliceTime {
		repeats := max(int(min(sliceTime, sched.Burst)/pass), 1)
		whole := Part{Span: Span{End: cases, Repeats: repeats}, Time: pass}
		return Plan{Parts: []Part{whole}, WarmUp: warmUp}, nil
	}
	if pass > sched.WarmUp {
		warmUp.End = 1 + int(float64(cases)*float64(sched.WarmUp)/float64(pass))
	}

	chunkSize := minChunkSize(row, cases)
	chunks := (cases + chunkSize - 1) / chunkSize
	parts := min(int(pass/sliceTime), chunks)
	p := Plan{WarmUp: warmUp}
	// The order is shuffled, so that a few consecutive slices are a fair sample of the workload.
	for _, i := range rand.Perm(parts) {
		firstChunk := i * chunks / parts
		endChunk := (i + 1) * chunks / parts
		first := firstChunk * chunkSize
		end := min(endChunk*chunkSize, cases)
		p.Parts = append(p.Parts, Part{Span: Span{First: first, End: end, Repeats: 1}, Time: pass})
	}
	return p, p.timeParts(s)
}

// minChunkSize returns how many cases must be solved together for the row to keep its speed.
func minChunkSize(row suite.Row, cases int) int {
	switch {
	case row.Impl.Sequential:
		return 1
	case row.Batch > 0:
		return row.Batch
	}
	return cases
}

// timePass estimates the time of a warm pass. A poor estimate only makes the results a little noisier.
func timePass(s Solver, cases int) (time.Duration, error) {
	for repeats := 1; ; repeats *= 4 {
		c, err := s.Solve(Span{End: cases, Repeats: repeats})
		if err != nil || c.Time >= sliceTime/2 {
			return max(c.Time/time.Duration(repeats), 1), err
		}
	}
}

// timeParts measures each part's time. A single part needs none, as its share is the whole pass.
func (p Plan) timeParts(s Solver) error {
	if len(p.Parts) == 1 {
		return nil
	}
	// Shuffle again, so that a temporary slowdown does not bias consecutive parts in the same way.
	for _, i := range rand.Perm(len(p.Parts)) {
		c, err := s.Solve(p.Parts[i].Span)
		if err != nil {
			return err
		}
		p.Parts[i].Time = c.Time
	}
	return nil
}

// PassesOfParts returns each part's weight in passes: its share of the total time of all parts, times its repeats.
// It uses each part's fastest time in chosen, or the times from planning if chosen lacks some part.
func (p Plan) PassesOfParts(chosen []Slice) []float64 {
	times := make([]time.Duration, len(p.Parts))
	for _, one := range chosen {
		if fastest := times[one.Part]; fastest == 0 || one.Cost.Time < fastest {
			times[one.Part] = one.Cost.Time
		}
	}
	if slices.Contains(times, 0) {
		for i, part := range p.Parts {
			times[i] = part.Time
		}
	}
	var total time.Duration
	for _, t := range times {
		total += t
	}
	passes := make([]float64, len(times))
	for i, t := range times {
		passes[i] = float64(p.Parts[i].Span.Repeats) * float64(t) / float64(total)
	}
	return passes
}
