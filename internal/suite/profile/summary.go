package profile

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/google/pprof/profile"
)

// A Summary is a breakdown of a row's CPU time. It depends on the profile alone, and holds no file names.
type Summary struct {
	Workload   string // such as "shark/live"
	Impl       string
	Samples    int
	Shares     [numKinds]float64 // fraction of the time, indexed by Kind
	Stages     []Stage           // the largest first
	FlameGraph string            // SVG, usable as a file or inline in a page
}

// ReadSummary summarizes a *.cpu.pprof file that Files produced.
func ReadSummary(path string) (Summary, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Summary{}, err
	}
	summary, err := parseSummary(data)
	if err != nil {
		return Summary{}, fmt.Errorf("%s is not a CPU profile from boardbench profile: %w", path, err)
	}
	return summary, nil
}

func parseSummary(data []byte) (Summary, error) {
	p, err := profile.ParseData(data)
	if err != nil {
		return Summary{}, err
	}
	if len(p.SampleType) != 1 || p.SampleType[0].Type != "cpu" {
		return Summary{}, errors.New("its values are not scaled CPU time")
	}
	if slices.ContainsFunc(p.Sample, func(s *profile.Sample) bool { return s.Value[0] <= 0 }) {
		return Summary{}, errors.New("it has times of zero or less, as a difference of profiles does")
	}
	upgrade(p)
	o, err := parseComments(p)
	if err != nil {
		return Summary{}, err
	}

	summary := Summary{
		Workload:   o.workload,
		Impl:       o.impl,
		Samples:    o.samples,
		Stages:     stagesOf(p),
		FlameGraph: flameGraph(p, o),
	}
	for _, stage := range summary.Stages {
		summary.Shares[stage.Kind] += stage.Share
	}
	return summary, nil
}
