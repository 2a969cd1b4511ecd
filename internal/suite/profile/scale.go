package profile

import "github.com/google/pprof/profile"

// work is the number of cases that every profile stands for. With a million,
// pprof's milliseconds read as nanoseconds a case.
const work = 1_000_000

// scaleToWork scales a profile of that many cases.
func scaleToWork(p *profile.Profile, cases int) {
	factor := work / float64(cases)
	p.Scale(factor)
	p.DurationNanos = int64(float64(p.DurationNanos) * factor)
}

// keepValues keeps the sample types from first up to end.
func keepValues(p *profile.Profile, first, end int) {
	p.SampleType = p.SampleType[first:end]
	for _, sample := range p.Sample {
		sample.Value = sample.Value[first:end]
	}
}

func total(p *profile.Profile, index int) (sum int64) {
	for _, sample := range p.Sample {
		sum += sample.Value[index]
	}
	return sum
}
