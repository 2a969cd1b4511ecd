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
	// native covers what cannot be compared function by function: the C
	// compiler's output, and the cgo directives that link it.
	native digest
}

var errFormat = errors.New("its compiled packages are in a form that boardbench does not know")

// readArchive reads the wanted symbols of the ar file at path. It removes root from
// the paths in cgo directives, because the sides are in different directories.
func readArchive(path, root string, wanted func(symbol string) bool) (a archive, err error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return a, err
	}
	members, err := splitArchive(file)
	if err != nil {
		return a, err
	}
	native := sha256.New()
	for _, m := range members {
		switch {
		case m.name == "__.PKGDEF": // export data, which only the compiler reads
		case bytes.HasPrefix(m.data, []byte("go object ")):
			header, body, _ := bytes.Cut(m.data, []byte("\n!\n"))
			if _, directives, isCgo := bytes.Cut(header, []byte("$$  // cgo")); isCgo {
				native.Write(bytes.ReplaceAll(directives, []byte(root), nil))
			}
			symbols, err := readObject(body, wanted)
			if err != nil {
				return a, err
			}
			a.symbols = append(a.symbols, symbols...)
		default:
			digestNative(native, m.data)
		}
	}
	native.Sum(a.native[:0])
	return a, nil
}

// A member is one file in an ar file.
type member struct {
	name string
	data []byte
}

func splitArchive(file []byte) (members []member, err error) {
	rest, ok := bytes.CutPrefix(file, []byte("!<arch>\n"))
	if !ok {
		return nil, errFormat
	}
	const headerSize = 60
	for len(rest) >= headerSize {
		header := string(rest[:headerSize])
		rest = rest[headerSize:]
		name := strings.TrimSpace(header[:16])
		size, err := strconv.Atoi(strings.TrimSpace(header[48:58]))
		if err != nil || size < 0 || size > len(rest) {
			return nil, errFormat
		}
		members = append(members, member{name: name, data: rest[:size]})
		paddedSize := size + size%2
		rest = rest[min(paddedSize, len(rest)):]
	}
	return members, nil
}

// digestNative writes an object file to w. It omits ELF debug sections, which hold paths and line numbers.
func digestNative(w io.Writer, data []byte) {
	object, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		_, _ = w.Write(data)
		return
	}
	for _, section := range object.Sections {
		if !strings.Contains(section.Name, "debug") {
			fmt.Fprintln(w, section.Name, section.Size)
			_, _ = io.Copy(w, section.Open()) // fails for .bss, which has only a size
		}
	}
}
