package reach

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	initialiser = regexp.MustCompile(`^[^(\[]*\.init(\.\d+)?$`)

	// onlyComputes matches the standard library's symbols whose use leaves no state but their results.
	// The unexported ones of the runtime are those that compiled code calls.
	onlyComputes = regexp.MustCompile(`^($|type:|go:|runtime builtin |runtime\.[a-z]|os\.(Getenv|LookupEnv)$|` +
		`(bytes|cmp|errors|fmt|maps|math(/big|/bits)?|reflect|regexp(/syntax)?|slices|sort|strconv|strings|` +
		`unicode(/utf8|/utf16)?|encoding/(base64|binary|hex)|internal/(abi|bytealg|strconv|stringslite))\.)`)

	// readOnly matches the data that the compiler generates.
	readOnly = regexp.MustCompile(`^(type|go):|\.\.(dict|inittask)|·f$`)
)

// initEffects are what the initialisers that a change affects can do.
type initEffects struct {
	ran       map[string]bool   // the functions that they can call, and they themselves
	variables map[string]string // those that they can set or change, each with the changed symbol behind that
}

// followInitialisers returns the effects of the initialisers that the changed symbols affect. It reports
// whether those are all: they are not if one could start a goroutine, or call code with state that p lacks.
func (p *program) followInitialisers(changed []string) (effects initEffects, complete bool) {
	effects = initEffects{ran: map[string]bool{}, variables: map[string]string{}}
	// An initialiser that reads one of the variables is affected too, and may pass it on.
	for known := -1; known < len(effects.variables); {
		known = len(effects.variables)
		affected := p.affectedBy(slices.AppendSeq(slices.Clip(changed), maps.Keys(effects.variables)))
		for _, function := range slices.Sorted(maps.Keys(affected)) {
			cause := affected[function]
			if origin, isVariable := effects.variables[cause]; isVariable {
				cause = origin
			}
			if initialiser.MatchString(function) && !p.addEffects(effects, function, cause, map[string]bool{}) {
				return initEffects{}, false
			}
		}
	}
	return effects, true
}

// addEffects adds a symbol and all that it refers to, and reports whether that is all of its effects.
func (p *program) addEffects(effects initEffects, symbol, cause string, visited map[string]bool) bool {
	switch _, isKnown := effects.variables[symbol]; {
	case p.digests[symbol] == nil:
		return onlyComputes.MatchString(symbol)
	case visited[symbol] || isKnown || effects.ran[symbol]:
		return true
	case p.symbols[symbol].isCode:
		effects.ran[symbol] = true
	case !readOnly.MatchString(symbol):
		effects.variables[symbol] = cause
	}
	visited[symbol] = true
	return !slices.ContainsFunc(p.symbols[symbol].uses, func(u use) bool {
		isFuncValue := !u.isCall && (p.symbols[u.name].isCode || strings.HasSuffix(u.name, "·f"))
		return p.symbols[symbol].isCode && isFuncValue || !p.addEffects(effects, u.name, cause, visited)
	})
}
