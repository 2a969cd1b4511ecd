// Package dep stands for a dependency.
package dep

// Dependency counts the bits that are set in values.
func Dependency(values []int) (count int) {
	for _, v := range values {
		for ; v != 0; v &= v - 1 {
			count++
		}
	}
	return count
}
