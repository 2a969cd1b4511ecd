package compare

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/testenv"
)

func TestOnlyExpiredSamplesAreRemovedFromTheCache(t *testing.T) {
	home := t.TempDir()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, home)
	}
	out, err := NewOutInCache()
	if err != nil {
		t.Fatal(err)
	}
	parent := filepath.Dir(out)
	tests := []struct {
		name     string
		days     int
		wantKept bool
	}{{"20200101-000000.000", 8, false}, {"20200102-000000.000", 6, true}, {"notes", 8, true}}
	for _, test := range tests {
		dir := filepath.Dir(testenv.Write(t, parent, test.name+"/old.txt", ""))
		if err := os.Chtimes(dir, time.Time{}, time.Now().AddDate(0, 0, -test.days)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := NewOutInCache(); err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		if kept := tree.Exists(filepath.Join(parent, test.name)); kept != test.wantKept {
			t.Errorf("%s, after %d days: kept is %t", test.name, test.days, kept)
		}
	}
}
