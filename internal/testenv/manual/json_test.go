package manual

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/bisect"
	"github.com/boardbench/boardbench/internal/gate/history"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/suite/sweep"
	"github.com/boardbench/boardbench/internal/testenv"
)

// The examples hold only fields that exist, and between them every field that does.
func TestJSONExamplesMatchTheSchemas(t *testing.T) {
	schemas := map[string]reflect.Type{
		"run":     reflect.TypeFor[rank.Run](),
		"steps":   reflect.TypeFor[steps.Run](),
		"sweep":   reflect.TypeFor[sweep.Run](),
		"gogc":    reflect.TypeFor[collector.Run](),
		"compare": reflect.TypeFor[verdict.Comparison](),
		"history": reflect.TypeFor[history.Result](),
		"bisect":  reflect.TypeFor[bisect.Result](),
	}
	page := testenv.Read(t, filepath.Join(testenv.Root(t), "docs", "json.md"))
	examples := map[string]string{}
	for _, block := range fenced.FindAllStringSubmatch(page, -1) {
		title, body := block[2], block[3]
		examples[title] = regexp.MustCompile(`//.*`).ReplaceAllString(body, "")
	}
	for title, schema := range schemas {
		decoder := json.NewDecoder(strings.NewReader(examples[title]))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(reflect.New(schema).Interface()); err != nil {
			t.Errorf("the example of %s: %v", title, err)
		}
		for _, name := range fieldNames(schema) {
			if !strings.Contains(page, `"`+name+`":`) {
				t.Errorf("no example shows the field %q of %s", name, title)
			}
		}
	}
}

// fieldNames returns the JSON names in a type, at any depth. Raw samples are only for --merge, and are left out.
func fieldNames(schema reflect.Type) (names []string) {
	switch schema.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return fieldNames(schema.Elem())
	case reflect.Struct:
		if schema == reflect.TypeFor[verdict.Samples]() {
			return nil
		}
		for field := range schema.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "-" || !field.IsExported() {
				continue
			}
			if name != "" {
				names = append(names, name)
			}
			names = append(names, fieldNames(field.Type)...)
		}
	}
	return names
}
