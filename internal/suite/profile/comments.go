package profile

import (
	"errors"
	"fmt"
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

const rowPattern = `(.+) on (\w+/\S+): (\d+) cases, scaled to 1000000`

var commentsPattern = regexp.MustCompile(`^` + rowPattern + `\nsamples: (\d+)$`)

// An origin is the row and sample count that a CPU profile's comments record.
type origin struct {
	impl, workload string
	samples        int
}

func parseComments(p *profile.Profile) (origin, error) {
	match := commentsPattern.FindStringSubmatch(strings.Join(p.Comments, "\n"))
	if match == nil {
		return origin{}, errors.New("its comments do not name one implementation and workload, and count its samples")
	}
	samples, err := strconv.Atoi(match[4])
	return origin{impl: match[1], workload: match[2], samples: samples}, err
}
