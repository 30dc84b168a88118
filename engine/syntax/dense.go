package syntax

// #include <stdlib.h>
// #include "runtime.h"
import "C"

import "unsafe"

// tablesFor returns the tables to parse some more text with. Most states of a
// grammar are stored as lists, which the runtime searches at every step. Once a
// process has parsed enough to repay it, they are spread out into rows.
func (g *grammar) tablesFor(length int) *C.Tables {
	const repaidAfter = 4 // bytes of table for each byte parsed
	size := int(g.tables.state_count) * int(g.tables.symbol_count)
	if int(g.parsed.Add(int64(length))) > 2*size/repaidAfter && g.spreading.CompareAndSwap(false, true) {
		g.dense.Store(spread(g.tables))
	}
	if dense := g.dense.Load(); dense != nil {
		return dense
	}
	return g.tables
}

// spread returns tables in which every state is a large one. They are never freed.
func spread(sparse *C.Tables) *C.Tables {
	states, large, width := int(sparse.state_count), int(sparse.large_state_count), int(sparse.symbol_count)
	dense := (*C.Tables)(C.malloc(C.sizeof_Tables))
	*dense = *sparse
	dense.parse_table, dense.large_state_count = (*C.uint16_t)(C.calloc(C.size_t(states*width), 2)), sparse.state_count
	if dense.parse_table == nil {
		return sparse
	}
	rows := unsafe.Slice(dense.parse_table, states*width)
	copy(rows, unsafe.Slice(sparse.parse_table, large*width))
	for i, offset := range unsafe.Slice(sparse.small_parse_table_map, states-large) {
		row, item := rows[(large+i)*width:], unsafe.Add(unsafe.Pointer(sparse.small_parse_table), 2*offset)
		next := func() (value C.uint16_t) {
			value, item = *(*C.uint16_t)(item), unsafe.Add(item, 2)
			return value
		}
		// A list is a count of groups, and each group a value, a count and the symbols that have that value.
		for range next() {
			value := next()
			for range next() {
				row[next()] = value
			}
		}
	}
	return dense
}
