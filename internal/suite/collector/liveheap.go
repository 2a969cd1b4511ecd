package collector

import "unsafe"

// A LiveHeap stands for the data of a server: a tree of small objects, which every collection must mark.
type LiveHeap struct {
	children [4]*LiveHeap
	_        [4]uint64
}

// NewLiveHeap allocates size bytes, or returns nil for none. The caller keeps it alive.
func NewLiveHeap(size Size) *LiveHeap { return newTree(int(size / Size(unsafe.Sizeof(LiveHeap{})))) }

func newTree(nodes int) *LiveHeap {
	if nodes == 0 {
		return nil
	}
	root := new(LiveHeap)
	for i := range root.children {
		root.children[i] = newTree((nodes - 1 + i) / len(root.children))
	}
	return root
}
