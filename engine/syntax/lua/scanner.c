// Lua's long brackets, [==[ like these ]==], whose two ends must have as many
// equals signs. The scanner's state is that number.

#include <string.h>

#include "src/tree_sitter/parser.h"

enum { COMMENT_OPEN, STRING_OPEN, CONTENT, CLOSE };

static bool take(TSLexer *lexer, int32_t wanted) {
  if (lexer->lookahead != wanted) return false;
  lexer->advance(lexer, false);
  return true;
}

static uint32_t take_level(TSLexer *lexer) {
  uint32_t level = 0;
  while (take(lexer, '=')) level++;
  return level;
}

static bool take_close(TSLexer *lexer, uint32_t level) {
  return take(lexer, ']') && take_level(lexer) == level && take(lexer, ']');
}

bool tree_sitter_lua_external_scanner_scan(void *state, TSLexer *lexer, const bool *valid) {
  uint32_t *level = state;
  bool recovering = valid[CONTENT] && valid[CLOSE];
  if (valid[CLOSE] && !recovering) return lexer->result_symbol = CLOSE, take_close(lexer, *level);
  if (valid[CONTENT] && !recovering) {
    for (lexer->result_symbol = CONTENT; !lexer->eof(lexer);) {
      lexer->mark_end(lexer);
      if (lexer->lookahead != ']') lexer->advance(lexer, false);
      else if (take_close(lexer, *level)) return true;
    }
    return false;
  }
  while (lexer->lookahead == ' ' || (lexer->lookahead >= '\t' && lexer->lookahead <= '\r')) lexer->advance(lexer, true);
  lexer->result_symbol = take(lexer, '-') ? COMMENT_OPEN : STRING_OPEN;
  if (lexer->result_symbol == COMMENT_OPEN && !take(lexer, '-')) return false;
  if (!valid[lexer->result_symbol] || !take(lexer, '[')) return false;
  *level = take_level(lexer);
  return take(lexer, '[');
}

void *tree_sitter_lua_external_scanner_create(void) { return calloc(1, sizeof(uint32_t)); }

void tree_sitter_lua_external_scanner_destroy(void *state) { free(state); }

unsigned tree_sitter_lua_external_scanner_serialize(void *state, char *buffer) {
  memcpy(buffer, state, sizeof(uint32_t));
  return sizeof(uint32_t);
}

void tree_sitter_lua_external_scanner_deserialize(void *state, const char *buffer, unsigned length) {
  if (length == sizeof(uint32_t)) memcpy(state, buffer, length);
}
