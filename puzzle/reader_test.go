package puzzle_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/testenv"
	"github.com/boardbench/boardbench/puzzle"
)

// parsed is all that a reader gave: the cases in judge format, and the expected answers by case.
type parsed struct {
	cases    []string
	answers  []int
	expected map[int]int
	err      error
}

type parser func(io.Reader) parsed

func parserOf[C puzzle.Case](p suite.Puzzle[C], solve bool) parser {
	return func(in io.Reader) parsed {
		got := parsed{expected: map[int]int{}}
		for r := p.NewReader(in, "f"); ; {
			c, err := r.Read()
			if errors.Is(err, io.EOF) {
				return got
			}
			if err != nil {
				got.err = err
				return got
			}
			got.err = c.Validate()
			if got.err != nil {
				return got
			}
			if e, ok := r.Expected(); ok {
				got.expected[len(got.cases)] = e.Answer
			}
			got.cases = append(got.cases, c.String())
			if solve {
				answer, _ := p.Oracle(c)
				got.answers = append(got.answers, answer)
			}
		}
	}
}

var (
	readBoards = parserOf(suite.Shark(), false)
	readGames  = parserOf(suite.Stacks(), false)
)

func eachPuzzle(t *testing.T, test func(t *testing.T, read parser, cases []string)) {
	r := draw.Seeded(1)
	var boards, games []string
	for range 12 {
		boards = append(boards, draw.Board(r).String())
		games = append(games, draw.Game(r).String())
	}
	t.Run("shark", func(t *testing.T) { test(t, readBoards, boards) })
	t.Run("stacks", func(t *testing.T) { test(t, readGames, games) })
}

// wrap puts each case in a template, where {n} is its number and {answer} is 100 more.
func wrap(template string, cases []string) string {
	var text strings.Builder
	for i, c := range cases {
		text.WriteString(strings.NewReplacer("{case}", c, "{line}", strings.Join(strings.Fields(c), " "),
			"{n}", fmt.Sprint(i+1), "{answer}", fmt.Sprint(101+i)).Replace(template))
	}
	return text.String()
}

func replacing(old, with string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, old, with) }
}

func prefixing(marker string) func(string) string {
	return func(text string) string { return marker + strings.ReplaceAll(text, "\n", "\n"+marker) }
}

func encoded(e encoding.Encoding) func(string) string {
	return func(text string) string {
		out, err := e.NewEncoder().String(text)
		if err != nil {
			panic(err)
		}
		return out
	}
}

var templates = []string{
	"{case}",
	"{case}\n\n",
	"{line}\n",
	"Case #{n}:\n{case}",
	"#{n}\n{case}",
	"{n}.\n{case}",
	"[{n}]\n{case}",
	"Test: {n}\n{case}",
	"```\n{case}```\n",
	"'''\n{case}'''\n",
	"/*\n{case}*/\n",
	"-----\n{case}=====\n",
	"--- {n} ---\n{case}",
	"{case}saved 2026-01-05 at 12:30\n",
	"Input: {line}\n",
	"N=4, K={n}\n{case}",
	"{case}<<< {answer}\n",
	"{case}답은 {answer}입니다\n",
	"# Example {n}\n{case}https://example.com/problem/19236\n",
	"{case}{answer}\n",
	"{case}\n{answer}\n\n",
	"{case}>>>{answer}\n",
	"{case}=> {answer}\n",
	"{case}-> {answer}\n",
	"{case}# {answer}\n",
	"{case}answer: {answer}\n",
	"{case}Expected = {answer}\n",
	"{case}ans {answer}\n",
	"{case}{answer} (answer)\n",
	"{case}Case #{n}: {answer}\n",
	"{case}the answer is {answer}.\n",
	"{case}정답: {answer}\n",
	"{case}답 {answer}\n",
	"{case}#{n} {answer}\n",
	"#{n}\n{case}{answer}\n",
	"예제 입력 {n}\n{case}예제 출력 {n}\n{answer}\n",
	"예제 입력 {n} 복사\n{case}예제 출력 {n} 복사\n{answer}\n",
	"Input {n}\n{case}Output {n}\n{answer}\n",
	"Input:\n```\n{case}```\nOutput:\n```\n{answer}\n```\n",
	"{line} -> {answer}\n",
	"{line} // {answer}\n",
	"{case}**Answer:** {answer}\n",
	"{case}answer: {answer} # by hand\n",
	"{case}정답: {answer}점\n",
	"{case}**{answer}**\n",
	"{case}{answer}점\n",
	"{line} // answer {answer}\n",
	"seed: {n}7\n{case}",
	"Case {n} (hard)\n{case}{answer} (by hand)\n",
}

