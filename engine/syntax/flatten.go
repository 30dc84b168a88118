package syntax

// #include "runtime.h"
import "C"

import "unsafe"

// A subtree is the runtime's Subtree: a small leaf packed into the word or,
// if the lowest bit is clear, the address of a heapSubtree. Reading these in
// place is several times faster than a walk with the runtime's cursor.
type subtree struct {
	bits, symbol  uint8
	_             [4]uint8
	padding, size uint8
}

// A heapSubtree is the runtime's SubtreeHeapData. Its children lie before it.
type heapSubtree struct {
	_             uint32
	padding, size struct{ bytes, _, _ uint32 }
	_             uint32
	errorCost     uint32
	childCount    uint32
	symbol, _     uint16
	bits, _       uint16
	// The rest is only there if childCount is not zero.
	_, _, descendants, _ uint32
	_, production        uint16
}

const (
	packedBit, packedExtraBit, packedMissingBit = 1 << 0, 1 << 3, 1 << 5
	heapExtraBit, heapMissingBit                = 1 << 2, 1 << 9

	errorSymbol = 0xffff
)

func (s *subtree) heap() *heapSubtree { return *(**heapSubtree)(unsafe.Pointer(s)) }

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
// children go to the nearest visible ancestor.
func (g *grammar) flatten(root *subtree, text []byte, nodes []node) []node {
	var offset uint32
	stack := make([]frame, 0, 64)
	top := frame{next: root, remaining: 1, parent: None, hidden: true}
	for {
		for top.remaining == 0 {
			if !top.hidden {
				if nodes[top.parent].after = Node(len(nodes)); nodes[top.parent].flags&needsMend != 0 {
					nodes = g.kinds[nodes[top.parent].kind].mend(nodes, top.parent, text)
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

		var heap *heapSubtree
		symbol, padding, size := uint16(child.symbol), uint32(child.padding), uint32(child.size)
		extra, missing := child.bits&packedExtraBit != 0, child.bits&packedMissingBit != 0
		if child.bits&packedBit == 0 {
			heap = child.heap()
			symbol, padding, size = heap.symbol, heap.padding.bytes, heap.size.bytes
			extra, missing = heap.bits&heapExtraBit != 0, heap.bits&heapMissingBit != 0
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
			nodes = append(nodes, node{offset + padding, offset + padding + size, top.parent, parent + 1, kind, field, outerField, flags})
			field, outerField = 0, 0
		}
		if heap == nil || heap.childCount == 0 {
			if offset += padding + size; kind != 0 && nodes[parent].flags&needsMend != 0 {
				nodes = g.kinds[kind].mend(nodes, parent, text)
			}
			continue
		}
		// A finished hidden frame has nothing left to do, so a long list does not deepen the stack.
		if top.remaining > 0 || !top.hidden {
			stack = append(stack, top)
		}
		first := (*subtree)(unsafe.Add(unsafe.Pointer(heap), -int(heap.childCount)*int(unsafe.Sizeof(*child))))
		top = frame{first, heap.childCount, heap.production, 0, field, outerField, kind == 0, parent}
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
