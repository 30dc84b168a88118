// What kelpie knows of tree-sitter. The runtime comes from smacker's module,
// whose headers cgo cannot reach from here, so the layouts are restated, and
// TestTreeEqualsTheRuntimesOwnWalk holds them to the real ones.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct { uint32_t row, column; } Point;
typedef struct { Point start, end; uint32_t start_byte, end_byte; } Range;
typedef struct { uint32_t start_byte, old_end_byte, new_end_byte; Point start, old_end, new_end; } Edit;

typedef struct { uint16_t index, length; } FieldSlice;
typedef struct { uint16_t field; uint8_t child; bool inherited; } FieldEntry;
typedef struct { bool visible, named, supertype; } SymbolInfo;

typedef struct { uint16_t state, external; } LexMode;

// Tables is a TSLanguage of ABI 14.
typedef struct {
  uint32_t version, symbol_count, alias_count, token_count, external_token_count;
  uint32_t state_count, large_state_count, production_count, field_count;
  uint16_t max_aliases;
  uint16_t *parse_table, *small_parse_table;
  uint32_t *small_parse_table_map;
  void *actions;
  char **symbol_names, **field_names;
  FieldSlice *field_slices;
  FieldEntry *field_entries;
  SymbolInfo *symbol_info;
  uint16_t *public_symbols, *alias_map, *alias_sequences;
  LexMode *lex_modes;
  void *lex, *keyword_lex;
  uint16_t word;
  struct { void *valid, *symbols, *create, *destroy, *scan; unsigned (*serialize)(void *, char *); void *deserialize; } scanner;
  uint16_t *primary_states;
} Tables;

// A Branch is the start of a SubtreeHeapData. Its children lie before it in memory.
typedef struct { uint32_t bytes; Point extent; } Length;
typedef struct {
  uint32_t references;
  Length padding, size;
  uint32_t lookahead, error_cost, child_count;
  uint16_t symbol, state, bits, unused;
  // The rest is only there if child_count is not zero.
  uint32_t visible_children, named_children, descendants, precedence;
  uint16_t depth, production;
} Branch;

// A Subtree is a small leaf packed into the word or, if the lowest bit is
// clear, the address of a Branch.
typedef struct { uint8_t bits, symbol, unused[4], padding, size; } Packed;
typedef union { Packed packed; Branch *branch; } Subtree;

enum { PACKED = 1 << 0, PACKED_EXTRA = 1 << 3, PACKED_MISSING = 1 << 5, BRANCH_EXTRA = 1 << 2, BRANCH_MISSING = 1 << 9 };

// A Session is a parser, its latest tree and the memory that both live in.
typedef struct Session Session;

void kelpie_start(void);
Tables *kelpie_load(Tables *grammar);
Session *kelpie_open(void);
// kelpie_parse returns the root, or NULL if a limit was reached. With an edit,
// it reuses the tree of its previous call.
Subtree *kelpie_parse(Session *, Tables *, char *text, uint32_t length, Edit *, Range *, uint32_t ranges,
                      uint64_t max_micros, uint64_t max_bytes);
// kelpie_crashed reports whether the last parse crashed. The session must then not be touched again.
bool kelpie_crashed(Session *);
// kelpie_reset drops the parser and tree, and keeps some memory for the next.
void kelpie_reset(Session *);
void kelpie_close(Session *);
