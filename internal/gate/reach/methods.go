package reach

import (
	"io"
	"reflect"
	"slices"
	"strings"
)

// A method is an entry of a type's method table.
type method struct {
	name      digest // of the symbol that holds it
	signature string // the name of its type
	exported  bool
}

// isType reports whether symbol is a type's descriptor, an abi.Type.
func isType(symbol string) bool {
	return strings.HasPrefix(symbol, "type:") && !strings.HasPrefix(symbol, "type:.")
}

// readType writes to hash a descriptor's size and the names and types that it refers to, and records its methods in s.
// Its other bytes follow from those, or move when a method is added.
func (o *object) readType(s *symbol, hash io.Writer, data []byte, relocations []uint32) {
	const (
		sizesEnd        = 16 // Size_ and PtrBytes
		kindOffset      = 23
		kindMask        = 31
		relocsPerMethod = 4 // its name, its signature and two entry points
	)
	_, _ = hash.Write(data[:sizesEnd])
	s.isInterface = reflect.Kind(data[kindOffset]&kindMask) == reflect.Interface
	for i := 0; i < len(relocations); i++ {
		_, literal := o.resolve(o.refAt(relocations[i] + relocTarget))
		switch {
		case literal != nil && strings.HasPrefix(literal.name, "type:.importpath."):
			// It may come with the first method.
		case literal != nil && i+1 < len(relocations) && o.data[relocations[i+1]+relocKind] == relocMethod:
			signature, _ := o.resolve(o.refAt(relocations[i+1] + relocTarget))
			s.methods = append(s.methods, method{literal.digest, signature, strings.HasSuffix(literal.name, ".")})
			i += relocsPerMethod - 1
		default:
			if literal != nil && s.isInterface {
				s.methods = append(s.methods, method{name: literal.digest})
			}
			o.addTarget(s, hash, relocations[i])
		}
	}
}

// mayImplementOthers reports whether a change in a type's methods may change which interfaces it implements.
// Any other new method matters only if it is called, which its trap shows. No trap shows that a removed one
// would have been called, and an exported one may be wanted by an interface that p lacks.
func (p *program) mayImplementOthers(typeName string, before *program) bool {
	old, current := before.methods[typeName], p.methods[typeName]
	isRemoved := func(m method) bool { return !slices.Contains(current, m) && (m.exported || p.wanted[m.name]) }
	isNewAndWanted := func(m method) bool { return !slices.Contains(old, m) && p.wanted[m.name] }
	return slices.ContainsFunc(old, isRemoved) || slices.ContainsFunc(current, isNewAndWanted)
}
