package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func TestWhatATrailerNames(t *testing.T) {
	var all []verdict.ID
	for row := range strings.FieldsSeq("m/json:Decode/1k m/json:Decode/2k m/xml:Decode m/xml:Encode m/xml:EncodeAll m/xml:Get//a m/xml:Get//a/1 m/a/util:Sort m/b/util:Sort util:Sort") {
		pkg, name, _ := strings.Cut(row, ":")
		all = append(all, verdict.ID{Package: pkg, Name: name})
	}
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
		if ids, err := rowsNamed(name, all); err == nil && fmt.Sprint(ids) != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, %v; want %s", name, ids, err, want)
		}
	}
}
