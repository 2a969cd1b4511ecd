package reach

import (
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"os"
	"strings"
	"syscall"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
)

var errNoTraps = errors.New("telling benchmarks apart needs Linux on amd64 or arm64, and a Go that boardbench knows")

// breakpoints crash a Go program that has no handler for them.
var breakpoints = map[elf.Machine][]byte{
	elf.EM_X86_64:  {0xcc},
	elf.EM_AARCH64: {0x00, 0x00, 0x20, 0xd4},
}

// findTraps looks up the changed functions and the readers that p's binary has.
func (c *Change) findTraps(ctx context.Context, p *build.Package, changed map[string]string, readers map[string]bool) error {
	if !p.Toolchain.HasProbe() {
		return errNoTraps
	}
	traps := probe.Traps{Binary: p.Binary, Functions: map[uint64]string{}}
	image, file, symbols, err := readBinary(traps.Binary)
	if errors.Is(err, elf.ErrNoSymbols) {
		traps.Binary += ".symbols"
		if err := p.LinkWithSymbols(ctx, traps.Binary); err != nil {
			return err
		}
		image, file, symbols, err = readBinary(traps.Binary)
	}
	if err != nil {
		return err
	}
	breakpoint, ok := breakpoints[file.Machine]
	if !ok {
		return errNoTraps
	}
	for _, s := range symbols {
		if s.Name == probe.AnchorSymbol {
			traps.Anchor = s.Value
		}
		// The linker adds these to names.
		name := strings.TrimSuffix(strings.TrimSuffix(s.Name, ".abi0"), ".abiinternal")
		isCode := elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Section != elf.SHN_UNDEF && int(s.Section) < len(file.Sections)
		if isCode && (changed[name] != "" || readers[name]) {
			traps.Functions[s.Value] = name
		}
		if isCode && changed[name] != "" {
			section := file.Sections[s.Section]
			copy(image[section.Offset+s.Value-section.Addr:], breakpoint)
			c.Crashing = p.Binary + ".crashing"
		}
	}
	c.Traps = traps
	if c.Crashing == "" {
		return nil
	}
	return writeExecutable(c.Crashing, image)
}

func readBinary(path string) (image []byte, file *elf.File, symbols []elf.Symbol, err error) {
	if image, err = os.ReadFile(path); err != nil {
		return nil, nil, nil, err
	}
	if file, err = elf.NewFile(bytes.NewReader(image)); err != nil {
		return nil, nil, nil, err
	}
	symbols, err = file.Symbols()
	return image, file, symbols, err
}

// writeExecutable keeps any child from being forked while the file is open for
// writing, as the file could not be run until that child had started.
func writeExecutable(path string, image []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, image, 0o700)
}
