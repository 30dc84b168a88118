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

// Tables is a TSLanguage of ABI 14.
typedef struct {
  uint32_t version, symbol_count, alias_count, token_count, external_token_count;
  uint32_t state_count, large_state_count, production_count, field_count;
  uint16_t max_aliases;
  uint16_t *parse_table, *small_parse_table;
  uint32_t *small_parse_table_map;
  void *parse_actions;
  char **symbol_names, **field_names;
  FieldSlice *field_slices;
  FieldEntry *field_entries;
  SymbolInfo *symbol_info;
  uint16_t *public_symbols, *alias_map, *alias_sequences, *lex_modes;
  void *lex, *keyword_lex;
  uint16_t keyword_token;
  void *scanner[7], *primary_states;
} Tables;

// A Session is a parser, its latest tree and the memory that both live in.
typedef struct Session Session;

void kelpie_start(void);
Tables *kelpie_load(Tables *grammar);
Session *kelpie_open(void);
// kelpie_parse returns the address of the root's Subtree, or NULL if a limit
// was reached. With an edit, it reuses the tree of the previous call.
void *kelpie_parse(Session *, Tables *, char *text, uint32_t length, Edit *, Range *, uint32_t ranges,
                   uint64_t max_micros, uint64_t max_bytes);
// kelpie_reset drops the parser and tree, and keeps some memory for the next.
void kelpie_reset(Session *);
void kelpie_close(Session *);