var fileForms = map[string]func(string) string{
	"plain":            func(text string) string { return text },
	"CRLF":             replacing("\n", "\r\n"),
	"CR":               replacing("\n", "\r"),
	"no final newline": strings.TrimSpace,
	"BOM":              func(text string) string { return "\ufeff" + text },
	"UTF-16LE":         encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
	"UTF-16BE":         encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
	"CP949":            encoded(korean.EUCKR),
	"tabs":             replacing(" ", "\t"),
	"no-break spaces":  replacing(" ", "\u00a0"),
	"double spacing":   replacing("\n", " \n\n"),
	"indented":         prefixing("    "),
	"slashes":          prefixing("// "),
	"count":            func(text string) string { return "12\n" + text },
}

func TestLooseFormats(t *testing.T) {
	eachPuzzle(t, func(t *testing.T, read parser, cases []string) {
		try := func(name, template, text string) {
			want := map[int]int{}
			for i := range cases {
				if strings.Contains(template, "{answer}") {
					want[i] = 101 + i
				}
			}
			for _, in := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
				got := read(in)
				if got.err != nil || !slices.Equal(got.cases, cases) || !maps.Equal(got.expected, want) {
					t.Errorf("%q, %s: %d cases, expecting %v, error %v",
						template, name, len(got.cases), got.expected, got.err)
					return
				}
			}
		}
		for _, template := range templates {
			for name, convert := range fileForms {
				try(name, template, convert(wrap(template, cases)))
			}
		}
		const answered = "{case}{answer}\n"
		for name, convert := range map[string]func(string) string{
			"commas":     replacing(" ", ", "),
			"hashes":     prefixing("# "),
			"quoted":     prefixing("> "),
			"dashes":     prefixing("-- "),
			"stars":      prefixing(" * "),
			"full width": replacing("1", "１"),
		} {
			try(name, answered, convert(wrap(answered, cases)))
		}
	})
}

// enclosed writes each line of a case as code would, in groups of that many numbers.
func enclosed(text string, group int, opening, between, closing string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		for numbers := range slices.Chunk(strings.Fields(line), group) {
			out.WriteString(opening + strings.Join(numbers, between) + closing)
		}
		out.WriteString("\n")
	}
	return out.String()
}

func TestCasesInBrackets(t *testing.T) {
	eachPuzzle(t, func(t *testing.T, read parser, cases []string) {
		for _, text := range []string{
			enclosed(cases[1], 2, "[", ", ", "], "),
			enclosed(cases[1], 2, "(", ",", ") "),
			enclosed(cases[1], 99, "{", ",", "},"),
			"board = [\n" + enclosed(cases[1], 99, "  [", ", ", "],") + "]\n",
			"x = [" + strings.ReplaceAll(enclosed(cases[1], 99, "[", ", ", "], "), "\n", "") + "]\n",
		} {
			got := read(strings.NewReader(cases[0] + text + cases[2]))
			if got.err != nil || !slices.Equal(got.cases, cases[:3]) {
				t.Errorf("%d cases and the error %v, from:\n%s", len(got.cases), got.err, text)
			}
		}
	})
}

// However a case is decorated, it is read or refused, and never skipped as labels.
func TestNoCaseIsEverDropped(t *testing.T) {
	decorations := []string{
		" ", ", ", "[", "]", "(", ")", "{", "}", "/", "-", ":", "=", "→", "*",
		"<td>", "fish ", " dir=", "Fish(", "칸 ", "\\n", "\n", "# ", "row: ",
	}
	eachPuzzle(t, func(t *testing.T, read parser, cases []string) {
		r := draw.Seeded(3)
		some := func(least int) (text string) {
			for range least + r.IntN(3) {
				text += decorations[r.IntN(len(decorations))]
			}
			return text
		}
		for range 3000 {
			decorated := enclosed(cases[1], []int{1, 2, 99}[r.IntN(3)], some(0), some(1), some(1))
			parts := slices.Insert([]string{cases[0], cases[2]}, r.IntN(3), decorated)
			got := read(strings.NewReader(strings.Join(parts, "")))
			if got.err == nil && !slices.Contains(got.cases, cases[1]) {
				t.Fatalf("this case is dropped:\n%s", decorated)
			}
		}
	})
}

