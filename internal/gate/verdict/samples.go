package verdict

import "slices"

// A Clock is what timed a row.
type Clock string

// The clocks.
const (
	WallClock Clock = "wall" // the sides took turns, or ran one after the other
	CPUClock  Clock = "cpu"  // the sides ran at once on one CPU, each timed by its own CPU clock
)

// MaxOrders is the number of link orders at which sampling ends, whatever the budget.
const MaxOrders = 256

// Samples are a row's measurements in blocks. Each block is one observation in the
// statistical test. With Paired a block is a link order, and Old[k][i] and
// New[k][i] are a pair from a short pass. With Files each sample is its own block.
type Samples struct {
	Old     [][]Sample `json:"old"`
	New     [][]Sample `json:"new"`
	Settled bool       `json:"settled"`          // sampling stopped early, at an interim analysis
	Clock   Clock      `json:"clock,omitempty"`  // the wall clock, if empty
	Sliced  bool       `json:"sliced,omitempty"` // the sides took turns, on all CPUs

	// Full has a pair from each full-length pass.
	// It is nil if the blocks above need no check at full length, as with Files and Comparison.Quick.
	Full *Pairs `json:"full,omitempty"`

	earlierSamples

	longer Pairs // if there is no Full, runs that serve only to tell one-time allocations from those of every op
}

// Pairs are samples of both sides. Old[k] and New[k] were taken together.
type Pairs struct {
	Old []Sample `json:"old"`
	New []Sample `json:"new"`
}

// Add adds a pair.
func (p *Pairs) Add(old, current Sample) { p.Old, p.New = append(p.Old, old), append(p.New, current) }

// Slice returns the pairs from i up to j.
func (p *Pairs) Slice(i, j int) Pairs { return Pairs{Old: p.Old[i:j:j], New: p.New[i:j:j]} }

// FullOrders returns the number of pairs at full length.
func (s Samples) FullOrders() int {
	if s.Full == nil {
		return 0
	}
	return len(s.Full.Old)
}

// Longest returns the pairs at full length as blocks, or s itself if it has none.
func (s Samples) Longest() Samples {
	if s.FullOrders() == 0 {
		return s
	}
	return Samples{Old: slices.Collect(slices.Chunk(s.Full.Old, 1)), New: slices.Collect(slices.Chunk(s.Full.New, 1))}
}

// Longer returns the runs with more ops than the blocks of s, if it has any, and how many times as many they have.
func (s Samples) Longer() (runs Pairs, factor float64) {
	runs = s.longer
	if s.FullOrders() > 0 {
		runs = *s.Full
	}
	if len(runs.New) == 0 || len(s.New) == 0 {
		return Pairs{}, 0
	}
	return runs, float64(runs.New[0].N) / float64(max(s.New[len(s.New)-1][0].N, 1))
}

// Simultaneous reports whether both samples of each pair ran at once, and so saw the same noise.
func (s Samples) Simultaneous() bool { return s.Clock == CPUClock || s.Sliced }

// A Sample is one line of benchmark output.
type Sample struct {
	N      int                `json:"n,omitempty"`
	Ns     float64            `json:"ns"` // 0 if the line has no time
	Allocs *float64           `json:"allocs,omitempty"`
	Bytes  *float64           `json:"bytes,omitempty"`
	Custom map[string]float64 `json:"custom,omitempty"`
}

// The units that go test reports by itself.
const (
	TimeUnit   = "ns/op"
	AllocsUnit = "allocs/op"
	BytesUnit  = "B/op"
)

// Set stores the value of a unit, which is spelled as benchmarks print it.
func (s *Sample) Set(unit string, value float64) {
	switch unit {
	case TimeUnit:
		s.Ns = value
	case AllocsUnit:
		s.Allocs = &value
	case BytesUnit:
		s.Bytes = &value
	default:
		if s.Custom == nil {
			s.Custom = map[string]float64{}
		}
		s.Custom[unit] = value
	}
}

// Get returns the value of a unit, if s has one.
func (s Sample) Get(unit string) (value float64, ok bool) {
	switch {
	case unit == TimeUnit:
		return s.Ns, s.Ns > 0
	case unit == AllocsUnit && s.Allocs != nil:
		return *s.Allocs, true
	case unit == BytesUnit && s.Bytes != nil:
		return *s.Bytes, true
	}
	value, ok = s.Custom[unit]
	return value, ok
}
