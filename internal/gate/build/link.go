package build

import (
	"context"
	"fmt"
	"go/version"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// A Link is the linker command of a build, as go -x printed it. Rerunning it takes
// half as long as going through the go command, and keeps all the user's flags.
type Link struct {
	// Archives are the compiled packages, by import path.
	Archives map[string]string
	// Flags are the linker flags that can affect the binary's behaviour.
	Flags []string

	execEnv proc.ExecEnv
	args    []string
}

var (
	// envAssignment captures a name, and a value in either single or double quotes.
	envAssignment = regexp.MustCompile(`^(\w+)=(?:'([^']*)'|("(?:[^"\\]|\\.)*")) `)
	shellWord     = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)
	linkerCommand = regexp.MustCompile(`[/\\]link(\.exe)?"? .*-importcfg `)
)

// parseLink finds the linker command in the output of go -x -work, or returns nil.
func (t *Toolchain) parseLink(trace string) *Link {
	var workDir, command string
	for line := range strings.Lines(trace) {
		if dir, ok := strings.CutPrefix(line, "WORK="); ok {
			workDir = strings.TrimSpace(dir)
		} else if linkerCommand.MatchString(line) {
			command = line
		}
	}
	l := &Link{execEnv: t.execEnv}
	// Export the settings as go does, since some may come from go env -w.
	for name, value := range t.settings {
		l.execEnv = l.execEnv.With(name + "=" + value)
	}
	l.execEnv = l.execEnv.With("GOGC=800") // links in a fifth less time
	env, command := cutEnv(command)
	l.execEnv = l.execEnv.With(env...)
	for _, arg := range shellWord.FindAllString(command, -1) {
		l.args = append(l.args, strings.ReplaceAll(unquote(arg), "$WORK", workDir))
	}

	// The command ends in: -importcfg FILE FLAGS... MAIN_ARCHIVE
	i := slices.Index(l.args, "-importcfg")
	if i < 0 || i+2 >= len(l.args) {
		return nil
	}
	config, err := os.ReadFile(l.args[i+1])
	if err != nil {
		return nil
	}
	l.Archives = parseImportConfig(string(config))
	for _, flag := range l.args[i+2 : len(l.args)-1] {
		// The build ID and the work directory differ between any two builds.
		if !strings.HasPrefix(flag, "-buildid=") {
			l.Flags = append(l.Flags, strings.ReplaceAll(flag, workDir, "$WORK"))
		}
	}
	return l
}

// cutEnv splits the leading variable assignments from a shell command.
func cutEnv(command string) (env []string, rest string) {
	for {
		m := envAssignment.FindStringSubmatch(command)
		if m == nil {
			return env, command
		}
		env = append(env, m[1]+"="+m[2]+unquote(m[3]))
		command = command[len(m[0]):]
	}
}

// parseImportConfig returns the archive of each package in the linker's -importcfg file.
func parseImportConfig(config string) map[string]string {
	archives := map[string]string{}
	for line := range strings.Lines(config) {
		if entry, ok := strings.CutPrefix(strings.TrimSpace(line), "packagefile "); ok {
			importPath, archive, _ := strings.Cut(entry, "=")
			archives[importPath] = archive
		}
	}
	return archives
}

func unquote(word string) string {
	if plain, err := strconv.Unquote(word); err == nil && word[0] == '"' {
		return plain
	}
	return word
}

// CanShuffle reports whether p can be linked in a random order, which needs Go 1.23.
func (p *Package) CanShuffle() bool {
	if p.Link == nil {
		return false
	}
	release, _, _ := strings.Cut(p.Toolchain.Version, " ")
	return !version.IsValid(release) || version.Compare(release, "go1.23") >= 0
}

// LinkShuffled links p with the order of functions and the place of data for seed, which must not be 0.
func (p *Package) LinkShuffled(ctx context.Context, seed int32, binary string) error {
	flags := append(probe.PaddingFlags(seed), fmt.Sprintf("-randlayout=%d", seed))
	return p.relink(ctx, binary, append(flags, "-s")...) // go test also strips the binaries it runs
}

// LinkWithSymbols links p with a symbol table, whatever the user's flags say.
func (p *Package) LinkWithSymbols(ctx context.Context, binary string) error {
	return p.relink(ctx, binary, "-s=false")
}

func (p *Package) relink(ctx context.Context, binary string, flags ...string) error {
	args := p.Link.args
	last := len(args) - 1 // the main archive, which must follow all flags
	newArgs := slices.Concat(args[1:last], flags, []string{"-w", "-o", binary}, args[last:])
	if _, err := proc.Output(p.Link.execEnv.Command(ctx, args[0], newArgs...)); err != nil {
		return p.Side.buildError(err.Error())
	}
	return nil
}
