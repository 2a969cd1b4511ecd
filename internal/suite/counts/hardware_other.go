//go:build !linux

package counts

import (
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

func countWithHardware([]suite.Row, ui.Progress) ([]PerCase, error) {
	return nil, UnavailableError{"hardware counters are read on Linux only"}
}
