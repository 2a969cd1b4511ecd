package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func TestRowsNamed(t *testing.T) {
	all := []verdict.ID{
		{Package: "m/json", Name: "Decode/1k"},
		{Package: "m/json", Name: "Decode/2k"},
		{Package: "m/xml", Name: "Decode"},
		{Package: "m/xml", Name: "Encode"},
		{Package: "m/xml", Name: "EncodeAll"},
		{Package: "m/xml", Name: "Get//a"},
		{Package: "m/xml", Name: "Get//a/1"},
		{Package: "m/a/util", Name: "Sort"},
		{Package: "m/b/util", Name: "Sort"},
		{Package: "util", Name: "Sort"},
	}
	// Each name maps to its rows, or to the start of the error.
	for name, want := range map[string]string{
		"Decode":                "several packages",
		"json.Decode":           "[{m/json Decode/1k} {m/json Decode/2k}]",
		"m/json.Decode/2k":      "[{m/json Decode/2k}]",
		"Decode/1k":             "[{m/json Decode/1k}]",
		"xml.BenchmarkDecode":   "[{m/xml Decode}]",
		"BenchmarkEncode":       "[{m/xml Encode}]",
		"Get//a":                "[{m/xml Get//a}]",
		"a/util.Sort":           "[{m/a/util Sort}]",
		"util.Sort":             "[{util Sort}]",
		"m":                     "no row",
		"son.Decode":            "no row",
		"json.BenchmarkDecoder": "no row",
	} {
		ids, err := rowsNamed(name, all)
		if err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got error %q, want %s", name, err, want)
		}
		if err == nil && fmt.Sprint(ids) != want {
			t.Errorf("%s: got %v, want %s", name, ids, want)
		}
	}
}
