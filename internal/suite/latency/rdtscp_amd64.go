//go:build !purego

package latency

// hasRDTSCP asks the CPU. Some hypervisors hide the instruction, and hrtime does not check for it.
func hasRDTSCP() bool
