//go:build !amd64 || purego

package latency

func hasRDTSCP() bool { return false }
