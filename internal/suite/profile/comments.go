package profile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/suite"
)

func rowComment(row suite.Row, cases int) string {
	return fmt.Sprintf("%s on %s: %d cases, scaled to %d", row.Impl.Name, row.Workload, cases, scaledCases)
}

func samplesComment(samples int) string { return fmt.Sprintf("samples: %d", samples) }

var commentsPattern = regexp.MustCompile(`^(.+) on (\w+/\S+): (\d+) cases, scaled to 1000000(?:\nsamples: (\d+))?$`)

// An origin is the row and sample count that a CPU profile's comments record.
type origin struct {
	impl, workload string
	samples        int
}

func parseComments(p *profile.Profile) (origin, error) {
	match := commentsPattern.FindStringSubmatch(strings.Join(p.Comments, "\n"))
	if match == nil {
		return origin{}, errors.New("its comments do not name one implementation and workload")
	}
	impl, workload, casesText, samplesText := match[1], match[2], match[3], match[4]
	if samplesText != "" {
		samples, err := strconv.Atoi(samplesText)
		return origin{impl, workload, samples}, err
	}

	// Some released files lack the sample count. Recover it by undoing the scaling.
	cases, err := strconv.ParseFloat(casesText, 64)
	if err != nil || p.Period <= 0 {
		return origin{}, errors.New("it does not say how many samples it has")
	}
	cpuTime := float64(total(p, 0)) * cases / scaledCases
	samples := int(math.Round(cpuTime / float64(p.Period)))
	return origin{impl, workload, samples}, nil
}
