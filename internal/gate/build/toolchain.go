package build

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/lazy"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// A Toolchain is the go command as one module of a side gets it.
type Toolchain struct {
	Version string
	Named   string // in the toolchain line of go.work or go.mod, if there is one
	NoProbe error  // why binaries lack the probe, or nil if they have it

	place    proc.Place
	command  string
	flags    []string          // for every command that builds
	settings map[string]string // from go env
	overlay  map[string]string
}

// HasProbe reports whether binaries have the probe.
func (t *Toolchain) HasProbe() bool { return t.NoProbe == nil }

// IsLocalOnly reports whether go is kept from switching to the toolchain that a module asks for.
func (t *Toolchain) IsLocalOnly() bool { return t.settings["GOTOOLCHAIN"] == "local" }

var toolchainLine = lazy.Regexp(`(?m)^\s*toolchain\s+(go\S+)`)

func (t *Toolchain) isDownloaded(dir string) bool {
	return tree.Contains(t.settings["GOMODCACHE"], dir)
}

func (t *Toolchain) cmd(ctx context.Context, verb string, args ...string) *exec.Cmd {
	return t.place.Command(ctx, t.command, slices.Concat([]string{verb}, t.flags, args)...)
}

func (t *Toolchain) run(ctx context.Context, verb string, args ...string) (string, error) {
	return proc.Output(t.cmd(ctx, verb, args...))
}

// toolchainIn asks go in dir, because go.mod may choose another version.
func (s *Side) toolchainIn(ctx context.Context, dir string) (*Toolchain, error) {
	if t := s.toolchains[dir]; t != nil {
		return t, nil
	}
	t := &Toolchain{place: s.Place.In(dir), command: "go", overlay: map[string]string{}}
	settings, err := t.run(ctx, "env", "-json")
	if err != nil {
		return nil, s.broken(err.Error())
	}
	if err := json.Unmarshal([]byte(settings), &t.settings); err != nil {
		return nil, fmt.Errorf("cannot read go env: %w", err)
	}
	t.Version = t.settings["GOVERSION"]
	for _, path := range []string{t.settings["GOMOD"], t.settings["GOWORK"]} {
		text, _ := os.ReadFile(path) // go has read it, if there is one
		if match := toolchainLine().FindSubmatch(text); match != nil {
			t.Named = string(match[1])
		}
	}
	if s.Tags != "" {
		t.flags = append(t.flags, "-tags="+s.Tags)
	}
	folder := s.Private(fmt.Sprintf("toolchain-%04d", len(s.toolchains)))
	if err := os.Mkdir(folder, 0o777); err != nil {
		return nil, err
	}
	if err := t.keepUsersOverlay(s.Copy, filepath.Join(folder, "users.json")); err != nil {
		return nil, err
	}
	if probed, err := t.withProbe(ctx, folder); err != nil {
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

var overlayFlag = lazy.Regexp(`'--?overlay=([^']+)'|"--?overlay=([^"]+)"|(?:^|\s)--?overlay=(\S+)`)

type overlayFile struct{ Replace map[string]string }

// keepUsersOverlay carries an overlay in GOFLAGS over to the copy.
func (t *Toolchain) keepUsersOverlay(c *tree.Copy, path string) error {
	match := overlayFlag().FindStringSubmatch(t.settings["GOFLAGS"])
	if match == nil {
		return nil
	}
	inCopy := func(path string) string {
		if path != "" && !filepath.IsAbs(path) {
			return filepath.Join(c.Place.Dir, path)
		}
		if path != "" && !tree.Contains(c.Root, path) {
			path, _ = c.Counterpart(path)
		}
		return path
	}
	var users overlayFile
	text, err := os.ReadFile(inCopy(strings.Join(match[1:], "")))
	if err == nil {
		err = json.Unmarshal(text, &users)
	}
	if err != nil {
		return fmt.Errorf("cannot read the overlay in GOFLAGS: %w", err)
	}
	for original, replacement := range users.Replace {
		t.overlay[inCopy(original)] = inCopy(replacement)
	}
	return t.useOverlay(path)
}

func (t *Toolchain) useOverlay(path string) error {
	text, err := json.Marshal(overlayFile{t.overlay})
	if err != nil {
		return err
	}
	t.flags = append(slices.Clip(t.flags), "-overlay="+path) // the last one counts
	return os.WriteFile(path, text, 0o666)
}

func (t *Toolchain) withProbe(ctx context.Context, folder string) (*Toolchain, error) {
	probed := *t
	goroot := t.settings["GOROOT"]
	// go refuses to overlay a downloaded toolchain, but not a link to one.
	if t.isDownloaded(goroot) {
		probed.command = filepath.Join(goroot, "bin", "go")
		link := filepath.Join(folder, "goroot")
		if err := os.Symlink(goroot, link); err != nil {
			return nil, err
		}
		goroot, probed.place = link, t.place.With("GOROOT="+link, "GOTOOLCHAIN=local")
	}
	files, err := probe.Files(goroot)
	if err != nil {
		return nil, err
	}
	probed.overlay = maps.Clone(t.overlay)
	for original, text := range files {
		if _, taken := t.overlay[original]; taken {
			return nil, fmt.Errorf("the overlay in GOFLAGS replaces %s", original)
		}
		probed.overlay[original] = filepath.Join(folder, filepath.Base(original))
		if err := os.WriteFile(probed.overlay[original], []byte(text), 0o666); err != nil {
			return nil, err
		}
	}
	if err := probed.useOverlay(filepath.Join(folder, "probe.json")); err != nil {
		return nil, err
	}
	// With -cover in GOFLAGS, go would instrument the package that is named, from its files without the overlay.
	if _, err := probed.run(ctx, "build", "-cover=false", "testing"); err != nil {
		return nil, probe.ErrUnknownGo
	}
	return &probed, nil
}
