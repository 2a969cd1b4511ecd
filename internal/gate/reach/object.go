package reach

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A symbol is a compiled function or a piece of data, before it has an address.
type symbol struct {
	name    string
	isCode  bool
	digest  digest // of its bytes and relocations, but not its line numbers
	uses    []use
	imports []string      // for an init task, the init tasks that must run first
	index   uint32        // by which other packages refer to it
	inlined []inlinedFunc // the functions that were inlined into it

	// These are for a type. Its digest leaves out the methods that it has, but not those that an interface asks for.
	methods     []method
	isInterface bool
}

// An inlinedFunc identifies a function by name or, if it belongs to another package, by pkg and index.
type inlinedFunc struct {
	name, pkg string
	index     uint32
}

// A use is a reference between two symbols. name is the symbol at the other end.
type use struct {
	name   string
	isCall bool
}

// An object is a file in the format of cmd/internal/goobj, whose magic string dates
// from Go 1.20. The format is private; TestChangedFunctions guards this reader.
type object struct {
	data          []byte
	blockStarts   [numBlocks]uint32
	importedNames map[symbolRef]string
	symbols       []*symbol // by index; nil until decoded
}

const objectMagic = "\x00go120ld"

// The blocks that this reader needs, with their names in goobj.
const (
	blockPackages    = 1  // BlkPkgIdx
	blockSymbols     = 3  // BlkSymdef
	blockShortHashed = 4  // BlkHashed64def
	blockLongHashed  = 5  // BlkHasheddef
	blockNamed       = 6  // BlkNonpkgdef
	blockNamedRefs   = 7  // BlkNonpkgref
	blockRelocIndex  = 11 // BlkRelocIdx
	blockAuxIndex    = 12 // BlkAuxIdx
	blockDataIndex   = 13 // BlkDataIdx
	blockRelocs      = 14 // BlkReloc
	blockAux         = 15 // BlkAux
	blockData        = 16 // BlkData
	blockRefNames    = 17 // BlkRefName
	numBlocks        = 19
)

// The sizes of the format's records, in bytes.
const (
	wordSize        = 4
	stringRefSize   = 8
	symbolRefSize   = 8
	symbolSize      = 21
	relocSize       = 23
	refNameSize     = 16
	auxSize         = 9
	inlinedCallSize = 24
)

// The offsets of the fields of a symbol and of a relocation.
const (
	symbolABI   = 8
	symbolKind  = 10
	symbolFlags = 11
	symbolBytes = 13 // its size, followed by its alignment

	relocWidth  = 4
	relocKind   = 5
	relocTarget = 15
)

// A symbolRef is a symbol's index in a package. pkg is an index into
// blockPackages, or one of the constants below.
type symbolRef struct{ pkg, index uint32 }

const (
	pkgNamed       = 1<<31 - 1 - iota // PkgIdxNone
	pkgShortHashed                    // PkgIdxHashed64
	pkgLongHashed                     // PkgIdxHashed
	pkgBuiltin                        // PkgIdxBuiltin
	pkgSelf                           // PkgIdxSelf

	pkgInvalid = 0 // PkgIdxInvalid
)

// Values from cmd/internal/objabi.
const (
	kindText       = 1  // STEXT
	relocCallAMD64 = 7  // R_CALL
	relocCallARM64 = 9  // R_CALLARM64
	relocMethod    = 26 // R_METHODOFF
)

// readObject returns the symbols whose names are wanted.
func readObject(data []byte, wanted func(name string) bool) (symbols []*symbol, err error) {
	defer func() {
		if recover() != nil { // an offset is out of range, or a reference is unknown
			symbols, err = nil, errFormat
		}
	}()
	if !bytes.HasPrefix(data, []byte(objectMagic)) {
		return nil, errFormat
	}
	o := &object{data: data, importedNames: map[symbolRef]string{}}
	const fingerprintAndFlags = 12
	for i := range o.blockStarts {
		o.blockStarts[i] = o.wordAt(uint32(len(objectMagic) + fingerprintAndFlags + wordSize*i))
	}
	for at := o.blockStarts[blockRefNames]; at < o.blockStarts[blockRefNames+1]; at += refNameSize {
		o.importedNames[o.refAt(at)] = o.stringAt(at + symbolRefSize)
	}
	numDefined := o.firstIndex(blockNamedRefs)
	o.symbols = make([]*symbol, numDefined)
	for i := range numDefined {
		if name := o.nameOf(i); name != "" && !o.isHashedData(i) && wanted(name) {
			symbols = append(symbols, o.symbol(i))
		}
	}
	return symbols, nil
}

func (o *object) wordAt(at uint32) uint32 { return binary.LittleEndian.Uint32(o.data[at:]) }

func (o *object) stringAt(at uint32) string {
	length := o.wordAt(at)
	start := o.wordAt(at + wordSize)
	return string(o.data[start:][:length])
}

func (o *object) refAt(at uint32) symbolRef {
	return symbolRef{pkg: o.wordAt(at), index: o.wordAt(at + wordSize)}
}

// firstIndex returns the index of a block's first symbol. The blocks of symbols are contiguous.
func (o *object) firstIndex(block int) uint32 {
	return (o.blockStarts[block] - o.blockStarts[blockSymbols]) / symbolSize
}

// symbolOffset returns the offset of the record of symbol i.
func (o *object) symbolOffset(i uint32) uint32 { return o.blockStarts[blockSymbols] + i*symbolSize }

func (o *object) nameOf(i uint32) string { return o.stringAt(o.symbolOffset(i)) }

