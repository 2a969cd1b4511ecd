//go:build !linux

package profile

import "time"

// A sampleTimer adds no samples outside Linux, so the times in the runtime's profile need no correction.
type sampleTimer struct{}

func startSampleTimer() *sampleTimer { return new(sampleTimer) }

func (*sampleTimer) followThread() {}

func (*sampleTimer) stop() time.Duration { return 0 }
