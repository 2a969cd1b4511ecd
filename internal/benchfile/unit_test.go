package benchfile

import (
	"strings"
	"testing"
)

func TestIsRate(t *testing.T) {
	for units, want := range map[string]bool{
		"ops/s MB/s ops/sec ops/ms ops/us ops/µs ops/μs ops/ns B/NS req/min req/m req/h jobs/hour jobs/day":  true,
		"ops/msec ops/millisecond req/10ms ops/cpu-s ops/s/core ops/core/s ops_per_sec ops-per-ms opsPerSec": true,
		"items/s msgs/ms ms-rows/s qps RPS read-IOPS Mbps GFLOPS kHz M/s":                                    true,
		"ns/op ms/req p99-ms pause-ms/s ns/ms B/op hits/lookup ops ms steps misses/ops ns/items /":           false,
	} {
		for unit := range strings.FieldsSeq(units) {
			if IsRate(unit) != want {
				t.Errorf("%s: got %t", unit, !want)
			}
		}
	}
}
