package measure

import (
	"cmp"
	"math"
	"time"

	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A series is a row's plan, and what its passes have shown so far.
type series struct {
	plan.Row
	judge.Progress // of samples, as of the last round
	samples        verdict.Samples
	newSample      *verdict.Sample // of an added row
	roughLogRatio  float64         // of its last pair, even if that was too short to keep
	short, full    attempts        // since its plan last changed
	inFamily       bool            // short runs found it touched, so it counts in the header's Family

	n        int           // the iterations of its next short sample
	maxN     int           // the iterations of a sample that was too long, or 0
	untimed  float64       // its work with the timer stopped, as a multiple of the timed work
	pairTime time.Duration // how long a short pair takes, with set-up
	missed   int           // in how many more samples the CPU clock missed much than it did not
	ranAfter int           // how many rows ran at full length before it, in its last full-length pass

	revised      bool // its plan has changed in this round, so the other passes of the round do not count
	failedInPair bool // and so its sides were separated
}

func (s *sampler) newSeries(p plan.Row) *series {
	r := &series{Row: p, inFamily: p.Status == plan.Touched}
	r.short.passesToExcuse, r.full.passesToExcuse = 100, 5
	if !s.header.Quick {
		r.samples.Full = new(verdict.Pairs)
	}
	old, current := p.Sides[side.Old].First, p.Sides[side.New].First
	r.pairTime = old.Took + current.Took + 2*s.Length.Time
	r.roughLogRatio = math.Log(max(current.Ns(), 1) / max(old.Ns(), 1))
	// The new side's first op includes its traps. Nothing is known yet of untimed work, so N starts small.
	const trapNs, maxFirstN = 100_000, 1000
	r.n = cmp.Or(s.Length.N, min(s.idealN(r, max(old.Ns(), current.Ns()-trapNs), 0), maxFirstN))
	s.assess(r)
	return r
}

// orders returns the number of link orders in which r has short samples.
func (r *series) orders() int { return len(r.samples.Old) }

// assess updates the Progress of rows.
func (s *sampler) assess(rows ...*series) {
	for _, r := range rows {
		r.Progress = s.rule.For(r.ID).Progress(r.samples)
		r.Undersampled = r.Undersampled || r.short.mayBlameChange() || r.full.mayBlameChange()
	}
}

func (r *series) isTouched() bool { return r.Status == plan.Touched }

func (r *series) isEnforced() bool { return r.AcceptedBy == "" && !r.Backup }

func (r *series) hasProbe() bool { return r.Sides[side.New].Package.Toolchain.HasProbe() }

func (r *series) isRevised() bool { return r.revised }

func (r *series) hasMoved() bool { return r.Moved || r.LooksWorse }

func (r *series) isSteady() bool { return !r.hasMoved() }

// lacksProof reports whether r looks worse, and needs more samples to be found so.
func (r *series) lacksProof() bool { return r.LooksWorse && r.Undersampled }

// wantsShort reports whether more short samples could change r's verdict.
func (r *series) wantsShort() bool {
	usable := r.isTouched() && (r.Agreement != judge.Disagrees || r.orders() == 0)
	isOpen := usable && !r.samples.Settled || r.isTouched() && r.short.mayBlameChange()
	return isOpen && r.orders() < verdict.MaxOrders && (!r.Backup || r.lacksShort())
}

// lacksShort reports whether r has too few short samples to be found slower.
func (r *series) lacksShort() bool { return r.OrdersNeeded > 0 }

// lacksFull reports whether r is touched, and is yet to get its first full-length pass.
func (r *series) lacksFull() bool {
	return r.isTouched() && !r.Backup && r.Agreement == judge.Unchecked
}

// wantsFull reports whether another full-length pass would make r's verdict surer.
func (r *series) wantsFull() bool {
	return r.lacksFull() || r.isTouched() && r.Agreement == judge.Unsure
}

// needsFull reports whether another full-length pass of r may show a regression.
func (r *series) needsFull() bool {
	hadSurprise := r.Status == plan.NotReached && r.samples.FullOrders() > 0
	return hadSurprise || r.isTouched() && (r.NeedsFull || r.full.mayBlameChange())
}

// awaitsCheck reports whether short runs of r did not reach the change, and it is yet to get a full-length pass.
func (r *series) awaitsCheck() bool {
	return r.Status == plan.NotReached && !r.Backup && r.Agreement == judge.Unchecked
}
