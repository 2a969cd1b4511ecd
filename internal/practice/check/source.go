package check

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSource = 4 << 20

// readSource returns a source file as plain UTF-8, whether it was saved as
// UTF-16 or CP949, and without the odd spaces that pasting from a page brings.
func readSource(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	raw, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxSource+1))
	if err != nil {
		return "", err
	}
	if len(raw) > maxSource {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB for a source file", path, maxSource>>20)
	}
	if !utf8.Valid(raw) {
		if raw, err = korean.EUCKR.NewDecoder().Bytes(raw); err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
	}
	return strings.NewReplacer("\u00a0", " ", "\u3000", " ", "\u200b", "", "\ufeff", "").Replace(string(raw)), nil
}

// pythonCoding finds an encoding declaration, which readSource has made untrue.
var pythonCoding = regexp.MustCompile(`\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+`)

var (
	javaProse = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`)
	javaToken = regexp.MustCompile(`[{}]|\bpackage\s+([^;\s]+)|(\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+([\pL\pN_$]+)|\bvoid\s+(main)\s*\(`)
)

// javaNames returns the name that javac requires of the file, and the class
// that has the main method, or "" if none has.
func javaNames(source string) (file, main string) {
	var pkg, declared string
	var open []string // the class that each open brace began, or ""
	for _, token := range javaToken.FindAllStringSubmatch(javaProse.ReplaceAllString(source, " "), -1) {
		switch {
		case token[0] == "{":
			open, declared = append(open, declared), ""
		case token[0] == "}":
			open = open[:max(len(open)-1, 0)]
		case token[1] != "":
			pkg = token[1] + "."
		case token[3] != "":
			if declared = token[3]; token[2] != "" && len(open) == 0 {
				file = declared
			}
		case len(open) > 0 && (main == "" || open[0] == file && len(open) == 1):
			main = pkg + strings.Join(open, "$")
		}
	}
	return cmp.Or(file, "Main"), main
}
