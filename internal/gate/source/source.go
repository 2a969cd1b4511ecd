// Package source finds the functions in a Go file by its tokens alone. Unlike
// go/parser, that works for syntax from a later Go than boardbench was built with.
package source

import (
	"fmt"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// A File is what a Go file declares.
type File struct {
	Package string
	Funcs   []Func
}

// A Func is the declaration of a function or a method.
type Func struct {
	Name        string
	Receiver    string // as in "*Reader", without type parameters; "" for a function
	First, Last int    // lines
	HasBody     bool
	Code        string // without comments and spacing
}

type word struct {
	kind token.Token
	text string
	at   token.Position
}

// Scan reads a file. The only error is a comment or string without an end, which would hide what follows.
func Scan(name string, text []byte) (file File, err error) {
	lines := token.NewFileSet().AddFile(name, -1, len(text))
	var tokens scanner.Scanner
	tokens.Init(lines, text, func(at token.Position, message string) {
		if err == nil && strings.HasSuffix(message, "not terminated") {
			err = fmt.Errorf("%s: %s", at, message)
		}
	}, 0)
	var declaration []word
	depth := 0
	for {
		at, kind, literal := tokens.Scan()
		w := word{kind, literal, lines.PositionFor(at, false)}
		// Where brackets do not pair up, a func that starts a line still starts a declaration.
		restarts := kind == token.FUNC && w.at.Column == 1 && depth != 0 && startsFunc(tokens)
		if kind == token.EOF || kind == token.SEMICOLON && depth == 0 || restarts {
			file.add(declaration)
			declaration, depth = nil, 0
		}
		if kind == token.EOF {
			return file, err
		}
		if kind != token.SEMICOLON {
			declaration, depth = append(declaration, w), depth+nesting(kind)
		}
	}
}

// startsFunc tells a named function from a literal, by the next token of a copy of the scanner.
func startsFunc(tokens scanner.Scanner) bool {
	_, kind, _ := tokens.Scan()
	return kind == token.IDENT
}

func nesting(kind token.Token) int {
	switch kind {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

func (file *File) add(words []word) {
	if len(words) > 1 && words[0].kind == token.PACKAGE {
		file.Package = words[1].text
	}
	if len(words) < 2 || words[0].kind != token.FUNC {
		return
	}
	last := words[len(words)-1]
	f := Func{First: words[0].at.Line, Last: last.at.Line, HasBody: last.kind == token.RBRACE}
	rest := words[1:]
	if rest[0].kind == token.LPAREN {
		f.Receiver, rest = receiver(rest)
	}
	if len(rest) == 0 {
		return
	}
	var code strings.Builder
	for _, w := range words {
		fmt.Fprint(&code, w.kind, " ", w.text, " ")
	}
	f.Name, f.Code = rest[0].text, code.String()
	file.Funcs = append(file.Funcs, f)
}

// receiver returns the type in the parentheses that words start with, and what follows them.
func receiver(words []word) (name string, rest []word) {
	end, depth := 0, 0
	for end == 0 || end < len(words) && depth > 0 {
		depth += nesting(words[end].kind)
		end++
	}
	inside, pointer := words[:end], ""
	if parameters := slices.IndexFunc(inside, func(w word) bool { return w.kind == token.LBRACK }); parameters >= 0 {
		inside = inside[:parameters]
	}
	for _, w := range inside {
		switch w.kind {
		case token.MUL:
			pointer = "*"
		case token.IDENT:
			name = w.text
		}
	}
	return pointer + name, words[end:]
}
