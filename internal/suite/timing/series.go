package timing

import (
	"cmp"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/suite/burst"
)

// A timer runs the bursts of one row, in this process or in a worker.
type timer interface {
	Run(burst.Request) (burst.Result, error)
}

// A series is a row, and what has been timed of it.
type series struct {
	Target
	burst.Preparation
	job   burst.Job
	timer timer

	segments  []segment // in the order in which they ran
	nextPart  int
	spent     time.Duration // the total time of segments
	lastRound int           // in which it had a burst
	cutShort  map[int]bool  // the rounds in which a burst lacked its collections
}

// A segment is the least that a sample can be made of. If the collector takes much of the row's time, it is the slices
// of a whole cycle, as part of one would misstate that share. Otherwise it is a slice: a core is seldom idle for long.
type segment struct {
	slices    []burst.Slice
	time      time.Duration
	round     int
	low, high burst.Contention // three quarters of its slices read at least low, and as many at most high
}

func newSegment(all []burst.Slice, round int) segment {
	s := segment{slices: all, round: round}
	var lows, highs []burst.Contention
	for _, one := range all {
		s.time += one.Cost.Time
		lows, highs = append(lows, min(one.Before, one.After)), append(highs, max(one.Before, one.After))
	}
	slices.Sort(lows)
	slices.Sort(highs)
	s.low, s.high = lows[len(all)/4], highs[len(all)-1-len(all)/4]
	return s
}

func byContention(a, b segment) int { return cmp.Compare(a.high, b.high) }

// runBurst times s until s.spent reaches goal. It does nothing if it has, and s has had a burst in this round.
func (s *series) runBurst(goal time.Duration, round int, b burst.Request) (waitLeft time.Duration, err error) {
	if s.spent >= goal && s.lastRound == round {
		return b.Wait, nil
	}
	b.FirstPart, b.Length, b.Renews = s.nextPart, goal-s.spent, s.lastRound < round
	result, err := s.timer.Run(b)
	s.lastRound = round
	s.nextPart += len(result.Slices)
	if result.CutShort {
		s.cutShort[round] = true
	}
	first := 0
	for i, one := range result.Slices {
		s.spent += one.Cost.Time
		if !s.Schedule.AwaitsCollection || one.Cost.Collector.Collections > 0 || i == len(result.Slices)-1 {
			s.segments = append(s.segments, newSegment(result.Slices[first:i+1], round))
			first = i + 1
		}
	}
	return result.WaitLeft, err
}