func TestAnswersOnSomeCases(t *testing.T) {
	eachPuzzle(t, func(t *testing.T, read parser, cases []string) {
		text := cases[0] + cases[1] + ">>>-1\n" + cases[2] + "예제 출력 3\n" + cases[3] + "answer −1\n"
		got := read(strings.NewReader(text))
		if want := "map[1:-1 3:-1]"; got.err != nil || fmt.Sprint(got.expected) != want {
			t.Errorf("got %v, %v; want %s", got.expected, got.err, want)
		}
	})
}

// Whichever number of the second case is dropped or mistyped, the error is at
// its line, and the first case alone is read.
func TestEveryTypoIsReportedAtItsLine(t *testing.T) {
	eachPuzzle(t, func(t *testing.T, read parser, cases []string) {
		lines := strings.Split(strings.TrimSpace(cases[1]), "\n")
		for row, line := range lines {
			for col := range strings.Fields(line) {
				for _, typo := range []string{"", "l", "O", "1x", "x1", "4.", "99", "-3", "1 1"} {
					fields, broken := strings.Fields(line), slices.Clone(lines)
					fields[col] = typo
					broken[row] = strings.Join(fields, " ")
					text := cases[0] + strings.Join(broken, "\n") + "\n" + strings.Join(cases[2:], "")
					got := read(strings.NewReader(text))
					syntax, ok := errors.AsType[*puzzle.SyntaxError](got.err)
					want := strings.Count(cases[0], "\n") + row + 1
					if !ok || syntax.Line != want || len(got.cases) != 1 || len(got.expected) != 0 {
						t.Fatalf("%q on line %d: %d cases, expecting %v, error %v",
							broken[row], want, len(got.cases), got.expected, got.err)
					}
				}
			}
		}
	})
}

const (
	board = "1 1 2 2 3 3 4 4\n5 5 6 6 7 7 8 8\n9 1 10 2 11 3 12 4\n13 5 14 6 15 7 16 8\n"
	game  = "4 4\n0 0 0 0\n0 1 0 0\n0 0 2 0\n0 0 0 0\n1 1 1\n1 2 2\n2 1 3\n4 4 4\n"
)

