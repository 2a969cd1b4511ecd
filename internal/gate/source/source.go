// Package source finds the functions in a Go file by its tokens alone. Unlike
// go/parser, that works for syntax from a later Go than boardbench was built with.
package source

import (
	"fmt"
	"go/scanner"
	"go/token"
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

// A lexeme is a token with its text and position.
type lexeme struct {
	kind token.Token
	text string
	pos  token.Position
}

// Scan finds the declarations in a file. It ignores all syntax errors except an
// unterminated comment or string, which would hide the rest of the file.
func Scan(name string, text []byte) (file File, err error) {
	tokenFile := token.NewFileSet().AddFile(name, -1, len(text))
	onError := func(pos token.Position, message string) {
		if err == nil && strings.HasSuffix(message, "not terminated") {
			err = fmt.Errorf("%s: %s", pos, message)
		}
	}
	var s scanner.Scanner
	s.Init(tokenFile, text, onError, 0)
	var declaration []lexeme
	depth := 0
	for {
		pos, kind, literal := s.Scan()
		l := lexeme{kind: kind, text: literal, pos: tokenFile.PositionFor(pos, false)}
		endsDeclaration := kind == token.EOF || (kind == token.SEMICOLON && depth == 0)
		// Recover from unbalanced brackets at a named func in the first column.
		recovers := kind == token.FUNC && l.pos.Column == 1 && depth != 0 && nextIsIdent(s)
		if endsDeclaration || recovers {
			file.add(declaration)
			declaration = nil
			depth = 0
		}
		if kind == token.EOF {
			return file, err
		}
		if kind != token.SEMICOLON {
			declaration = append(declaration, l)
			depth += depthChange(kind)
		}
	}
}

// nextIsIdent peeks at the next token. s is a copy, so the caller's scanner does not advance.
func nextIsIdent(s scanner.Scanner) bool {
	_, kind, _ := s.Scan()
	return kind == token.IDENT
}

func depthChange(kind token.Token) int {
	switch kind {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

// add records a top-level declaration if it is a package clause or a function.
func (file *File) add(lexemes []lexeme) {
	if len(lexemes) > 1 && lexemes[0].kind == token.PACKAGE {
		file.Package = lexemes[1].text
	}
	if len(lexemes) < 2 || lexemes[0].kind != token.FUNC {
		return
	}
	last := lexemes[len(lexemes)-1]
	f := Func{
		First:   lexemes[0].pos.Line,
		Last:    last.pos.Line,
		HasBody: last.kind == token.RBRACE,
	}
	rest := lexemes[1:]
	if rest[0].kind == token.LPAREN {
		f.Receiver, rest = cutReceiver(rest)
	}
	if len(rest) == 0 {
		return
	}
	var code strings.Builder
	for _, l := range lexemes {
		fmt.Fprint(&code, l.kind, " ", l.text, " ")
	}
	f.Name = rest[0].text
	f.Code = code.String()
	file.Funcs = append(file.Funcs, f)
}

// cutReceiver parses the parenthesised receiver at the start of lexemes. It
// returns the receiver's type and the lexemes that follow.
func cutReceiver(lexemes []lexeme) (typeName string, rest []lexeme) {
	end := 1 // past the opening parenthesis
	for depth := 1; depth > 0 && end < len(lexemes); end++ {
		depth += depthChange(lexemes[end].kind)
	}
	pointer := ""
	for _, l := range lexemes[:end] {
		if l.kind == token.LBRACK {
			break // type parameters
		}
		switch l.kind {
		case token.MUL:
			pointer = "*"
		case token.IDENT:
			typeName = l.text
		}
	}
	return pointer + typeName, lexemes[end:]
}
