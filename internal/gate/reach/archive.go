package reach

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// An archive is a compiled package.
type archive struct {
	symbols []*symbol
	// native is a digest of what cannot be taken apart by function: the code
	// that the C compiler made, and the directives that link it.
	native [sha256.Size]byte
}

var errFormat = errors.New("its compiled packages are in a form that boardbench does not know")

// readArchive reads the ar file at path. root is left out of the paths in it.
func readArchive(path, root string, wanted func(symbol string) bool) (a archive, err error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return a, err
	}
	const headerSize = 60
	rest, ok := bytes.CutPrefix(file, []byte("!<arch>\n"))
	if !ok {
		return a, errFormat
	}
	native := sha256.New()
	for len(rest) >= headerSize {
		name := strings.TrimSpace(string(rest[:16]))
		size, err := strconv.Atoi(strings.TrimSpace(string(rest[48:58])))
		if err != nil || size < 0 || headerSize+size > len(rest) {
			return a, errFormat
		}
		member := rest[headerSize : headerSize+size]
		rest = rest[min(headerSize+size+size%2, len(rest)):]

		switch header, body, _ := bytes.Cut(member, []byte("\n!\n")); {
		case name == "__.PKGDEF": // for the compiler alone
		case bytes.HasPrefix(member, []byte("go object ")):
			if _, directives, isCgo := bytes.Cut(header, []byte("$$  // cgo")); isCgo {
				native.Write(bytes.ReplaceAll(directives, []byte(root), nil))
			}
			symbols, err := readObject(body, wanted)
			if err != nil {
				return a, err
			}
			a.symbols = append(a.symbols, symbols...)
		default:
			digestNative(native, member)
		}
	}
	native.Sum(a.native[:0])
	return a, nil
}

// digestNative leaves out an ELF object's debugging sections, which hold paths and line numbers.
func digestNative(w io.Writer, member []byte) {
	object, err := elf.NewFile(bytes.NewReader(member))
	if err != nil {
		_, _ = w.Write(member)
		return
	}
	for _, section := range object.Sections {
		if !strings.Contains(section.Name, "debug") {
			fmt.Fprintln(w, section.Name, section.Size)
			_, _ = io.Copy(w, section.Open()) // .bss has only a size
		}
	}
}
