package vector

import "github.com/boardbench/boardbench/impl/internal/vector/plane"

// DropRepeats finds the games that have returned to a checkpoint, records them as endless (see
// packed.History) and frees their lanes. Call it at most once after each round.
func (l *GameLanes) DropRepeats(dst []int) { l.comparePositions(dst, l.busyIn(plane.CheckDue)) }

// saveInterval is the most rounds that a game waits for a checkpoint that is due. More make saving cheaper.
const saveInterval = 8

// DropRepeatsByFingerprint is DropRepeats, but compares positions only if some fingerprint matches a checkpoint's,
// or to save checkpoints. No other game can have repeated, as equal positions have equal fingerprints.
func (l *GameLanes) DropRepeatsByFingerprint(dst []int) {
	due := l.busyIn(plane.MayRepeat)
	if l.rounds++; l.rounds%saveInterval == 0 {
		due |= l.busyIn(plane.CheckDue)
	}
	if due != 0 {
		l.comparePositions(dst, due)
	}
}

// comparePositions is DropRepeats for the groups that have a lane in due.
func (l *GameLanes) comparePositions(dst []int, due laneSet) {
	var checked laneSet
	for i := range l.groups {
		if due&lanesOf(i) != 0 {
			findRepeats[l.pieces](&l.groups[i])
			checked |= lanesOf(i)
		}
	}
	l.dropEndless(dst, checked&l.busyIn(plane.Repeated))
}