func TestErrors(t *testing.T) {
	for _, test := range []struct {
		read       parser
		text, want string
	}{
		{readBoards, "", "f:1: the input is empty"},
		{readBoards, "notes\n\n", "f:2: the input ends without a shark case"},
		{
			readBoards, board[:32],
			"f:2: the input ends inside the case that starts on line 1: row 3 of the board is missing",
		},
		{readBoards, strings.Replace(board, "9 1", "2 1", 1), "f:3: fish 2 appears twice"},
		{readBoards, strings.Replace(board, "16 8", "16 9", 1), "f:4: direction 9 of fish 16 is out of range"},
		{readBoards, strings.Replace(board, "\n9", "\nnote\n9", 1), `f:3: "note" is not a number`},
		{readBoards, strings.Replace(board, "\n9", "\n# 9", 1), `f:3: row 3 of the board is marked "#"`},
		{readBoards, strings.ReplaceAll(board, "\n", " ") + "7", "f:1: the line has 1 number more than one case needs"},
		{readBoards, "2\n" + board, "f:1: this line announces 2 cases, but the input ends after 1"},
		{readBoards, "1\n" + board + board, "f:6: case 2 starts here, but line 1 announces 1 case"},
		{readBoards, board + "1\n2\n", "f:6: a lone number"},
		{readBoards, board + "answer: 3l\n", `f:5: "answer: 3l" is neither`},
		{readBoards, "answer: 65\n" + board, "f:1: an answer before the first case"},
		{readBoards, board + "65\nanswer 99\n", "f:6: a second, different answer"},
		{
			readBoards, board + strings.Repeat("add(Fish(number=4, direction=5))\n", 16),
			"f:5: the numbers from here to line 19 look like a case",
		},
		{readBoards, game, "this looks like input for stacks"},
		{readBoards, strings.ReplaceAll(game, "\n", " "), "this looks like input for stacks"},
		{
			readBoards, "1 12345678901234567890 2 2 3 3 4 4",
			"f:1: the number 123456789012… is longer than the limit of 9 digits",
		},
		{readBoards, "\x7fELF\x02\x01\x01\x00", "f:1: this is not a text file"},
		{readBoards, board + replacing(" ", "\xa0")(board), "f:5: the text is neither UTF-8 nor CP949"},
		{
			readBoards, encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM))(board),
			"UTF-16 without a byte order mark, save it as UTF-8",
		},
		{readGames, board, "this looks like input for shark"},
		{readGames, strings.Replace(game, "2 1 3", "1 1 3", 1), "f:8: pieces 1 and 3 start on one cell"},
		{readGames, strings.Replace(game, "4 4 4", "4 5 4", 1), "f:9: piece 4 is off the board"},
		{readGames, strings.Replace(game, "4 4 4\n", "", 1) + game, "f:9: piece 4 needs 3 numbers, but the line has 2"},
		{readGames, "13 4\n", "f:1: board size 13 is out of range"},
		{readGames, "4 3\n", "f:1: piece count 3 is out of range"},
	} {
		got := test.read(strings.NewReader(test.text))
		if got.err == nil || !strings.Contains(got.err.Error(), test.want) {
			t.Errorf("%q: got %v, want %s", test.text, got.err, test.want)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessJunkIsRefusedAtOnce(t *testing.T) {
	for fill, want := range map[endless]string{
		'7': "longer than the limit of 64 KiB",
		' ': "longer than the limit",
		0:   "not a text file",
	} {
		if err := readGames(fill).err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", fill, err, want)
		}
	}
}

func TestReadErrorsPassThrough(t *testing.T) {
	got := readBoards(io.MultiReader(strings.NewReader(board+"1 1"), iotest.ErrReader(os.ErrClosed)))
	if len(got.cases) != 1 || !errors.Is(got.err, os.ErrClosed) {
		t.Errorf("got %d cases and %v", len(got.cases), got.err)
	}
}

func TestOutsideCases(t *testing.T) {
	for _, path := range testenv.ExternalCases(t, "[ejs]*/*.in") {
		read := parserOf(suite.Stacks(), true)
		if strings.HasPrefix(filepath.Base(path), "shark") {
			read = parserOf(suite.Shark(), true)
		}
		got := read(strings.NewReader(testenv.Read(t, path)))
		if _, err := os.Stat(strings.TrimSuffix(path, ".in") + ".err"); err == nil {
			if got.err == nil {
				t.Errorf("%s was accepted", path)
			}
		} else if want := testenv.Answers(t, path); got.err != nil || !slices.Equal(got.answers, want) {
			t.Errorf("%s: got %v, %v; want %v", path, got.answers, got.err, want)
		}
		for i, expected := range got.expected {
			if expected != got.answers[i] {
				t.Errorf("%s: case %d is taken to expect %d", path, i+1, expected)
			}
		}
	}
}

func FuzzShark(f *testing.F)  { fuzz(f, readBoards, board) }
func FuzzStacks(f *testing.F) { fuzz(f, readGames, game) }

// A reader that gets a byte at a time never takes the fast path, so the two paths check each other.
func fuzz(f *testing.F, read parser, valid string) {
	f.Add(strings.Repeat(valid, 10))
	for _, template := range templates {
		f.Add(wrap(template, []string{valid, valid}))
	}
	for _, convert := range fileForms {
		f.Add(convert(valid))
	}
	f.Fuzz(func(t *testing.T, text string) {
		text += strings.Repeat("\n", 400) // room for the fast path
		got := read(strings.NewReader(text))
		if _, ok := errors.AsType[*puzzle.SyntaxError](got.err); got.err != nil && !ok {
			t.Fatalf("an invalid case, or an error without a place: %v", got.err)
		}
		slow := read(iotest.OneByteReader(strings.NewReader(text)))
		if fmt.Sprint(slow.cases, slow.expected, slow.err) != fmt.Sprint(got.cases, got.expected, got.err) {
			t.Fatalf("the fast path gives %v\nthe slow path gives %v", got, slow)
		}
		if again := read(strings.NewReader(strings.Join(got.cases, ""))); !slices.Equal(again.cases, got.cases) {
			t.Fatalf("formatting and parsing turns %q into %q", got.cases, again.cases)
		}
	})
}
