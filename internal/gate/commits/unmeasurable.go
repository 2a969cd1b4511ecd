package commits

import (
	"errors"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// Broken is the reason why a commit that does not build cannot be measured.
const Broken = "it does not build"

// ErrMissingRow means that a commit cannot be compared on a row.
var ErrMissingRow = errors.New("it lacks the benchmark, or has another workload for it")

// A RowError reports that a row fails at a commit.
type RowError struct {
	Row string
	*verdict.Failure
}

func (e RowError) Error() string { return e.String() }

// Unmeasurable returns the reason for an error that is a commit's own fault, and "" for any other.
func Unmeasurable(err error) string {
	_, isBroken := errors.AsType[*build.Error](err)
	rowErr, rowFailed := errors.AsType[RowError](err)
	switch {
	case isBroken || rowFailed && rowErr.Build:
		return Broken
	case rowFailed:
		return "Benchmark" + rowErr.Row + " fails"
	case errors.Is(err, ErrMissingRow) || errors.Is(err, compare.ErrNothingMatched):
		return ErrMissingRow.Error()
	}
	return ""
}
