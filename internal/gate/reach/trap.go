package reach

import (
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"os"
	"runtime"
	"strings"
	"syscall"

	"github.com/boardbench/boardbench/internal/gate/build"
)

var errNoTraps = errors.New("telling benchmarks apart needs Linux on amd64 or arm64")

// breakpoints crash a Go program, and nothing can recover from them.
var breakpoints = map[elf.Machine][]byte{
	elf.EM_X86_64:  {0xcc},
	elf.EM_AARCH64: {0x00, 0x00, 0x20, 0xd4},
}

// setTraps writes p's binary to path with a breakpoint at the start of each
// function that isTrap accepts, and reports whether there were any.
func setTraps(ctx context.Context, p *build.Package, path string, isTrap func(function string) bool) (trapped bool, err error) {
	if runtime.GOOS != "linux" {
		return false, errNoTraps
	}
	image, file, symbols, err := readBinary(p.Binary)
	if errors.Is(err, elf.ErrNoSymbols) {
		if err := p.LinkWithSymbols(ctx, path); err != nil {
			return false, err
		}
		image, file, symbols, err = readBinary(path)
	}
	if err != nil {
		return false, err
	}
	breakpoint, ok := breakpoints[file.Machine]
	if !ok {
		return false, errNoTraps
	}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Section != elf.SHN_UNDEF && int(s.Section) < len(file.Sections) && isTrapped(s.Name, isTrap) {
			section := file.Sections[s.Section]
			copy(image[section.Offset+s.Value-section.Addr:], breakpoint)
			trapped = true
		}
	}
	return trapped, writeExecutable(path, image)
}

// isTrapped undoes what the linker does to names.
func isTrapped(linked string, isTrap func(string) bool) bool {
	return isTrap(strings.TrimSuffix(strings.TrimSuffix(linked, ".abi0"), ".abiinternal"))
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
