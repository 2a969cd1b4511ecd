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
	copy    string   // the name of the source in the scratch folder
	env     []string // added to the user's
}

// Languages lists the extensions that can be compiled, for help text and messages.
const Languages = ".c, .cpp, .java, .py, .js, .go or .rs"

// languages gives the build for each extension.
var languages = map[string]func(build, context.Context) (Program, error){
	".c":    build.c,
	".cc":   build.cpp,
	".cpp":  build.cpp,
	".cxx":  build.cpp,
	".java": build.java,
	".py":   build.python,
	".js":   build.javaScript,
	".cjs":  build.javaScript,
	".mjs":  build.javaScript,
	".go":   build.golang,
	".rs":   build.rust,
}

// JudgeTimeout is the time for a case of compiled code. As on the judge, Java gets
// twice that and a second more, and scripts get three times that and two seconds more.
const (
	JudgeTimeout  = 2 * time.Second
	javaTimeout   = 2*JudgeTimeout + time.Second
	scriptTimeout = 3*JudgeTimeout + 2*time.Second
)

// compile builds the source at path in scratch, with the judge's usual settings.
func compile(ctx context.Context, scratch proc.Scratch, path string) (Program, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, compileTimeout, fmt.Errorf("compiling took over %v", compileTimeout))
	defer cancel()
	extension := strings.ToLower(filepath.Ext(path))
	inLanguage, known := languages[extension]
	if !known {
		return Program{}, fmt.Errorf("%s: cannot tell its language: give a %s file, or a command after --",
			path, Languages)
	}
	source, err := readSource(path)
	if err != nil {
		return Program{}, err
	}
	p, err := inLanguage(build{scratch: scratch, path: path, source: source, copy: "solution" + extension}, ctx)
	p.Scratch = scratch
	p.Dir = scratch.Path()
	p.source = source
	return p, err
}

// native runs a compiler that takes the usual -o.
func (b build) native(ctx context.Context, tools []string, before []string, after ...string) (Program, error) {
	binary := b.scratch.Path("solution.exe")
	_, err := b.run(ctx, tools, slices.Concat(before, []string{"-o", binary, b.copy}, after)...)
	return Program{Args: []string{binary}}, err
}

func (b build) golang(ctx context.Context) (Program, error) {
	return b.native(ctx, []string{"go"}, []string{"build"})
}

func (b build) rust(ctx context.Context) (Program, error) {
	return b.native(ctx, []string{"rustc"}, []string{"-O", "--edition=2021"})
}

func (b build) c(ctx context.Context) (Program, error) {
	return b.cFamily(ctx, []string{"cc", "gcc", "clang"}, "gnu11")
}

// cpp falls back on C++17, which the judge offers too: C++20 reserves some names that older solutions use.
func (b build) cpp(ctx context.Context) (Program, error) {
	tools := []string{"c++", "g++", "clang++"}
	p, err := b.cFamily(ctx, tools, "gnu++20")
	if err != nil {
		if older, olderErr := b.cFamily(ctx, tools, "gnu++17"); olderErr == nil {
			return older, nil
		}
	}
	return p, err
}

func (b build) cFamily(ctx context.Context, tools []string, standard string) (Program, error) {
	folder, err := filepath.Abs(filepath.Dir(b.path))
	if err != nil {
		return Program{}, err
	}
	flags := []string{"-std=" + standard, "-O2", "-DONLINE_JUDGE", "-DBOJ", "-iquote", folder}
	return b.native(ctx, tools, flags, "-lm")
}

// python checks the syntax, and finds the interpreter behind any slow launcher.
func (b build) python(ctx context.Context) (Program, error) {
	const check = "import sys; sys.tracebacklimit = 0; " +
		"compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); print(sys.executable)"
	b.source = declareUTF8(b.source)
	interpreter, err := b.run(ctx, []string{"python3", "python"}, "-c", check, b.copy)
	args := []string{strings.TrimSpace(interpreter), b.copy}
	return Program{Args: args, Timeout: scriptTimeout, script: b.copy}, err
}

func (b build) javaScript(ctx context.Context) (Program, error) {
	_, err := b.run(ctx, []string{"node"}, "--check", b.copy)
	return Program{Args: []string{"node", b.copy}, Timeout: scriptTimeout, script: b.copy}, err
}

func (b build) java(ctx context.Context) (Program, error) {
	file, main := javaNames(b.source)
	b.copy = file + ".java"
	// Java encodes the names of files and classes as the locale says, and the copy's are UTF-8.
	b.env = []string{"LC_ALL=C.UTF-8"}
	if _, err := b.run(ctx, []string{"javac"}, "-encoding", "UTF-8", "-d", "classes", b.copy); err != nil {
		return Program{}, err
	}
	if main == "" {
		return Program{}, fmt.Errorf("%s: compile error: no class has a main method", b.path)
	}
	// The -XX flags shorten start-up, and keep the JVM's own files out of the system's temporary folder.
	return Program{Timeout: javaTimeout, env: b.env, Args: []string{
		"java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xss64m",
		"-Dfile.encoding=UTF-8", "-DONLINE_JUDGE=1", "-DBOJ=1", "-cp", b.scratch.Path("classes"), main,
	}}, nil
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
	cmd.Env = slices.Concat(cmd.Env, b.env, []string{"GOWORK=off", "GOFLAGS=", "GOOS=", "GOARCH="})
	out, err := proc.Output(cmd)
	if err != nil {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		// The compiler names the copy, but the user knows the original.
		toOriginal := strings.NewReplacer(b.scratch.Path(b.copy), b.path, "./"+b.copy, b.path, b.copy, b.path)
		message := toOriginal.Replace(err.Error())
		return "", errors.New(b.path + ": compile error:\n" + ui.Excerpt(message))
	}
	return out, nil
}
