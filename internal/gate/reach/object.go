package reach

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
)

// A symbol is a compiled function or a piece of data, before it has an address.
type symbol struct {
	name   string
	isCode bool
	// digest covers the bytes and what they refer to, and no line numbers.
	digest [sha256.Size]byte
	uses   []use
	// imports are the init tasks that must run before this one.
	imports []string
	index   uint32    // by which other packages refer to it
	inlined []inlined // the functions that were compiled into this one
}

// An inlined is a function by its name or, if it is another package's, by that package and its index there.
type inlined struct {
	name, pkg string
	index     uint32
}

// A use is a reference to another symbol.
type use struct {
	name   string
	isCall bool
}

// An object is a file in the format that cmd/internal/goobj describes, which
// has stood since Go 1.20. TestChangedFunctions guards this reading of it.
type object struct {
	data     []byte
	starts   [blocks]uint32
	imported map[reference]string
	read     []*symbol // by index, once read
}

const objectMagic = "\x00go120ld"

// The blocks of an object that matter here.
const (
	packages       = 1
	packageSymbols = 3
	shortHashed    = 4
	longHashed     = 5
	namedSymbols   = 6
	namedOutside   = 7
	relocationsOf  = 11
	auxiliariesOf  = 12
	dataOf         = 13
	relocations    = 14
	auxiliaries    = 15
	contents       = 16
	importedNames  = 17
	blocks         = 19
)

// The sizes of their entries.
const (
	symbolSize     = 21
	relocationSize = 23
	importedSize   = 16
	auxiliarySize  = 9
	inlinedSize    = 24
	textSize       = 8
)

// A reference is an index in a package, or in one of these.
type reference struct{ space, index uint32 }

const (
	inNamed = 1<<31 - 1 - iota
	inShortHashed
	inLongHashed
	inRuntime
	inPackage
)

// The kinds of relocation that are direct calls on amd64 and arm64.
const callAMD64, callARM64 = 7, 9

// readObject returns the symbols whose names are wanted.
func readObject(data []byte, wanted func(name string) bool) (symbols []*symbol, err error) {
	defer func() {
		if recover() != nil { // an offset out of range
			symbols, err = nil, errFormat
		}
	}()
	if !bytes.HasPrefix(data, []byte(objectMagic)) {
		return nil, errFormat
	}
	o := &object{data: data, imported: map[reference]string{}}
	const fingerprintAndFlags = 12
	for i := range o.starts {
		o.starts[i] = o.word(uint32(len(objectMagic) + fingerprintAndFlags + 4*i))
	}
	for at := o.starts[importedNames]; at < o.starts[importedNames+1]; at += importedSize {
		o.imported[o.referenceAt(at)] = o.text(at + 8)
	}
	o.read = make([]*symbol, o.firstOf(namedOutside))
	for i := range uint32(len(o.read)) {
		if name := o.nameOf(i); name != "" && !o.isHashed(i) && wanted(name) {
			symbols = append(symbols, o.symbol(i))
		}
	}
	return symbols, nil
}

func (o *object) word(at uint32) uint32 { return binary.LittleEndian.Uint32(o.data[at:]) }

func (o *object) text(at uint32) string { return string(o.data[o.word(at+4):][:o.word(at)]) }

func (o *object) referenceAt(at uint32) reference { return reference{o.word(at), o.word(at + 4)} }

// firstOf returns the index of a block's first symbol. The blocks of symbols follow each other.
func (o *object) firstOf(block int) uint32 {
	return (o.starts[block] - o.starts[packageSymbols]) / symbolSize
}

func (o *object) entry(i uint32) uint32 { return o.starts[packageSymbols] + i*symbolSize }

func (o *object) nameOf(i uint32) string { return o.text(o.entry(i)) }

// span returns the bounds that a table of offsets gives for a symbol.
func (o *object) span(table int, i uint32) (from, to uint32) {
	return o.word(o.starts[table] + 4*i), o.word(o.starts[table] + 4*i + 4)
}

