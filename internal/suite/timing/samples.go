package timing

import (
	"cmp"
	"slices"
	"time"
)

// A sample is the sum of several slices. A median would drop the few slices that contain a collection.
type sample struct {
	cost
	passes float64
}

func (s sample) nsPerPass() float64 { return float64(s.time) / s.passes }

// A coreState reports whether a slice ran while the core was in a certain state: idle or busy.
type coreState func(slice) bool

func idleAt(level contention) coreState {
	return func(s slice) bool { return s.maxReading() <= idleThreshold*level }
}

func busyAt(level contention) coreState {
	return func(s slice) bool { return s.minReading() >= busyThreshold*level }
}

// share returns the fraction of the group's time that was spent in state, or 0 if that is too little to make samples.
func (g *group) share(state coreState) float64 {
	var within, total time.Duration
	for _, s := range g.rows {
		count := 0
		for _, slice := range s.slices {
			if state(slice) {
				count++
				within += slice.time
			}
		}
		// A row with few, long slices needs only a majority of them in state, because its result is a median.
		if count < g.rounds && count <= len(s.slices)/2 {
			return 0
		}
		total += s.spent
	}
	// If a state is rare, the core often left it and returned between a slice's two readings.
	const minShare = 0.1
	if share := float64(within) / float64(total); share >= minShare {
		return share
	}
	return 0
}

// slicesIn returns the slices that ran in state. If there are fewer than count, it returns the least contended ones.
func (s *series) slicesIn(state coreState, count int) []slice {
	chosen := slices.DeleteFunc(slices.Clone(s.slices), func(one slice) bool { return !state(one) })
	if len(chosen) >= count {
		return chosen
	}
	byContention := func(a, b slice) int { return cmp.Compare(a.maxReading(), b.maxReading()) }
	sorted := slices.SortedFunc(slices.Values(s.slices), byContention)
	limit := sorted[count-1].maxReading()
	return slices.DeleteFunc(slices.Clone(s.slices), func(one slice) bool { return one.maxReading() > limit })
}

// samples divides chosen into count samples of consecutive slices. There must be at least count slices.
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

// passesOfParts returns each part's weight in passes: its share of the total time of all parts, times its repeats.
// It uses each part's fastest time in chosen, or the times from planning if chosen lacks some part.
func (p plan) passesOfParts(chosen []slice) []float64 {
	times := make([]time.Duration, len(p.parts))
	for _, one := range chosen {
		if fastest := times[one.part]; fastest == 0 || one.time < fastest {
			times[one.part] = one.time
		}
	}
	if slices.Contains(times, 0) {
		for i, part := range p.parts {
			times[i] = part.time
		}
	}
	var total time.Duration
	for _, t := range times {
		total += t
	}
	passes := make([]float64, len(times))
	for i, t := range times {
		passes[i] = float64(p.parts[i].repeats) * float64(t) / float64(total)
	}
	return passes
}
