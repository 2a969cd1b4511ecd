// Package boardbench holds the text of the solvers, for the command's own use.
// It is at the root of the module because a package can embed only what is below it.
package boardbench

import "embed"

// Sources is the folders impl and puzzle as they were when this binary was
// compiled. A checkout may be missing, or may have been edited since.
//
//go:embed impl puzzle
var Sources embed.FS