func (o *object) isCode(i uint32) bool {
	const kindAt, text = 10, 1
	return o.data[o.entry(i)+kindAt] == text
}

func (o *object) isHashed(i uint32) bool {
	return o.firstOf(shortHashed) <= i && i < o.firstOf(namedSymbols) && !o.isCode(i)
}

func (o *object) symbol(i uint32) *symbol {
	if o.read[i] != nil {
		return o.read[i]
	}
	const sizeAt, alignmentEnd = 13, 21
	s := &symbol{name: o.nameOf(i), isCode: o.isCode(i), index: i}
	o.read[i] = s
	hash := sha256.New()
	hash.Write(o.data[o.entry(i)+8 : o.entry(i)+11]) // the ABI and the kind
	hash.Write(o.data[o.entry(i)+sizeAt : o.entry(i)+alignmentEnd])
	from, to := o.span(dataOf, i)
	hash.Write(o.data[o.starts[contents]+from : o.starts[contents]+to])

	first, end := o.span(relocationsOf, i)
	for at := o.starts[relocations] + first*relocationSize; first < end; first, at = first+1, at+relocationSize {
		const widthAt, kindAt, targetAt = 4, 5, 15
		hash.Write(o.data[at : at+targetAt])
		name, nameless := o.target(o.referenceAt(at + targetAt))
		fmt.Fprintf(hash, "%q", name)
		switch {
		case nameless != nil:
			hash.Write(nameless.digest[:])
			s.uses = append(s.uses, nameless.uses...)
		case o.data[at+widthAt] == 0 && isInitTask(name):
			s.imports = append(s.imports, name)
		default:
			s.uses = append(s.uses, use{name, o.data[at+kindAt] == callAMD64 || o.data[at+kindAt] == callARM64})
		}
	}
	hash.Sum(s.digest[:0])
	if s.isCode {
		s.inlined = o.inlinedInto(i)
	}
	return s
}

// inlinedInto reads a function's tree of inlined calls. That only serves to name a cause, so a form that it does not know is no error.
func (o *object) inlinedInto(i uint32) (functions []inlined) {
	defer func() { _ = recover() }()
	const funcInfo, fileCountAt, functionAt = 1, 16, 12
	for first, end := o.span(auxiliariesOf, i); first < end; first++ {
		entry := o.starts[auxiliaries] + first*auxiliarySize
		if o.data[entry] != funcInfo {
			continue
		}
		at, _ := o.span(dataOf, o.referenceAt(entry+1).index)
		at += o.starts[contents] + fileCountAt
		at += 4 + 4*o.word(at)
		for call := range o.word(at) {
			if r := o.referenceAt(at + 4 + call*inlinedSize + functionAt); r.space < inPackage {
				functions = append(functions, inlined{pkg: o.text(o.starts[packages] + r.space*textSize), index: r.index})
			} else {
				name, _ := o.target(r)
				functions = append(functions, inlined{name: name})
			}
		}
	}
	return functions
}

// target returns a reference's name or, for constants and literals, whose names
// are only serial numbers, the data itself.
func (o *object) target(r reference) (name string, nameless *symbol) {
	i := r.index
	switch r.space {
	case 0:
		return "", nil
	case inRuntime:
		return fmt.Sprint("runtime builtin ", i), nil
	case inPackage:
	case inShortHashed:
		i += o.firstOf(shortHashed)
	case inLongHashed:
		i += o.firstOf(longHashed)
	case inNamed:
		i += o.firstOf(namedSymbols)
	default:
		name, ok := o.imported[r]
		if !ok {
			panic(errFormat)
		}
		return name, nil
	}
	name = o.nameOf(i)
	if i < uint32(len(o.read)) && (name == "" || o.isHashed(i) || strings.Contains(name, "..stmp_")) {
		return "", o.symbol(i)
	}
	return name, nil
}
