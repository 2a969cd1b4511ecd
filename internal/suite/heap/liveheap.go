package heap

import "unsafe"

// A LiveHeap models a server's long-lived data: a tree of small objects that every collection must mark.
type LiveHeap struct {
	children [4]*LiveHeap
	_        [4]uint64
}

// NewLiveHeap allocates a tree of size bytes, or returns nil if size is 0. The caller must keep it alive.
func NewLiveHeap(size uint64) *LiveHeap {
	const nodeSize = uint64(unsafe.Sizeof(LiveHeap{}))
	return newTree(int(size / nodeSize))
}

func newTree(nodes int) *LiveHeap {
	if nodes == 0 {
		return nil
	}
	root := new(LiveHeap)
	for i := range root.children {
		// Adding i spreads the remainder, so that the subtrees have nodes-1 nodes in total.
		subtreeNodes := (nodes - 1 + i) / len(root.children)
		root.children[i] = newTree(subtreeNodes)
	}
	return root
}
