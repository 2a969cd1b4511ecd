package verdict

// A Clock is what timed a row.
type Clock string

// The clocks.
const (
	WallClock Clock = "wall" // the sides alternated
	CPUClock  Clock = "cpu"  // the sides ran at once on one CPU, each timed by its own CPU clock
)

const (
	// LongerRunFactor is the factor by which N is larger in LongerOld and LongerNew.
	LongerRunFactor = 4
	// MaxOrders is the number of link orders at which sampling ends, whatever the budget.
	MaxOrders = 256
)

// Samples are a row's measurements in blocks. Each block is one observation in the
// statistical test. With Paired a block is a link order, and Old[k][i] and
// New[k][i] are a pair. With Files each sample is its own block.
type Samples struct {
	Old     [][]Sample `json:"old"`
	New     [][]Sample `json:"new"`
	Settled bool       `json:"settled"`          // sampling stopped early, at an interim analysis
	Clock   Clock      `json:"clock,omitempty"`  // the wall clock, if empty
	Sliced  bool       `json:"sliced,omitempty"` // the sides alternated in short time slices, on all CPUs

	// These are taken if the row seems to allocate more, to tell per-op from one-time allocations.
	LongerOld []Sample `json:"longer_old,omitempty"`
	LongerNew []Sample `json:"longer_new,omitempty"`
}

// Simultaneous reports whether both samples of each pair ran at once, and so saw the same noise.
func (s Samples) Simultaneous() bool { return s.Clock == CPUClock || s.Sliced }

// A Sample is one line of benchmark output.
type Sample struct {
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
