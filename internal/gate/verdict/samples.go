package verdict

import (
	"cmp"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/stats"
)

// A Clock is what timed a row.
type Clock string

// The clocks.
const (
	WallClock Clock = "wall" // the sides took turns
	CPUClock  Clock = "cpu"  // the sides ran at once on one CPU, each by its own clock
)

// Longer is how many times larger N is in a row's longer samples.
const Longer = 4

// Samples are a row's measurements in blocks, a block being the unit of the
// test. With Paired a block is a link order, and Old[k][i] was taken with or next
// to New[k][i]. With Files each sample is a block.
type Samples struct {
	Old     [][]Sample `json:"old"`
	New     [][]Sample `json:"new"`
	Settled bool       `json:"settled"`         // sampling stopped early, at a look
	Clock   Clock      `json:"clock,omitempty"` // the wall clock, if empty

	// These are taken if the row seems to allocate more.
	LongerOld []Sample `json:"longer_old,omitempty"`
	LongerNew []Sample `json:"longer_new,omitempty"`
}

// A Sample is one line of benchmark output.
type Sample struct {
	Ns     float64            `json:"ns"` // 0 if the line has no time
	Allocs *float64           `json:"allocs,omitempty"`
	Bytes  *float64           `json:"bytes,omitempty"`
	Custom map[string]float64 `json:"custom,omitempty"`
}

// The units that go test reports by itself.
const (
	timeUnit   = "ns/op"
	allocsUnit = "allocs/op"
	bytesUnit  = "B/op"
)

// Set gives s a figure, in a unit as benchmarks print it.
func (s *Sample) Set(unit string, value float64) {
	switch unit {
	case timeUnit:
		s.Ns = value
	case allocsUnit:
		s.Allocs = &value
	case bytesUnit:
		s.Bytes = &value
	default:
		if s.Custom == nil {
			s.Custom = map[string]float64{}
		}
		s.Custom[unit] = value
	}
}

// Get is the reverse of Set.
func (s Sample) Get(unit string) (value float64, ok bool) {
	switch {
	case unit == timeUnit:
		return s.Ns, s.Ns > 0
	case unit == allocsUnit && s.Allocs != nil:
		return *s.Allocs, true
	case unit == bytesUnit && s.Bytes != nil:
		return *s.Bytes, true
	}
	value, ok = s.Custom[unit]
	return value, ok
}

// medianOf returns the median of a unit over the samples that have it.
func medianOf(samples []Sample, unit string) (float64, bool) {
	var values []float64
	for _, sample := range samples {
		if value, ok := sample.Get(unit); ok {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return 0, false
	}
	return stats.Median(values), true
}

// byBlock returns the median of a unit in each block that has it.
func byBlock(blocks [][]Sample, unit string) (medians []float64) {
	for _, block := range blocks {
		if median, ok := medianOf(block, unit); ok {
			medians = append(medians, median)
		}
	}
	return medians
}

func (s *Samples) medians(unit string) *Medians {
	before, after := byBlock(s.Old, unit), byBlock(s.New, unit)
	if before == nil || after == nil {
		return nil
	}
	return &Medians{stats.Median(before), stats.Median(after)}
}

// logRatios gives one figure for each link order. Its samples share the link order's
// luck, so counting each of them would overstate the evidence.
func (s *Samples) logRatios() (ratios []float64) {
	for k := range s.Old {
		if s.Clock != CPUClock {
			ratios = append(ratios, math.Log(fastest(s.New[k])/fastest(s.Old[k])))
			continue
		}
		var pairs []float64 // each has shared its noise
		for i := range s.Old[k] {
			pairs = append(pairs, math.Log(s.New[k][i].Ns/s.Old[k][i].Ns))
		}
		ratios = append(ratios, stats.Median(pairs))
	}
	return ratios
}

// fastest returns a block's least time. A busy neighbour only ever adds time,
// so of samples taken apart, that one says most about the code.
func fastest(block []Sample) float64 {
	return slices.MinFunc(block, func(a, b Sample) int { return cmp.Compare(a.Ns, b.Ns) }).Ns
}

func fastestOfEach(blocks [][]Sample) (times []float64) {
	for _, block := range blocks {
		times = append(times, fastest(block))
	}
	return times
}

func logs(values []float64) (logarithms []float64) {
	for _, value := range values {
		logarithms = append(logarithms, math.Log(value))
	}
	return logarithms
}
