package measure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// shortRound takes short passes of rows in the same few new link orders.
func (s *sampler) shortRound(ctx context.Context, rows []*series) error {
	s.Progress(fmt.Sprintf("link order %d, %s of %d in doubt",
		rows[0].orders()+1, ui.Count(len(rows), "row"), s.rule.Family))
	count := len(s.CPUs) // which keeps every core busy, unless a row would skip an interim analysis
	for _, r := range rows {
		count = min(count, judge.OrdersUntilNextInterim(r.samples))
	}
	orders, err := s.link(ctx, rows, count)
	if err != nil {
		return err
	}
	// More passes of a link order are worthwhile if they cost little beside
	// linking. They gain most for the rows that are nearer the threshold than no change.
	near := seq.Filter(rows, func(r *series) bool { return math.Abs(r.LogRatio) > s.rule.For(r.ID).Threshold/2 })
	repeats, nearRepeats := s.repeatsIn(s.linkTime*2/3, rows), s.repeatsIn(s.linkTime, near)
	var passes []*pass
	for i := range 1 + repeats + nearRepeats {
		chosen := rows
		if i > repeats {
			chosen = near
		}
		for k, order := range orders {
			passes = append(passes, s.shortPasses(chosen, pass{order: order, block: k})...)
		}
	}
	return s.runShort(ctx, rows, passes, count)
}

// lookAt takes one short pair of each of rows, as go test links them. The rows are divided among the CPUs.
func (s *sampler) lookAt(ctx context.Context, rows []*series) error {
	var passes []*pass
	for part := range slices.Chunk(rows, (len(rows)+len(s.CPUs)-1)/len(s.CPUs)) {
		passes = append(passes, s.shortPasses(part, pass{order: linkOrder{}})...)
	}
	return s.runShort(ctx, rows, passes, 1)
}

func (s *sampler) shortPasses(rows []*series, template pass) []*pass {
	return s.passesOf(rows, template, func(r *series) probe.Pairing { return r.Pairing })
}

// runShort runs the short passes of rows in count link orders, and adds a block of samples for each of those.
func (s *sampler) runShort(ctx context.Context, rows []*series, passes []*pass, count int) error {
	blocks := map[*series][]verdict.Pairs{}
	for _, r := range rows {
		blocks[r] = make([]verdict.Pairs, count)
	}
	err := s.runPasses(ctx, passes, func(p *pass, r *series, results [2]runner.Result) {
		if s.adjust(r, results) {
			blocks[r][p.block].Add(results[side.Old].Sample(), results[side.New].Sample())
		}
	})
	for _, r := range rows {
		if !r.revised {
			s.addBlocks(r, blocks[r])
		}
	}
	s.assess(rows...)
	return err
}

// repeatsIn returns how many short passes of rows fit into d, up to four.
func (s *sampler) repeatsIn(d time.Duration, rows []*series) int {
	return int(min(d/max(s.shortTime(rows...), 1), 4))
}

func (s *sampler) addBlocks(r *series, blocks []verdict.Pairs) {
	r.samples.Clock, r.samples.Sliced = verdict.WallClock, r.Pairing == probe.Turns
	if r.Pairing == probe.OneCPU {
		r.samples.Clock = verdict.CPUClock
	}
	rule := s.rule.For(r.ID)
	for _, block := range blocks {
		if len(block.Old) > 0 {
			r.samples.Old, r.samples.New = append(r.samples.Old, block.Old), append(r.samples.New, block.New)
			r.samples.Settled = r.samples.Settled && r.short.mayBlameChange() || rule.Settled(r.samples)
		}
	}
	// Even with --quick, only full length tells a one-time allocation from one in every op.
	if r.samples.Full == nil && rule.AllocatesMore(r.samples) {
		r.samples.Full = new(verdict.Pairs)
	}
}

// adjust fits r's next short samples to a pair of results, and reports whether those are worth keeping.
func (s *sampler) adjust(r *series, results [2]runner.Result) bool {
	// The collector's worker can take a quarter of the time, the runtime's
	// monitor about runtimeNs in a burst, and a hypervisor any single sample.
	const maxMissed, runtimeNs, samplesToTell = 0.25, 500_000, 3
	var ns, bytes, missed float64
	r.pairTime, r.roughLogRatio = 0, math.Log(results[side.New].Ns()/results[side.Old].Ns())
	for _, result := range results {
		ns = max(ns, result.Ns()+result.Values[probe.Missed])
		bytes = max(bytes, result.Values[verdict.BytesUnit])
		missed = max(missed, (result.Values[probe.Missed]-runtimeNs/float64(result.N))/result.Ns())
		r.pairTime += result.Took
	}
	if r.Pairing == probe.OneCPU {
		r.pairTime /= 2 // each side's time includes the other's
	}
	n := results[side.Old].N
	timed := max(ns*float64(n), 1)
	// The margins keep noise from being taken for untimed work.
	r.untimed = max(float64(r.pairTime/2-3*setUpTime(r)-s.Length.Time)/timed-2, 0)
	if s.Length.N == 0 {
		r.resize(n, s.idealN(r, ns, bytes))
	}
	r.missed += cmp.Compare(missed, maxMissed)
	if r.Pairing == probe.OneCPU && r.missed >= samplesToTell {
		r.separate(probe.Turns)
	}
	return r.n <= n || 10*timed >= float64(s.Length.Time)
}

// resize moves r.n towards ideal, after a sample of n iterations, unless it is near enough.
// It shrinks only once: a benchmark that works in batches may do nothing with the smaller N.
func (r *series) resize(n, ideal int) {
	const maxGrowth = 100 // as in go test
	if ideal > 2*r.n {
		r.n = min(ideal, maxGrowth*n, cmp.Or(r.maxN, ideal))
	} else if 2*ideal < n && r.maxN == 0 {
		r.n, r.maxN = ideal, n
	}
}

// setUpTime returns a bound on the fixed cost of one call of r: its own, its parent's and that of starting the process.
func setUpTime(r *series) time.Duration {
	b := r.Sides[side.New]
	total := max(b.First.Took, r.Sides[side.Old].First.Took)
	isSibling := func(other runner.Result) bool { return runner.Function(other.Name) == runner.Function(b.Name) }
	if len(b.Earlier) > 0 { // the first row of a process or of a function has their set-up
		total += b.Earlier[0].Took + b.Earlier[max(slices.IndexFunc(b.Earlier, isSibling), 0)].Took
	}
	return total
}

// idealN returns the N for r's short samples, if an op takes ns and allocates bytes.
func (s *sampler) idealN(r *series, ns, bytes float64) int {
	const (
		maxN           = 1e9     // go test's limit
		gcTriggerBytes = 1 << 20 // about what a fresh process allocates before its first collection
	)
	length := s.shortLength(r)
	// One collection more or fewer has too much weight in a few, and so has one turn.
	if r.Pairing != probe.OneCPU || float64(length)/ns*bytes >= gcTriggerBytes {
		length *= 3
	}
	n := min(math.Round(float64(length)/ns), maxN)
	return max(int(n), 1)
}

func (s *sampler) shortLength(r *series) time.Duration {
	return limitUntimed(s.Length.Time, r.untimed/2)
}

// maxUntimedShare is the most untimed work that a sample may have, as a multiple of its usual length.
// A row that stops its timer in every op can take a thousand times its benchtime.
const maxUntimedShare = 4

func limitUntimed(length time.Duration, untimed float64) time.Duration {
	return time.Duration(float64(length) * min(maxUntimedShare/untimed, 1))
}
