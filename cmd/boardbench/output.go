package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// A printable is a command's result. It can be printed as text, Markdown or JSON.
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

// refuseOverwrite returns an error if output is the same file as one of the inputs,
// even under another name. The input "-" is standard input.
func (a app) refuseOverwrite(output string, inputs ...string) error {
	target, err := os.Stat(output)
	if err != nil || !target.Mode().IsRegular() {
		return nil //nolint:nilerr // there is no file to overwrite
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

// writeFiles writes files, unless that would overwrite one of the inputs.
func (a app) writeFiles(files []atomicfile.File, inputs ...string) error {
	for _, file := range files {
		if err := a.refuseOverwrite(file.Path, inputs...); err != nil {
			return err
		}
	}
	return atomicfile.WriteAll(files...)
}
