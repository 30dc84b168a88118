// The shortcut's lexer: it feeds a text in memory to a grammar's own lexing
// functions and external scanner, and keeps byte offsets only.

#include <string.h>

#include "runtime.h"

enum { NO_LEX_STATE = 0xffff, UNMARKED = -1u };

// A Saved is an external scanner's state, serialized.
typedef struct { uint32_t length; char bytes[]; } Saved;

typedef struct {
  uint32_t start, end;
  uint16_t symbol, keyword; // keyword is what a word would be where it is one
  const Saved *scanner;     // after the token
} Token;

typedef struct {
  Cursor cursor; // first, because the callbacks get its address
  const uint8_t *text;
  uint32_t length, offset, next, start, end;
  void *scanner;
  bool steady;
  const Saved *loaded; // what a steady scanner holds now, if that is known
} Lexer;

// decode reads a character beyond ASCII. Go has checked that the text is UTF-8.
static void decode(Lexer *l) {
  uint32_t lead = l->text[l->offset], more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
  int32_t character = lead & (0x3f >> more);
  while (more--) character = character << 6 | (l->text[l->next++] & 0x3f);
  l->cursor.lookahead = character;
}

static inline void seek(Lexer *l, uint32_t offset) {
  l->offset = l->next = offset;
  l->cursor.lookahead = offset < l->length ? l->text[l->next++] : 0;
  if (l->cursor.lookahead >= 0x80) decode(l);
}

static void advance(Cursor *c, bool skip) {
  Lexer *l = (Lexer *)c;
  if (skip && l->offset < l->length) l->start = l->next;
  seek(l, l->next);
}

static void mark_end(Cursor *c) { ((Lexer *)c)->end = ((Lexer *)c)->offset; }
static bool at_end(Cursor *c) { return ((Lexer *)c)->offset == ((Lexer *)c)->length; }
static bool at_start(Cursor *c) { return ((Lexer *)c)->offset == 0 && !at_end(c); }

static uint32_t column(Cursor *c) {
  Lexer *l = (Lexer *)c;
  uint32_t characters = 0;
  for (uint32_t i = l->offset; i > 0 && l->text[i - 1] != '\n'; i--) characters += (l->text[i - 1] & 0xc0) != 0x80;
  return characters;
}

static inline void begin(Lexer *l, uint32_t offset) {
  seek(l, l->start = offset);
  l->end = UNMARKED, l->cursor.symbol = 0;
  if (offset == 0 && l->cursor.lookahead == 0xfeff) advance(&l->cursor, true);
}

static inline void finish(Lexer *l, Token *token, uint16_t symbol) {
  token->end = l->end == UNMARKED ? l->offset : l->end;
  token->start = l->start < token->end ? l->start : token->end;
  token->symbol = symbol;
}

// scan runs the external scanner. A steady one is loaded only when a scan has disturbed it.
static bool scan(Lexer *l, const Tables *g, Arena *arena, uint16_t mode, uint32_t offset, Token *token) {
  const Saved *before = token->scanner;
  if (!l->steady || l->loaded != before) g->scanner.deserialize(l->scanner, before->bytes, before->length);
  begin(l, offset);
  bool found = g->scanner.scan(l->scanner, &l->cursor, g->scanner.valid + mode * g->external_token_count);
  if (!found && !l->steady) return false;
  char bytes[STATE_BUFFER];
  uint32_t length = g->scanner.serialize(l->scanner, bytes);
  if (length > MAX_STATE) arena->exhausted = true, length = 0;
  bool same = length == before->length && (!length || !memcmp(bytes, before->bytes, length));
  l->loaded = same ? before : NULL;
  if (!found) return false;
  if (!same) {
    Saved *after = cut(arena, sizeof(Saved) + length);
    memcpy(after->bytes, bytes, after->length = length);
    l->loaded = token->scanner = after;
  }
  finish(l, token, g->scanner.symbols[l->cursor.symbol]);
  return true;
}

// lex reads the token at an offset, starting from the scanner state in it.
static inline bool lex(Lexer *l, const Tables *g, Arena *arena, LexMode mode, uint32_t offset, Token *token) {
  token->keyword = 0;
  if (mode.external && scan(l, g, arena, mode.external, offset, token)) return true;
  begin(l, offset);
  if (!g->lex(&l->cursor, mode.state)) return false;
  finish(l, token, l->cursor.symbol);
  if (token->symbol == g->word && g->word) {
    begin(l, token->start);
    if (g->keyword_lex(&l->cursor, 0) && l->end == token->end) token->keyword = l->cursor.symbol;
  }
  return true;
}
