package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// A printable is a command's result, which can also be JSON.
type printable interface {
	Text(ui.Style) string
	Markdown() string
}

func (a app) printAs(format string, result printable) error {
	switch format {
	case "markdown":
		return a.print(result.Markdown())
	case "json":
		return a.jsonEncoder().Encode(result)
	}
	return a.print(result.Text(a.style()))
}

func (a app) jsonEncoder() *json.Encoder {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	return encoder
}

func (a app) print(text string) error {
	_, err := io.WriteString(a.stdout, text)
	return err
}

// checkOutput refuses an output that is one of the inputs, by whatever name. An input of "-" is standard input.
func (a app) checkOutput(output string, inputs ...string) error {
	target, err := os.Stat(output)
	if err != nil || !target.Mode().IsRegular() {
		return nil //nolint:nilerr // there is no file to destroy
	}
	for _, input := range inputs {
		source, err := os.Stat(input)
		if file, ok := a.stdin.(*os.File); ok && input == "-" {
			source, err = file.Stat()
		}
		if err == nil && os.SameFile(source, target) {
			return fmt.Errorf("%s is also an input, and would be overwritten: choose another output", output)
		}
	}
	return nil
}
