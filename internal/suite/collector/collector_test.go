package collector

import "testing"

func TestSizeStringIsExact(t *testing.T) {
	for text, want := range map[string]string{
		"0":       "0",
		"256MiB":  "256MiB",
		"1.5 mib": "1536KiB",
		"1GiB":    "1GiB",
		"10MB":    "10000000B",
	} {
		if got, err := ParseLiveHeap(text); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v, want %s", text, got, err, want)
		}
	}
}
