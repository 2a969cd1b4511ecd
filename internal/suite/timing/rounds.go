package timing

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/suite/burst"
)

// sample runs rounds until no group needs another.
func (r *run) sample() error {
	pending := slices.Clone(r.groups)
	for round := 1; len(pending) > 0; round++ {
		r.showProgress(round)
		began := time.Now()
		if err := r.replaceWorkers(round); err != nil {
			return err
		}
		runtime.GC() // so that none starts during a burst in this process
		if err := r.round(pending); err != nil {
			return err
		}
		switch {
		case r.endsWithBudget && time.Since(r.began)+time.Since(began) > r.Budget:
			return nil
		case round < r.Rounds:
		case r.IsPrecise == nil || time.Since(r.began) >= r.Budget:
			return nil
		default:
			level := r.idleLevel()
			pending = slices.DeleteFunc(pending, func(g *group) bool {
				return r.IsPrecise(g.results(level, r.config, false))
			})
		}
	}
	return nil
}

func (r *run) showProgress(round int) {
	if round <= r.Rounds {
		done := float64(round-1) / float64(r.Rounds)
		r.Progress.Show(done, fmt.Sprintf("sample %d of %d", round, r.Rounds))
		return
	}
	budgetUsed := float64(time.Since(r.began)) / float64(r.Budget)
	r.Progress.Show(budgetUsed, fmt.Sprintf("sample %d, for precision", round))
}

// linkOrderOf returns the index of the link order that a round uses. The rounds
// of one order lie far apart, so that some of them are likely to find an idle core.
func linkOrderOf(round, orders int) int { return (round - 1) % orders }

// replaceWorkers starts new workers for the rows that change their link order with each round.
// It also does where the collector is off: only a new process both frees that heap, and gets its pages from the OS.
func (r *run) replaceWorkers(round int) error {
	isReplaced := func(k workerKey) bool { return round > 1 && (k.program != "" || neverCollects(k.setting.GOGC)) }
	if err := r.workers.stop(isReplaced); err != nil {
		return err
	}
	for _, s := range r.series() {
		if _, hasWorker := s.timer.(workerTimer); hasWorker && isReplaced(s.workerKey(round)) {
			if err := r.workers.assign(s, round); err != nil {
				return err
			}
		}
	}
	return nil
}

// round adds one sample's worth of slices to each row of groups, in interleaved bursts.
func (r *run) round(groups []*group) (err error) {
	level := r.idleLevel()
	bursts := max(int(r.Length.Time/burst.Time), 1)
	timePerBurst := r.Length.Time / time.Duration(bursts)
	for count := 1; count <= bursts; count++ {
		for _, g := range groups {
			// The goal is cumulative, so a row that overran earlier skips bursts until the others catch up.
			goal := time.Duration(g.rounds)*r.Length.Time + time.Duration(count)*timePerBurst
			// In a fixed order, a row would always inherit the cache and predictor state of the same row.
			for _, i := range rand.Perm(len(g.rows)) {
				r.Wait, err = g.rows[i].runBurst(goal, g.rounds+1, burst.Request{IdleLevel: level, Wait: r.Wait})
				if err != nil {
					return err
				}
			}
		}
	}
	for _, g := range groups {
		g.rounds++
	}
	return nil
}

// idleLevel estimates the reading of an idle core from all slices so far.
func (r *run) idleLevel() burst.Contention {
	var readings []burst.Contention
	for _, s := range r.series() {
		for _, one := range slicesOf(s.segments) {
			readings = append(readings, max(one.Before, one.After))
		}
	}
	return idleLevel(readings)
}
