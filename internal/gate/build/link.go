package build

import (
	"context"
	"fmt"
	"go/version"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/lazy"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// A Link is the last step of a build, as go -x showed it. Running it again takes
// half the time of asking go to, and keeps every flag that the user has set.
type Link struct {
	// Archives are the compiled packages, by import path.
	Archives map[string]string
	// Flags are those that can alter what the binary does.
	Flags []string

	place proc.Place
	args  []string
}

var (
	assignment = lazy.Regexp(`^(\w+)=(?:'([^']*)'|("(?:[^"\\]|\\.)*")) `)
	word       = lazy.Regexp(`"(?:[^"\\]|\\.)*"|\S+`)
	linker     = lazy.Regexp(`[/\\]link(\.exe)?"? .*-importcfg `)
)

// linkIn finds the link in the trace of a build, or returns nil.
func (t *Toolchain) linkIn(trace string) *Link {
	var work, command string
	for line := range strings.Lines(trace) {
		if dir, ok := strings.CutPrefix(line, "WORK="); ok {
			work = strings.TrimSpace(dir)
		} else if linker().MatchString(line) {
			command = line
		}
	}
	l := &Link{place: t.place, Archives: map[string]string{}}
	for name, value := range t.settings { // as go does, for those that come from go env -w
		l.place = l.place.With(name + "=" + value)
	}
	l.place = l.place.With("GOGC=800") // a fifth less time
	for m := assignment().FindStringSubmatch(command); m != nil; m = assignment().FindStringSubmatch(command) {
		l.place, command = l.place.With(m[1]+"="+m[2]+unquote(m[3])), command[len(m[0]):]
	}
	for _, arg := range word().FindAllString(command, -1) {
		l.args = append(l.args, strings.ReplaceAll(unquote(arg), "$WORK", work))
	}

	at := slices.Index(l.args, "-importcfg")
	if at < 0 || at+2 >= len(l.args) {
		return nil
	}
	config, err := os.ReadFile(l.args[at+1])
	if err != nil {
		return nil
	}
	for line := range strings.Lines(string(config)) {
		if entry, ok := strings.CutPrefix(strings.TrimSpace(line), "packagefile "); ok {
			path, archive, _ := strings.Cut(entry, "=")
			l.Archives[path] = archive
		}
	}
	for _, flag := range l.args[at+2 : len(l.args)-1] {
		if !strings.HasPrefix(flag, "-buildid=") {
			l.Flags = append(l.Flags, strings.ReplaceAll(flag, work, "$WORK")) // which is new in each build
		}
	}
	return l
}

func unquote(word string) string {
	if plain, err := strconv.Unquote(word); err == nil && word[0] == '"' {
		return plain
	}
	return word
}

// Shuffles reports whether Shuffle works for p.
func (p *Package) Shuffles() bool {
	if p.Link == nil {
		return false
	}
	release, _, _ := strings.Cut(p.Toolchain.Version, " ")
	return !version.IsValid(release) || version.Compare(release, "go1.23") >= 0
}

// Shuffle links p with its functions in the order that seed, which is not 0, stands for.
func (p *Package) Shuffle(ctx context.Context, seed int32, binary string) error {
	return p.relink(ctx, binary, "-s", fmt.Sprintf("-randlayout=%d", seed)) // go test strips what it runs too
}

// LinkWithSymbols links p with a symbol table, whatever the user's flags say.
func (p *Package) LinkWithSymbols(ctx context.Context, binary string) error {
	return p.relink(ctx, binary, "-s=false")
}

func (p *Package) relink(ctx context.Context, binary string, flags ...string) error {
	args, last := p.Link.args, len(p.Link.args)-1
	if _, err := proc.Output(p.Link.place.Command(ctx, args[0], slices.Concat(args[1:last], flags, []string{"-w", "-o", binary}, args[last:])...)); err != nil {
		return p.Side.broken(err.Error())
	}
	return nil
}
