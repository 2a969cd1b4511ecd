//go:build !purego

package vector

import (
	"testing"

	"github.com/klauspost/cpuid/v2"
)

func TestGroupCountDependsOnCPUModel(t *testing.T) {
	for _, test := range []struct {
		core                string
		vendor              cpuid.Vendor
		family, model, want int
	}{
		{"Haswell", cpuid.Intel, 6, 0x3f, 1},
		{"Skylake", cpuid.Intel, 6, 0x55, 1},
		{"Cannon Lake", cpuid.Intel, 6, 0x66, 1},
		{"Ice Lake", cpuid.Intel, 6, 0x6a, 2},
		{"a later Intel family", cpuid.Intel, 0x13, 0x55, 2},
		{"Excavator", cpuid.AMD, 0x15, 0x60, 1},
		{"Zen", cpuid.AMD, 0x17, 0x01, 1},
		{"Zen 2", cpuid.AMD, 0x17, 0x31, 2},
		{"Zen 3", cpuid.AMD, 0x19, 0x01, 2},
		{"another vendor's", cpuid.VendorUnknown, 6, 0x55, 2},
	} {
		if got := groupsFor(test.vendor, test.family, test.model); got != test.want {
			t.Errorf("%s: got %d groups, want %d", test.core, got, test.want)
		}
	}
}
