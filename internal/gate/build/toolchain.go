package build

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// A Toolchain is the go command and its settings for one module of a side.
type Toolchain struct {
	Version   string
	Requested string // the version in the toolchain line of go.work or go.mod, if any
	NoProbe   error  // why binaries lack the probe, or nil if they have it

	execEnv  proc.ExecEnv
	command  string
	flags    []string          // for every command that builds
	settings map[string]string // from go env
	overlay  map[string]string // the replacement for each file
}

// HasProbe reports whether binaries have the probe.
func (t *Toolchain) HasProbe() bool { return t.NoProbe == nil }

// IsLocalOnly reports whether GOTOOLCHAIN=local stops go from switching to a module's toolchain.
func (t *Toolchain) IsLocalOnly() bool { return t.settings["GOTOOLCHAIN"] == "local" }

var toolchainLine = regexp.MustCompile(`(?m)^\s*toolchain\s+(go\S+)`)

func (t *Toolchain) inModuleCache(dir string) bool {
	return tree.Contains(t.settings["GOMODCACHE"], dir)
}

func (t *Toolchain) cmd(ctx context.Context, verb string, args ...string) *exec.Cmd {
	return t.execEnv.Command(ctx, t.command, slices.Concat([]string{verb}, t.flags, args)...)
}

func (t *Toolchain) run(ctx context.Context, verb string, args ...string) (string, error) {
	return proc.Output(t.cmd(ctx, verb, args...))
}

// toolchainIn returns the toolchain that go uses in dir, where go.mod may select another version.
func (s *Side) toolchainIn(ctx context.Context, dir string) (*Toolchain, error) {
	if t := s.toolchains[dir]; t != nil {
		return t, nil
	}
	t := &Toolchain{execEnv: s.ExecEnv.In(dir), command: "go", overlay: map[string]string{}}
	settings, err := t.run(ctx, "env", "-json")
	if err != nil {
		return nil, s.buildError(err.Error())
	}
	if err := json.Unmarshal([]byte(settings), &t.settings); err != nil {
		return nil, fmt.Errorf("cannot read go env: %w", err)
	}
	t.Version = t.settings["GOVERSION"]
	for _, path := range []string{t.settings["GOMOD"], t.settings["GOWORK"]} {
		text, _ := os.ReadFile(path) // the file is optional, and go env has already read it
		if match := toolchainLine.FindSubmatch(text); match != nil {
			t.Requested = string(match[1])
		}
	}
	if s.Tags != "" {
		t.flags = append(t.flags, "-tags="+s.Tags)
	}
	filesDir := s.AuxPath(fmt.Sprintf("toolchain-%04d", len(s.toolchains)))
	if err := os.Mkdir(filesDir, 0o777); err != nil {
		return nil, err
	}
	if err := t.keepUserOverlay(s.Copy, filepath.Join(filesDir, "users.json")); err != nil {
		return nil, err
	}
	probed, err := t.withProbe(ctx, filesDir)
	if err != nil {
		t.NoProbe = err
	} else {
		t = probed
	}
	if s.toolchains == nil {
		s.toolchains = map[string]*Toolchain{}
	}
	s.toolchains[dir] = t
	return t, nil
}

var overlayFlag = regexp.MustCompile(`'--?overlay=([^']+)'|"--?overlay=([^"]+)"|(?:^|\s)--?overlay=(\S+)`)

type overlayFile struct{ Replace map[string]string }

// keepUserOverlay maps the paths of an overlay in GOFLAGS into c, and writes the result to path.
func (t *Toolchain) keepUserOverlay(c *tree.Copy, path string) error {
	match := overlayFlag.FindStringSubmatch(t.settings["GOFLAGS"])
	if match == nil {
		return nil
	}
	inCopy := func(path string) string {
		switch {
		case path == "": // the overlay deletes the file
			return ""
		case !filepath.IsAbs(path):
			return filepath.Join(c.ExecEnv.Dir, path)
		case tree.Contains(c.Root, path):
			return path
		}
		counterpart, _ := c.Counterpart(path)
		return counterpart
	}
	flagValue := strings.Join(match[1:], "") // only one group has matched
	var userOverlay overlayFile
	text, err := os.ReadFile(inCopy(flagValue))
	if err == nil {
		err = json.Unmarshal(text, &userOverlay)
	}
	if err != nil {
		return fmt.Errorf("cannot read the overlay in GOFLAGS: %w", err)
	}
	for original, replacement := range userOverlay.Replace {
		t.overlay[inCopy(original)] = inCopy(replacement)
	}
	return t.useOverlay(path)
}

// useOverlay writes t.overlay to path, and passes it to all later commands.
func (t *Toolchain) useOverlay(path string) error {
	text, err := json.Marshal(overlayFile{t.overlay})
	if err != nil {
		return err
	}
	t.flags = append(slices.Clip(t.flags), "-overlay="+path) // overrides any earlier -overlay
	return os.WriteFile(path, text, 0o666)
}

// withProbe returns a copy of t that builds with the probe, whose files it writes to filesDir.
func (t *Toolchain) withProbe(ctx context.Context, filesDir string) (*Toolchain, error) {
	probed := *t
	goroot := t.settings["GOROOT"]
	// go refuses to overlay a downloaded toolchain, but accepts a symlink to one.
	if t.inModuleCache(goroot) {
		probed.command = filepath.Join(goroot, "bin", "go")
		link := filepath.Join(filesDir, "goroot")
		if err := os.Symlink(goroot, link); err != nil {
			return nil, err
		}
		goroot = link
		probed.execEnv = t.execEnv.With("GOROOT="+link, "GOTOOLCHAIN=local")
	}
	files, err := probe.Files(goroot)
	if err != nil {
		return nil, err
	}
	probed.overlay = maps.Clone(t.overlay)
	for original, text := range files {
		if _, conflict := t.overlay[original]; conflict {
			return nil, fmt.Errorf("the overlay in GOFLAGS replaces %s", original)
		}
		probed.overlay[original] = filepath.Join(filesDir, filepath.Base(original))
		if err := os.WriteFile(probed.overlay[original], []byte(text), 0o666); err != nil {
			return nil, err
		}
	}
	if err := probed.useOverlay(filepath.Join(filesDir, "probe.json")); err != nil {
		return nil, err
	}
	// Check that the probe compiles. With -cover in GOFLAGS, go would instrument
	// package testing from its original files and ignore the overlay.
	if _, err := probed.run(ctx, "build", "-cover=false", "testing"); err != nil {
		return nil, probe.ErrUnknownGo
	}
	return &probed, nil
}
