package profile

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"
)

var rowCommentAlone = regexp.MustCompile(`^` + rowPattern + `$`)

// upgrade gives a CPU profile of an earlier release today's form.
// One that lacks the count of samples gets it back, by undoing the scaling.
func upgrade(p *profile.Profile) {
	match := rowCommentAlone.FindStringSubmatch(strings.Join(p.Comments, "\n"))
	if match == nil || p.Period <= 0 {
		return
	}
	cases, _ := strconv.ParseFloat(match[3], 64) // the pattern admits only digits
	cpuTime := float64(total(p, 0)) * cases / scaledCases
	p.Comments = append(p.Comments, samplesComment(int(math.Round(cpuTime/float64(p.Period)))))
}
