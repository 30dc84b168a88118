package syntax

// #include "runtime.h"
import "C"

// worthReusing is the fewest descendants for which a copy beats a walk.
const worthReusing = 24

// A reuse lets flatten copy, from the version before, the nodes below each
// branch that the runtime kept. Walking those branches again, scattered over
// memory as they are, would take half the time of an edit.
//
// The runtime frees the old tree only after it has built the new one, and
// changes no branch that it keeps, so one address means one branch.
type reuse struct {
	nodes       []node // a copy, since a tree's own may be recycled
	marks, next []mark // of that version and of the one being flattened, in the order of their nodes
	byBranch    map[*C.Branch]int
}

// A mark ties a branch to its node.
type mark struct {
	branch *C.Branch
	node   Node
	offset uint32 // of the branch, with its padding
}

// extend is given nodes that end with that of a branch. It adds the
// descendants if it knows them, and reports whether it did.
func (r *reuse) extend(nodes []node, branch *C.Branch, offset uint32) ([]node, bool) {
	n := Node(len(nodes) - 1)
	r.next = append(r.next, mark{branch, n, offset})
	index, known := r.byBranch[branch]
	if !known {
		return nodes, false
	}
	old := r.marks[index]
	end, moved, shift := r.nodes[old.node].after, n-old.node, offset-old.offset // which wraps around if negative
	nodes = append(nodes, r.nodes[old.node+1:end]...)
	nodes[n].after = end + moved
	if moved != 0 || shift != 0 {
		for i := n + 1; int(i) < len(nodes); i++ {
			copied := &nodes[i]
			copied.start, copied.end = copied.start+shift, copied.end+shift
			copied.parent, copied.after = copied.parent+moved, copied.after+moved
		}
	}
	for _, inner := range r.marks[index+1:] {
		if inner.node >= end {
			break
		}
		r.next = append(r.next, mark{inner.branch, inner.node + moved, inner.offset + shift})
	}
	return nodes, true
}

// forgetBelow drops the marks below the newest node n, whose descendants a mend has moved.
func (r *reuse) forgetBelow(n Node) {
	for r != nil && len(r.next) > 0 && r.next[len(r.next)-1].node > n {
		r.next = r.next[:len(r.next)-1]
	}
}

// keep makes the nodes just flattened the version before.
func (r *reuse) keep(nodes []node) {
	r.nodes, r.marks, r.next = append(r.nodes[:0], nodes...), r.next, r.marks[:0]
	clear(r.byBranch)
	for i, mark := range r.marks {
		r.byBranch[mark.branch] = i
	}
}
