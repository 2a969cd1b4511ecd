package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

const compileTimeout = 3 * time.Minute

// A build compiles one source file in a scratch folder.
type build struct {
	scratch proc.Scratch
	path    string // as the user gave it
	source  string
	copy    string // the name of the source in the scratch folder
}

// Compile builds the source at path in scratch, and returns the command that runs it.
func Compile(ctx context.Context, scratch proc.Scratch, path string) ([]string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, compileTimeout, fmt.Errorf("compiling took over %v", compileTimeout))
	defer cancel()
	extension := strings.ToLower(filepath.Ext(path))
	if !slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".go", ".java", ".py", ".rs"}, extension) {
		return nil, fmt.Errorf("%s: cannot tell its language: give a .c, .cpp, .java, .py, .go or .rs file, or a command after --", path)
	}
	source, err := readSource(path)
	if err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}

	b := build{scratch: scratch, path: path, source: source, copy: "solution" + extension}
	binary := scratch.Path("solution.exe")
	likeTheJudge := []string{"-O2", "-DONLINE_JUDGE", "-DBOJ", "-iquote", folder, "-o", binary, b.copy, "-lm"}
	switch extension {
	case ".py":
		return b.python(ctx)
	case ".java":
		return b.java(ctx)
	case ".go":
		_, err = b.run(ctx, []string{"go"}, "build", "-o", binary, b.copy)
	case ".rs":
		_, err = b.run(ctx, []string{"rustc"}, "-O", "--edition=2021", "-o", binary, b.copy)
	case ".c":
		_, err = b.run(ctx, []string{"cc", "gcc", "clang"}, likeTheJudge...)
	default:
		_, err = b.run(ctx, []string{"c++", "g++", "clang++"}, append([]string{"-std=gnu++17"}, likeTheJudge...)...)
	}
	return []string{binary}, err
}

// python checks the syntax, and finds the interpreter behind any slow launcher.
func (b build) python(ctx context.Context) ([]string, error) {
	const check = "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); print(sys.executable)"
	b.source = pythonCoding.ReplaceAllString(b.source, "${1}utf-8")
	interpreter, err := b.run(ctx, []string{"python3", "python"}, "-c", check, b.copy)
	return []string{strings.TrimSpace(interpreter), b.copy}, err
}

func (b build) java(ctx context.Context) ([]string, error) {
	file, main := javaNames(b.source)
	b.copy = file + ".java"
	if _, err := b.run(ctx, []string{"javac"}, "-encoding", "UTF-8", "-d", "classes", b.copy); err != nil {
		return nil, err
	}
	if main == "" {
		return nil, fmt.Errorf("%s: compile error: no class has a main method", b.path)
	}
	// The flags shorten start-up, and keep the JVM's own files out of the system's temporary folder.
	return []string{"java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xss64m", "-cp", "classes", main}, nil
}

// run writes the source, and gives it to the first of tools that is installed.
func (b build) run(ctx context.Context, tools []string, args ...string) (string, error) {
	at := slices.IndexFunc(tools, func(tool string) bool {
		_, err := exec.LookPath(tool)
		return err == nil
	})
	if at < 0 {
		return "", fmt.Errorf("missing compiler: %s needs %s on the PATH", b.path, strings.Join(tools, " or "))
	}
	if err := os.WriteFile(b.scratch.Path(b.copy), []byte(b.source), 0o600); err != nil {
		return "", err
	}
	cmd := b.scratch.Command(ctx, b.scratch.Path(), tools[at], args...)
	cmd.Env = append(cmd.Env, "GOWORK=off", "GOFLAGS=", "GOOS=", "GOARCH=")
	out, err := proc.Output(cmd)
	if err != nil {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		message := strings.NewReplacer("./"+b.copy, b.path, b.copy, b.path).Replace(err.Error())
		return "", errors.New(b.path + ": compile error:\n" + ui.Excerpt(message))
	}
	return out, nil
}
