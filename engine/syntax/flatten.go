package syntax

// #include "runtime.h"
import "C"

import "unsafe"

// A subtree is a C.Subtree, seen as a packed leaf. Reading these in place is
// several times faster than a walk with the runtime's cursor.
type subtree C.Packed

// branch is for a subtree that is not packed.
func (s *subtree) branch() *C.Branch { return *(**C.Branch)(unsafe.Pointer(s)) }

const errorSymbol = 0xffff

// A frame is a subtree whose children are being copied.
type frame struct {
	next       *subtree
	remaining  uint32
	production uint16
	position   uint8 // of next among the children that are not extras
	// field is what a hidden subtree passes on to its children.
	field, outerField Field
	hidden            bool
	parent            Node
}

// flatten copies a C tree into nodes. Hidden subtrees make no node; their
// children go to the nearest visible ancestor. earlier may be nil.
func (g *grammar) flatten(root *subtree, text []byte, nodes []node, earlier *reuse) []node {
	var offset uint32
	// A mend may move all that a node holds. Without a bound, nested ones would take quadratic time.
	movable := 1<<24 + 20*len(text)
	stack := make([]frame, 0, 64)
	top := frame{next: root, remaining: 1, parent: None, hidden: true}
	for {
		for top.remaining == 0 {
			if !top.hidden {
				if nodes[top.parent].after = Node(len(nodes)); nodes[top.parent].flags&needsMend != 0 && movable > 0 {
					count := len(nodes)
					if nodes = g.kinds[nodes[top.parent].kind].mend(nodes, top.parent, text); len(nodes) != count {
						movable -= count - int(top.parent)
						earlier.forgetBelow(top.parent)
					}
				}
			}
			if len(stack) == 0 {
				return nodes
			}
			top, stack = stack[len(stack)-1], stack[:len(stack)-1]
		}
		child := top.next
		top.next = (*subtree)(unsafe.Add(unsafe.Pointer(child), unsafe.Sizeof(*child)))
		top.remaining--

		var branch *C.Branch
		symbol, padding, size := uint16(child.symbol), uint32(child.padding), uint32(child.size)
		extra, missing := child.bits&C.PACKED_EXTRA != 0, child.bits&C.PACKED_MISSING != 0
		if child.bits&C.PACKED == 0 {
			branch = child.branch()
			symbol, padding, size = uint16(branch.symbol), uint32(branch.padding.bytes), uint32(branch.size.bytes)
			extra, missing = branch.bits&C.BRANCH_EXTRA != 0, branch.bits&C.BRANCH_MISSING != 0
		}

		var field, outerField Field
		if !extra {
			field, outerField = top.field, top.outerField
			if top.production != 0 {
				if alias := g.aliases[int(top.production)*g.maxAliases+int(top.position)]; alias != 0 {
					symbol = alias
				}
				field, outerField = g.fieldsAt(&top)
			}
			top.position++
		}

		parent, kind := top.parent, g.kindOf(symbol)
		if kind != 0 {
			flags := g.kinds[kind].flags
			if extra {
				flags |= isExtra
			}
			if missing {
				flags |= isMissing
			}
			parent = Node(len(nodes))
			// Here and for top below, a literal would be built apart and copied, which stalls the processor.
			nodes = append(nodes, node{})
			n := &nodes[parent]
			n.start, n.end, n.parent, n.after = offset+padding, offset+padding+size, top.parent, parent+1
			n.kind, n.field, n.outerField, n.flags = kind, field, outerField, flags
			field, outerField = 0, 0
		}
		if branch == nil || branch.child_count == 0 {
			if offset += padding + size; kind != 0 && nodes[parent].flags&needsMend != 0 {
				nodes = g.kinds[kind].mend(nodes, parent, text)
			}
			continue
		}
		if earlier != nil && kind != 0 && branch.descendants >= worthReusing && nodes[parent].flags&needsMend == 0 {
			var copied bool
			if nodes, copied = earlier.extend(nodes, branch, offset); copied {
				offset += padding + size
				continue
			}
		}
		// A finished hidden frame has nothing left to do, so a long list does not deepen the stack.
		if top.remaining > 0 || !top.hidden {
			stack = append(stack, top)
		}
		top.next = (*subtree)(unsafe.Add(unsafe.Pointer(branch), -int(branch.child_count)*int(unsafe.Sizeof(*child))))
		top.remaining, top.production, top.position = uint32(branch.child_count), uint16(branch.production), 0
		top.field, top.outerField, top.hidden, top.parent = field, outerField, kind == 0, parent
	}
}

func (g *grammar) kindOf(symbol uint16) Kind {
	if int(symbol) < len(g.shown) {
		return g.shown[symbol]
	}
	if symbol == errorSymbol {
		return g.errorKind
	}
	return 0
}

// fieldsAt returns the fields of the child that a frame is at.
func (g *grammar) fieldsAt(f *frame) (field, outer Field) {
	if g.fieldSlices != nil {
		slice := g.fieldSlices[f.production]
		entries := (*C.FieldEntry)(unsafe.Add(unsafe.Pointer(g.fieldEntries), uintptr(slice.index)*C.sizeof_FieldEntry))
		for _, entry := range unsafe.Slice(entries, slice.length) {
			if uint8(entry.child) != f.position || entry.inherited {
				continue
			}
			if field != 0 {
				return field, Field(entry.field)
			}
			field = Field(entry.field)
		}
	}
	if field == 0 {
		return f.field, f.outerField
	}
	return field, f.field
}
