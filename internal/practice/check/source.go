package check

import (
	"cmp"
	"os"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/lazy"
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
	plainSpaces := strings.NewReplacer("\u00a0", " ", "\u3000", " ", "\u200b", "", "\ufeff", "")
	return plainSpaces.Replace(string(text.FromLegacy(raw))), err
}

// pythonCoding finds an encoding declaration, which is wrong once readSource has converted the file.
var pythonCoding = lazy.Regexp(`\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+`)

var (
	javaCommentOrLiteral = lazy.Regexp(`(?s)/\*.*?\*/|//[^\n]*|""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`)
	javaToken            = lazy.Regexp(`[{}]` +
		`|\bpackage\s+([^;\s]+)` +
		`|(\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+([\pL\pN_$]+)` +
		`|\bvoid\s+(main)\s*\(`)
)

// javaNames returns the name that javac requires of the file, and the class
// that has the main method, or "" if none has.
func javaNames(source string) (file, main string) {
	var pkg, declared string
	var open []string // the class that each open brace began, or ""
	code := javaCommentOrLiteral().ReplaceAllString(source, " ")
	for _, token := range javaToken().FindAllStringSubmatch(code, -1) {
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
