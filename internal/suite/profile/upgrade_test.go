package profile

import "testing"

func TestUpgradeRecoversTheSampleCount(t *testing.T) {
	p := runtimeProfile(searchHits)
	keepValues(p, nanosecondsIndex, nanosecondsIndex+1)
	scaleToFixedCases(p, 3_000_000)
	p.Comments = []string{"hybrid on shark/live: 3000000 cases, scaled to 1000000"}
	if got, err := readBack(t, encoded(t, p)); err != nil || got.Samples != 100 {
		t.Errorf("%d samples, %v; want 100", got.Samples, err)
	}
}
