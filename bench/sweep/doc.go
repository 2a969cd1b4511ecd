// Package sweep holds the benchmarks that vary the size of the problem, and the
// settings of the garbage collector. They are those of boardbench run --sweep and --gogc.
//
// They are apart from package bench because they are slow to set up: they draw
// their own cases, or build a heap.
package sweep
