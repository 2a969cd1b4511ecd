// Package manual has only tests. They keep the README and docs/ true: every
// figure is the recorded one, and every command shown works.
package manual
