package check

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/text"
)

const maxSourceMiB = 4

// readSource returns a source file as plain UTF-8, whether it was saved as
// UTF-16 or CP949, and without the special spaces found in text pasted from a web page.
func readSource(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	raw, err := text.ReadAll(f, path, maxSourceMiB)
	if err != nil {
		return "", err
	}
	source, err := text.FromCP949(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return strings.NewReplacer("\u00a0", " ", "\u3000", " ", "\u200b", "", "\ufeff", "").Replace(source), nil
}

// declareUTF8 corrects the encoding declaration of Python source, which is wrong once readSource has converted it.
func declareUTF8(source string) string {
	coding := regexp.MustCompile(`\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+`)
	return coding.ReplaceAllString(source, "${1}utf-8")
}

// javaNames returns the name that javac requires of the file, and the class
// that has the main method, or "" if none has.
func javaNames(source string) (file, main string) {
	commentOrLiteral := regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`)
	tokens := regexp.MustCompile(`[{}]` +
		`|\bpackage\s+([^;\s]+)` +
		`|(\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+([\pL\pN_$]+)` +
		`|\bvoid\s+(main)\s*\(`)

	var pkg, declared string
	var open []string // the class that each open brace began, or ""
	code := commentOrLiteral.ReplaceAllString(source, " ")
	for _, token := range tokens.FindAllStringSubmatch(code, -1) {
		switch {
		case token[0] == "{":
			open = append(open, declared)
			declared = ""
		case token[0] == "}":
			open = open[:max(len(open)-1, 0)]
		case token[1] != "":
			pkg = token[1] + "."
		case token[3] != "":
			declared = token[3]
			if isPublic := token[2] != ""; isPublic && len(open) == 0 {
				file = declared
			}
		case len(open) > 0 && (main == "" || open[0] == file && len(open) == 1):
			main = pkg + strings.Join(open, "$")
		}
	}
	return cmp.Or(file, "Main"), main
}
