package verdict

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestRedactedMovesEveryQuotationOut(t *testing.T) {
	c := &Comparison{
		Rows: []Row{
			{Failure: &Failure{Summary: "it failed", Output: "  secret 1"}},
			{Note: "it was skipped", SkipMessage: "secret 2"},
			{Why: &Why{Notes: []string{"weak: it is noisy.", "there is no profile:\n  it failed:\n  secret 3"}}},
		},
		Failures: []string{"new.txt:3: the run failed: panic: secret 5"},
		Backups:  []Row{{Failure: &Failure{Output: "  secret 4"}}},
	}
	before, _ := json.Marshal(c)
	redacted, removed := c.Redacted()
	after, _ := json.Marshal(c)
	text, _ := json.Marshal(redacted)
	if strings.Contains(string(text), "secret") || !strings.Contains(string(text), "it is noisy") {
		t.Errorf("got %s", text)
	}
	if got := strings.Join(removed, "\n"); strings.Count(got, "secret") != 5 {
		t.Errorf("removed %q", got)
	}
	if string(before) != string(after) {
		t.Errorf("the original has become %s", after)
	}
}
