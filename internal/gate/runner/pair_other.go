//go:build !linux

package runner

import (
	"errors"

	"github.com/boardbench/boardbench/internal/gate/probe"
)

func startPair(probe.Pairing, Job) (members [2]member, stop func(), err error) {
	return members, nil, errors.New("that needs Linux")
}
