package timing

import (
	"math/rand/v2"
	"time"

	"github.com/boardbench/boardbench/internal/suite"
)

// A plan divides a row's pass into slices.
type plan struct {
	parts  []part // together they cover the workload once
	warmUp span
}

// A part is what one slice solves.
type part struct {
	span
	time time.Duration // measured during planning; gives the part's share of a pass
}

// planPasses returns a plan with a single part, which is a whole sample of the given number of passes.
func planPasses(cases, passes int) plan {
	whole := part{span: span{end: cases, repeats: passes}, time: 1}
	return plan{parts: []part{whole}, warmUp: span{end: cases, repeats: 1}}
}

// planSlices returns a plan whose parts take about sliceTime each. It repeats a fast pass,
// and splits a slow one as far as splitting does not change its speed.
func planSlices(s solver, row suite.Row, cases int, pass time.Duration, sched schedule) (plan, error) {
	warmUp := span{end: cases, repeats: 1 + int(sched.warmUp/pass)}
	if pass <= 2*sliceTime {
		repeats := max(int(min(sliceTime, sched.burst)/pass), 1)
		whole := part{span: span{end: cases, repeats: repeats}, time: pass}
		return plan{parts: []part{whole}, warmUp: warmUp}, nil
	}
	if pass > sched.warmUp {
		warmUp.end = 1 + int(float64(cases)*float64(sched.warmUp)/float64(pass))
	}

	chunkSize := minChunkSize(row, cases)
	chunks := (cases + chunkSize - 1) / chunkSize
	parts := min(int(pass/sliceTime), chunks)
	p := plan{warmUp: warmUp}
	// The order is shuffled, so that a few consecutive slices are a fair sample of the workload.
	for _, i := range rand.Perm(parts) {
		firstChunk := i * chunks / parts
		endChunk := (i + 1) * chunks / parts
		first := firstChunk * chunkSize
		end := min(endChunk*chunkSize, cases)
		p.parts = append(p.parts, part{span: span{first: first, end: end, repeats: 1}, time: pass})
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
func timePass(s solver, cases int) (time.Duration, error) {
	for repeats := 1; ; repeats *= 4 {
		c, err := s.solve(span{end: cases, repeats: repeats})
		if err != nil || c.time >= sliceTime/2 {
			return max(c.time/time.Duration(repeats), 1), err
		}
	}
}

// timeParts measures each part's time. A single part needs none, as its share is the whole pass.
func (p plan) timeParts(s solver) error {
	if len(p.parts) == 1 {
		return nil
	}
	// Shuffle again, so that a temporary slowdown does not bias consecutive parts in the same way.
	for _, i := range rand.Perm(len(p.parts)) {
		c, err := s.solve(p.parts[i].span)
		if err != nil {
			return err
		}
		p.parts[i].time = max(c.time, 1)
	}
	return nil
}
