package profile

import "github.com/google/pprof/profile"

// scaledCases is the number of cases that every profile is scaled to. With a million,
// pprof's milliseconds read as nanoseconds per case.
const scaledCases = 1_000_000

// scaleToFixedCases scales p, which covers the given number of cases, to scaledCases.
func scaleToFixedCases(p *profile.Profile, cases int) {
	factor := scaledCases / float64(cases)
	p.Scale(factor)
	p.DurationNanos = int64(float64(p.DurationNanos) * factor)
}

// keepValues keeps only the sample types with indexes in [first, end).
func keepValues(p *profile.Profile, first, end int) {
	p.SampleType = p.SampleType[first:end]
	for _, sample := range p.Sample {
		sample.Value = sample.Value[first:end]
	}
}

// total returns the sum over all samples of the value at index.
func total(p *profile.Profile, index int) (sum int64) {
	for _, sample := range p.Sample {
		sum += sample.Value[index]
	}
	return sum
}