// span returns the range that an index block gives for symbol i.
func (o *object) span(indexBlock int, i uint32) (start, end uint32) {
	at := o.blockStarts[indexBlock] + wordSize*i
	return o.wordAt(at), o.wordAt(at + wordSize)
}

func (o *object) isCode(i uint32) bool { return o.data[o.symbolOffset(i)+symbolKind] == kindText }

// isHashedData reports whether symbol i is data that the linker identifies by its content.
func (o *object) isHashedData(i uint32) bool {
	return o.firstIndex(blockShortHashed) <= i && i < o.firstIndex(blockNamed) && !o.isCode(i)
}

// symbol decodes symbol i.
func (o *object) symbol(i uint32) *symbol {
	if o.symbols[i] != nil {
		return o.symbols[i]
	}
	s := &symbol{name: o.nameOf(i), isCode: o.isCode(i), index: i}
	o.symbols[i] = s // before its relocations, which may lead back to it

	hash := sha256.New()
	start, end := o.span(blockDataIndex, i)
	data := o.data[o.blockStarts[blockData]:][start:end]
	if isType(s.name) {
		o.readType(s, hash, data, o.relocations(i))
	} else {
		record := o.data[o.symbolOffset(i):]
		hash.Write(slices.Concat(record[symbolABI:symbolFlags], record[symbolBytes:symbolSize], data))
		for _, at := range o.relocations(i) {
			hash.Write(o.data[at:][:relocTarget])
			o.addTarget(s, hash, at)
		}
	}
	hash.Sum(s.digest[:0])

	if s.isCode {
		s.inlined = o.inlinedInto(i)
	}
	return s
}

// relocations returns the offsets of the relocations of symbol i, which are in the order of their addresses.
func (o *object) relocations(i uint32) (offsets []uint32) {
	start, end := o.span(blockRelocIndex, i)
	for n := start; n < end; n++ {
		offsets = append(offsets, o.blockStarts[blockRelocs]+n*relocSize)
	}
	return offsets
}

// addTarget writes the target of the relocation at an offset to hash, and records it in s.
func (o *object) addTarget(s *symbol, hash io.Writer, at uint32) {
	record := o.data[at:]
	name, anonymous := o.resolve(o.refAt(at + relocTarget))
	fmt.Fprintf(hash, "%q", name)
	switch {
	case anonymous != nil:
		_, _ = hash.Write(anonymous.digest[:])
		s.uses = append(s.uses, anonymous.uses...)
	case record[relocWidth] == 0 && isInitTask(name):
		s.imports = append(s.imports, name)
	default:
		kind := record[relocKind]
		s.uses = append(s.uses, use{name: name, isCall: kind == relocCallAMD64 || kind == relocCallARM64})
	}
}

// inlinedInto reads the inlining tree of function i. The tree is only used to
// name the cause of a change, so an unknown layout is not an error.
func (o *object) inlinedInto(i uint32) (functions []inlinedFunc) {
	defer func() { _ = recover() }()
	const (
		auxFuncInfo     = 1  // the kind of auxiliary symbol that holds the tree
		fileCountOffset = 16 // in a FuncInfo
		calleeOffset    = 12 // in an inlined call
	)
	start, end := o.span(blockAuxIndex, i)
	for n := start; n < end; n++ {
		aux := o.blockStarts[blockAux] + n*auxSize // one byte for its kind, then a symbolRef
		if o.data[aux] != auxFuncInfo {
			continue
		}
		// A FuncInfo ends in two lists, each preceded by its length: files, then inlined calls.
		info, _ := o.span(blockDataIndex, o.refAt(aux+1).index)
		files := o.blockStarts[blockData] + info + fileCountOffset
		calls := files + wordSize + wordSize*o.wordAt(files)
		for call := range o.wordAt(calls) {
			callee := o.refAt(calls + wordSize + call*inlinedCallSize + calleeOffset)
			functions = append(functions, o.identify(callee))
		}
	}
	return functions
}

func (o *object) identify(callee symbolRef) inlinedFunc {
	if isImported := callee.pkg < pkgSelf; isImported {
		pkg := o.stringAt(o.blockStarts[blockPackages] + callee.pkg*stringRefSize)
		return inlinedFunc{pkg: pkg, index: callee.index}
	}
	name, _ := o.resolve(callee)
	return inlinedFunc{name: name}
}

// resolve returns the name of the symbol that r refers to. For a constant or a
// literal, whose name is at most a serial number, it returns the symbol instead.
func (o *object) resolve(r symbolRef) (name string, anonymous *symbol) {
	i := r.index
	switch r.pkg {
	case pkgInvalid:
		return "", nil
	case pkgBuiltin:
		return fmt.Sprint("runtime builtin ", i), nil
	case pkgSelf: // these come first, so i needs no adjustment
	case pkgShortHashed:
		i += o.firstIndex(blockShortHashed)
	case pkgLongHashed:
		i += o.firstIndex(blockLongHashed)
	case pkgNamed:
		i += o.firstIndex(blockNamed)
	default:
		name, ok := o.importedNames[r]
		if !ok {
			panic(errFormat)
		}
		return name, nil
	}
	name = o.nameOf(i)
	isDefinedHere := i < uint32(len(o.symbols))
	isStaticTemp := strings.Contains(name, "..stmp_")
	if isDefinedHere && (name == "" || o.isHashedData(i) || isStaticTemp) {
		return "", o.symbol(i)
	}
	return name, nil
}
