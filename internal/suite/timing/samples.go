package timing

import (
	"cmp"
	"slices"
	"time"
)

// A sample is the sum of some slices. A sum, unlike a median, keeps the collector's work.
type sample struct {
	cost
	passes float64
}

func (s sample) nsPerPass() float64 { return float64(s.time) / s.passes }

// A coreState tells whether a slice ran in one state of the core.
type coreState func(slice) bool

func idleAt(level contention) coreState {
	return func(s slice) bool { return s.most() <= idleUpTo*level }
}

func busyAt(level contention) coreState {
	return func(s slice) bool { return s.least() >= busyFrom*level }
}

// share returns the part of the group's time that was in a state, or 0 if that is too little for its samples.
func (g *group) share(state coreState) float64 {
	var within, total time.Duration
	for _, s := range g.rows {
		count := 0
		for _, slice := range s.slices {
			if state(slice) {
				count, within = count+1, within+slice.time
			}
		}
		// A row of few and long slices needs only most of them, as its figure is a median.
		if count < g.rounds && count <= len(s.slices)/2 {
			return 0
		}
		total += s.spent
	}
	// Where a state is rare, many of its slices had the other one between their two readings.
	const least = 0.1
	if share := float64(within) / float64(total); share >= least {
		return share
	}
	return 0
}

// slicesIn returns the slices in a state. If there are too few for count samples, the least contended fill up.
func (s *series) slicesIn(state coreState, count int) []slice {
	chosen := slices.DeleteFunc(slices.Clone(s.slices), func(one slice) bool { return !state(one) })
	if len(chosen) >= count {
		return chosen
	}
	limit := slices.SortedFunc(slices.Values(s.slices), func(a, b slice) int { return cmp.Compare(a.most(), b.most()) })[count-1]
	return slices.DeleteFunc(slices.Clone(s.slices), func(one slice) bool { return one.most() > limit.most() })
}

// samples divides chosen, which are at least count slices, into that many samples of consecutive ones.
func (p plan) samples(chosen []slice, count int) []sample {
	passes := p.passesOfParts(chosen)
	samples := make([]sample, count)
	for i, one := range chosen {
		s := &samples[i*count/len(chosen)]
		s.time += one.time
		s.collector = s.collector.Plus(one.collector)
		s.passes += passes[one.part]
	}
	return samples
}

// passesOfParts returns what each part is worth, in passes. That is its share of
// their fastest times among chosen, or in planning if chosen lacks some part.
func (p plan) passesOfParts(chosen []slice) []float64 {
	times := make([]time.Duration, len(p.parts))
	for _, one := range chosen {
		times[one.part] = min(cmp.Or(times[one.part], one.time), one.time)
	}
	if slices.Contains(times, 0) {
		for i, part := range p.parts {
			times[i] = part.time
		}
	}
	var total time.Duration
	for _, time := range times {
		total += time
	}
	passes := make([]float64, len(times))
	for i, time := range times {
		passes[i] = float64(p.parts[i].repeats) * float64(time) / float64(total)
	}
	return passes
}
