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

var errNoTraps = errors.New(
	"telling benchmarks apart needs Linux on amd64 or arm64, and a Go that boardbench knows")

// breakpoints are the breakpoint instructions. They crash a Go program that does not handle them.
var breakpoints = map[elf.Machine][]byte{
	elf.EM_X86_64:  {0xcc},                   // INT3
	elf.EM_AARCH64: {0x00, 0x00, 0x20, 0xd4}, // BRK #0
}

// findTraps sets c.Traps to the changed functions and the readers in p's binary.
// If any function has changed, it also writes c.CrashingBinary.
func (c *Change) findTraps(
	ctx context.Context, p *build.Package, changed map[string]string, readers map[string]bool,
) error {
	if !p.Toolchain.HasProbe() {
		return errNoTraps
	}
	traps := probe.Traps{Binary: p.Binary, Functions: map[uint64]string{}, AllowedAtStart: c.Traps.AllowedAtStart}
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
		if !isDefinedFunction(s, file) {
			continue
		}
		// The linker adds these suffixes to tell a function from its ABI wrapper.
		name := strings.TrimSuffix(strings.TrimSuffix(s.Name, ".abi0"), ".abiinternal")
		isChanged := changed[name] != ""
		if isChanged || readers[name] {
			traps.Functions[s.Value] = name
		}
		if isChanged {
			c.CrashingBinary = p.Binary + ".crashing"
		}
		if isChanged && !traps.AllowedAtStart[name] {
			section := file.Sections[s.Section]
			fileOffset := section.Offset + s.Value - section.Addr
			copy(image[fileOffset:], breakpoint)
		}
	}
	c.Traps = traps
	if c.CrashingBinary == "" {
		return nil
	}
	return writeExecutable(c.CrashingBinary, image)
}

func isDefinedFunction(s elf.Symbol, file *elf.File) bool {
	hasSection := s.Section != elf.SHN_UNDEF && int(s.Section) < len(file.Sections)
	return hasSection && elf.ST_TYPE(s.Info) == elf.STT_FUNC
}

func readBinary(path string) (image []byte, file *elf.File, symbols []elf.Symbol, err error) {
	image, err = os.ReadFile(path)
	if err != nil {
		return nil, nil, nil, err
	}
	file, err = elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil, nil, nil, err
	}
	symbols, err = file.Symbols()
	return image, file, symbols, err
}

// writeExecutable blocks forks while the file is open for writing. A child would inherit
// the descriptor, and running the file would fail with ETXTBSY until that child called exec.
func writeExecutable(path string, image []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, image, 0o700)
}
