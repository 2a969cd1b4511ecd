package timing

import (
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/suite/burst"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A sample is the sum of several slices. A median would drop the few slices that contain a collection.
type sample struct {
	burst.Cost
	passes float64
}

func (s sample) nsPerPass() float64 { return float64(s.Time) / s.passes }

// A coreState reports whether a segment ran while the core was in a certain state: idle or busy.
type coreState func(segment) bool

func idleAt(level burst.Contention) coreState {
	return func(s segment) bool { return s.high <= burst.IdleThreshold*level }
}

func busyAt(level burst.Contention) coreState {
	return func(s segment) bool { return s.low >= burst.BusyThreshold*level }
}

func anyState(segment) bool { return true }

// share returns the fraction of the group's time that was spent in state, or 0 if that is too little to make samples.
func (g *group) share(state coreState) float64 {
	var within, total time.Duration
	for _, s := range g.rows {
		chosen := seq.Filter(s.segments, state)
		// A row with few, long segments needs only a majority of them in state, because its result is a median.
		if len(chosen) < g.sampleCount() && len(chosen) <= len(s.segments)/2 {
			return 0
		}
		for _, one := range chosen {
			within += one.time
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

func (g *group) sampleCount() int {
	if g.linkOrders > 0 {
		return min(g.linkOrders, g.rounds)
	}
	return g.rounds
}

// samples returns the samples of s in state: one for each link order, or else equal numbers of consecutive segments.
func (g *group) samples(s *series, state coreState) []sample {
	members := make([][]segment, g.sampleCount())
	if g.linkOrders > 0 {
		for i := range members {
			isInOrder := func(one segment) bool { return linkOrderOf(one.round, g.linkOrders) == i }
			members[i] = segmentsIn(seq.Filter(s.segments, isInOrder), state, 1)
		}
	} else {
		chosen := segmentsIn(s.segments, state, len(members))
		for i, one := range chosen {
			k := i * len(members) / len(chosen)
			members[k] = append(members[k], one)
		}
	}

	passes := s.Plan.PassesOfParts(slicesOf(slices.Concat(members...)))
	samples := make([]sample, len(members))
	for i, segments := range members {
		for _, one := range slicesOf(segments) {
			samples[i].Time += one.Cost.Time
			samples[i].Collector = samples[i].Collector.Plus(one.Cost.Collector)
			samples[i].passes += passes[one.Part]
		}
	}
	return samples
}

// segmentsIn returns the segments that ran in state. If there are fewer than count, it returns the least contended.
func segmentsIn(all []segment, state coreState, count int) []segment {
	if chosen := seq.Filter(all, state); len(chosen) >= count {
		return chosen
	}
	limit := slices.SortedFunc(slices.Values(all), byContention)[count-1].high
	return seq.Filter(all, func(one segment) bool { return one.high <= limit })
}

func slicesOf(segments []segment) (all []burst.Slice) {
	for _, one := range segments {
		all = append(all, one.slices...)
	}
	return all
}
