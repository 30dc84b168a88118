// A Reader feeds text to a grammar's own lexers, and gives back their tokens.

#include <string.h>

#include "runtime.h"

// A ScannerState is what a grammar's scanner remembers between tokens.
typedef struct { uint32_t length; char bytes[]; } ScannerState;

typedef struct {
  uint32_t start, end;
  uint16_t symbol;
  uint16_t keyword; // that a word spells, or 0
  ScannerState *scanner; // after the token
} Token;

typedef struct {
  Lexer lexer; // first, since the grammar hands it back
  const uint8_t *text;
  const Range *range, *first, *last; // range is past last at the end
  uint32_t at, width;                // of the lookahead
  uint32_t stop;                     // the end of range
  uint32_t start, end;               // of the token so far
  bool unsure;                       // the runtime might have read otherwise
} Reader;

enum { UNMARKED = UINT32_MAX, BYTE_ORDER_MARK = 0xfeff };

static void decode(Reader *r) {
  const uint8_t *bytes = r->text + r->at;
  uint32_t width = bytes[0] < 0x80 ? 1 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
  if (r->at + width > r->stop) r->unsure = true, width = 1;
  int32_t character = width == 1 ? bytes[0] : bytes[0] & (0x7f >> width);
  for (uint32_t i = 1; i < width; i++) character = character << 6 | (bytes[i] & 0x3f);
  r->lexer.lookahead = character, r->width = width;
}

// seek moves to the first character at or after an offset that some range holds.
static void seek(Reader *r, uint32_t at) {
  while (r->range > r->first && at < r->range[-1].end_byte) r->range--;
  while (r->range <= r->last && at >= r->range->end_byte) r->range++;
  if (r->range > r->last) {
    r->at = r->last->end_byte, r->stop = r->width = r->lexer.lookahead = 0;
    return;
  }
  r->at = at > r->range->start_byte ? at : r->range->start_byte, r->stop = r->range->end_byte;
  decode(r);
}

static void advance(Lexer *lexer, bool skip) {
  Reader *r = (Reader *)lexer;
  uint32_t at = r->at + r->width;
  if (__builtin_expect(at < r->stop && r->text[at] < 0x80, 1)) {
    r->at = at, r->width = 1, lexer->lookahead = r->text[at];
  } else if (r->width) {
    seek(r, at);
  } else {
    return;
  }
  if (skip) r->start = r->at;
}

static bool at_end(const Lexer *lexer) { return !((const Reader *)lexer)->width; }

static bool at_range_start(const Lexer *lexer) {
  const Reader *r = (const Reader *)lexer;
  return r->width && r->at == r->range->start_byte;
}

// A token does not take in the gap between two ranges.
static void mark_end(Lexer *lexer) {
  Reader *r = (Reader *)lexer;
  r->end = r->range > r->first && at_range_start(lexer) ? r->range[-1].end_byte : r->at;
}

static uint32_t column(Lexer *lexer) {
  Reader *r = (Reader *)lexer;
  uint32_t at = r->at, count = 0;
  for (; at > 0 && r->text[at - 1] != '\n'; at--) count += (r->text[at - 1] & 0xc0) != 0x80;
  r->unsure |= count > 4096 || (count && (!r->width || at < r->range->start_byte));
  return count;
}

static Reader new_reader(const char *text, const Range *ranges, uint32_t count) {
  return (Reader){
      .lexer = {.advance = advance, .mark_end = mark_end, .column = column, .at_range_start = at_range_start, .at_end = at_end},
      .text = (const uint8_t *)text, .range = ranges, .first = ranges, .last = ranges + count - 1};
}

static inline void begin_token(Reader *r, uint32_t at) {
  if (r->width && at < r->stop && at >= r->range->start_byte && r->text[at] < 0x80) {
    r->at = at, r->width = 1, r->lexer.lookahead = r->text[at];
  } else {
    seek(r, at);
    if (r->at == 0 && r->lexer.lookahead == BYTE_ORDER_MARK) advance(&r->lexer, true);
  }
  r->start = r->at, r->end = UNMARKED, r->lexer.symbol = 0;
}

static inline void end_token(Reader *r, Token *token) {
  if (r->end == UNMARKED) mark_end(&r->lexer);
  token->start = r->start < r->end ? r->start : r->end, token->end = r->end, token->symbol = r->lexer.symbol;
}
