// Package exit maps errors to the command's exit codes.
package exit

import (
	"errors"
	"fmt"
)

// A finding is a result that the user must act on, such as a wrong answer or a
// regression, as opposed to a failure to get a result.
type finding struct{ error }

// Findingf returns an error whose Code is 1.
func Findingf(format string, args ...any) error { return finding{fmt.Errorf(format, args...)} }

// Code returns 0 for no error, 1 for a finding and 2 for anything else.
func Code(err error) int {
	if err == nil {
		return 0
	}
	if _, ok := errors.AsType[finding](err); ok {
		return 1
	}
	return 2
}
