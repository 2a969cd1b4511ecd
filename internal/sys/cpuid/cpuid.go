// Package cpuid finds the features of an x86-64 CPU that x/sys/cpu leaves out.
// On other CPUs, and with the purego tag, it finds none.
package cpuid

// HasRDTSCP reports whether that instruction can be used. Some hypervisors hide it.
func HasRDTSCP() bool {
	const leaf, bit = 0x8000_0001, 1 << 27 // every x86-64 CPU has this leaf
	_, _, dx := ask(leaf)
	return dx&bit != 0
}

// HasSHA reports whether the CPU has the SHA instructions.
func HasSHA() bool {
	const leaf, bit = 7, 1 << 29
	lastLeaf, _, _ := ask(0)
	_, bx, _ := ask(leaf)
	return lastLeaf >= leaf && bx&bit != 0
}
