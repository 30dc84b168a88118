// The shortcut parses sound text from a grammar's own tables, several times
// faster than the runtime, because it keeps nothing for error recovery or
// reuse, and makes no node that will not be seen. It gives up at a syntax
// error, and the runtime then parses the text.
//
// At a conflict it follows every action, each with a head of its own. Which
// reading of ambiguous text wins depends on the order in which heads move and
// merge, so that order is the runtime's.

#include <time.h>

#include "lexer.h"
#include "stack.h"

enum { SHIFT, REDUCE, ACCEPT };
enum { KEPT_HEADS = 6, MAX_HEADS = 11, STEPS_PER_BYTE = 100, CLOCK_EVERY = 256, CACHE = 1 << 12 };

typedef struct {
  Entry *top; // NULL once it has ended
  const Saved *scanner;
} Head;

typedef struct {
  Builder b;
  Lexer lexer;
  Head heads[MAX_HEADS];
  uint32_t count;
  Subtree *root;
  Entry *start; // the root's child for the start symbol
  struct { Token token; Head from; uint32_t offset; uint16_t state; } latest;
  struct { uint16_t state, symbol, value; } cache[CACHE];
} Parser;

static uint16_t search(const Tables *g, uint16_t state, uint16_t symbol) {
  const uint16_t *item = g->small_parse_table + g->small_parse_table_map[state - g->large_state_count];
  for (uint16_t groups = *item++; groups--;) {
    uint16_t value = *item++;
    for (uint16_t symbols = *item++; symbols--;)
      if (*item++ == symbol) return value;
  }
  return 0;
}

// lookup returns where a token's actions are, or the state after a reduced symbol.
static inline uint16_t lookup(Parser *p, uint16_t state, uint16_t symbol) {
  const Tables *g = &p->b.g;
  if (state < g->large_state_count) return g->parse_table[state * g->symbol_count + symbol];
  __auto_type slot = &p->cache[((uint32_t)state << 16 | symbol) * 0x9e3779b1u / (0x100000000 / CACHE)];
  if (slot->state != state || slot->symbol != symbol) slot->state = state, slot->symbol = symbol, slot->value = search(g, state, symbol);
  return slot->value;
}

static bool same_scanner(const Saved *x, const Saved *y) {
  return x == y || (x->length == y->length && !memcmp(x->bytes, y->bytes, x->length));
}

// reusable reports whether the token that another head has just read serves this one.
static bool reusable(Parser *p, const Head *h, LexMode mode) {
  const Token *t = &p->latest.token;
  if (!p->latest.from.top || p->latest.offset != h->top->end || !same_scanner(p->latest.from.scanner, h->scanner)) return false;
  Action list = p->b.g.actions[lookup(p, h->top->state, t->symbol)];
  LexMode was = p->b.g.lex_modes[p->latest.state];
  if (list.list.count && was.state == mode.state && was.external == mode.external &&
      (t->symbol != p->b.g.word || (!t->keyword && p->latest.state == h->top->state)))
    return true;
  return (t->start < t->end || !t->symbol) && !mode.external && list.list.reusable;
}

// next_token reads a head's token into latest. The lexer of the error state,
// which knows every token, gets a second try.
static inline bool next_token(Parser *p, const Head *h, LexMode mode) {
  if (p->latest.offset == h->top->end && reusable(p, h, mode)) return true;
  Token t = {.scanner = h->scanner};
  for (int tries = 2; !lex(&p->lexer, &p->b.g, p->b.arena, mode, h->top->end, &t); mode = p->b.g.lex_modes[0])
    if (!--tries) return false;
  if (t.keyword && lookup(p, h->top->state, t.keyword)) t.symbol = t.keyword;
  p->latest.token = t, p->latest.from = *h, p->latest.offset = h->top->end, p->latest.state = h->top->state;
  return true;
}

static inline void shift(Builder *b, Head *h, const Token *t, uint16_t symbol, uint16_t state, bool extra) {
  uint32_t padding = t->start - h->top->end, size = t->end - t->start;
  Subtree leaf = {.packed = {PACKED | extra * PACKED_EXTRA, symbol, .padding = padding, .size = size}};
  if ((symbol | padding | size) > UINT8_MAX) leaf = branch(b, symbol, 0, padding, size), leaf.branch->bits = extra * BRANCH_EXTRA;
  b->nodes++;
  *h = (Head){push(b, h->top, leaf, t->start, t->end, 0, extra ? h->top->state : state, extra), t->scanner};
}

// reduce returns the new top, or NULL if there are several ways down. Extras
// after the last child stay outside the node. If the stack is alone, it is used up.
static inline Entry *reduce(Parser *p, Entry *top, Action action, bool ends_extra, bool alone) {
  Builder *b = &p->b;
  uint16_t symbol = action.reduce.symbol;
  Entry *last = NULL, *base = top, *made;
  uint32_t entries = 0;
  for (uint32_t wanted = action.reduce.children; wanted; base = base->below, b->steps--) {
    if (base->other_way) return NULL;
    if (!last && !base->extra) last = base;
    wanted -= !base->extra, entries += last != NULL;
  }
  uint16_t state = lookup(p, base->state, symbol);
  if (alone && last == top && entries == 1 && !action.reduce.production && !b->shown[symbol] && !ends_extra) {
    top->wrapper = symbol, top->state = state, top->own += action.reduce.precedence, top->total += action.reduce.precedence;
    return top;
  }
  made = join(b, last ? last : top, base, entries, action, state, !alone);
  if (ends_extra && state == base->state) made->extra = true, made->tree.branch->bits = BRANCH_EXTRA;

  Entry *result = made, **link = &result;
  for (Entry *e = top; last && e != last; e = e->below) *link = push_copy(b, made, e, state), link = &(*link)->below;
  if (alone)
    for (Entry *e = top, *below; e != base; e = below) below = e->below, e->below = b->unused, b->unused = e;
  return result;
}

static bool try_merge(Builder *b, Head *into, const Head *h) {
  if (!into->top || into->top->state != h->top->state || into->top->end != h->top->end || !same_scanner(into->scanner, h->scanner)) return false;
  merge(b, into->top, h->top, 0);
  return true;
}

static void drop(Parser *p, Head *h) { memmove(h, h + 1, (p->heads + --p->count - h) * sizeof(Head)); }

// reduce_apart leaves a head as it is, and adds one for each level that the
// reduction comes down to, unless that merges with another head.
static void reduce_apart(Parser *p, Head *h, Action action, bool ends_extra) {
  Entry *tops[MAX_PATHS], *nodes[MAX_PATHS];
  int count = 1;
  if (!(tops[0] = reduce(p, h->top, action, ends_extra, false))) {
    count = paths(&p->b, h->top, action.reduce.children, tops);
    for (int i = 0; i < count; i++) {
      tops[i] = nodes[i] = reduce(p, tops[i], action, false, false);
      while (nodes[i]->extra) nodes[i] = nodes[i]->below;
      for (int j = 0; j < i && tops[i]; j++) {
        if (!tops[j] || nodes[j]->below != nodes[i]->below) continue;
        if (better(&p->b, nodes[i], nodes[j])) tops[j] = tops[i], nodes[j] = nodes[i];
        tops[i] = NULL;
      }
    }
    if (ends_extra) p->b.steps = 0;
  }
  for (int i = 0; i < count && p->count < MAX_HEADS; i++) {
    Head added = {tops[i], h->scanner}, *other = p->heads, *end = p->heads + p->count;
    while (added.top && other < end && (other == h || !try_merge(&p->b, other, &added))) other++;
    if (other == end) p->heads[p->count++] = added;
  }
}

// accept makes the root, which takes in the extras round the start symbol and the space before the end.
static void accept(Parser *p, Head *h) {
  shift(&p->b, h, &p->latest.token, 0, 0, true);
  Entry *base = h->top, *start = NULL;
  uint32_t entries = 0;
  for (; base->below; base = base->below, entries++) {
    if (base->other_way) p->b.steps = 0;
    if (!base->extra) start = base;
  }
  if (p->start && !better(&p->b, start, p->start)) return;
  if (start->below == base && !count_of(start->tree)) base = start, entries--; // or it would place the root
  Action all = {.reduce = {.children = 1, .symbol = start->tree.branch->symbol}};
  p->start = start, p->root = &join(&p->b, h->top, base, entries, all, 0, false)->tree;
}

// step takes a head past one token, and reports whether it goes on.
static inline bool step(Parser *p, Head *h) {
  const Tables *g = &p->b.g;
  uint16_t symbol = 0;
  for (bool has_token = false; p->b.steps-- > 0;) {
    // A rule that may stand anywhere, such as a comment, ends without a look at the next token.
    if (!has_token && g->lex_modes[h->top->state].state != NO_LEX_STATE) {
      if (!(has_token = next_token(p, h, g->lex_modes[h->top->state]))) return false;
      symbol = p->latest.token.symbol;
    }
    const Action *action = g->actions + lookup(p, h->top->state, symbol), *last = action + action->list.count;
    last -= last > action && last->type == SHIFT && last->shift.repetition; // which only serves reuse
    if (p->count == 1 && last == action + 1 && last->type == REDUCE) {
      Entry *top = reduce(p, h->top, *last, !has_token, true);
      if (top) {
        h->top = top;
        continue;
      }
    }
    Head *successor = NULL;
    while (action++ < last) {
      if (action->type == SHIFT) return shift(&p->b, h, &p->latest.token, symbol, action->shift.state, action->shift.extra), true;
      if (action->type == ACCEPT) return accept(p, h), false;
      if (action->type != REDUCE) return false;
      uint32_t count = p->count;
      reduce_apart(p, h, *action, !has_token);
      if (p->count > count) successor = p->heads + count;
    }
    if (successor) *h = *successor, drop(p, successor);
    else if (has_token && p->latest.token.keyword && symbol != g->word) symbol = g->word;
    else return false;
  }
  return false;
}

// condense drops the heads that have ended, merges others and moves those with more precedence forward.
static void condense(Parser *p) {
  for (Head *h = p->heads; h < p->heads + p->count; h++) {
    bool gone = !h->top;
    int32_t total = gone ? 0 : h->top->total;
    for (Head *earlier = p->heads; earlier < h && !gone; earlier++) {
      bool ahead = total > earlier->top->total;
      if ((gone = try_merge(&p->b, earlier, h)) || !ahead) continue;
      Head swapped = *earlier;
      *earlier = *h, *h = swapped;
    }
    if (gone) drop(p, h--);
  }
  if (p->count > KEPT_HEADS) p->count = KEPT_HEADS;
}

Subtree *kelpie_shortcut(Session *session, Tables *grammar, uint16_t *shown, bool steady, char *text, uint32_t length,
                         uint64_t max_micros, uint64_t max_bytes) {
  static const Saved initial;
  Arena *arena = kelpie_arena(session, max_bytes);
  Parser *p = memset(cut(arena, sizeof(Parser)), 0, sizeof(Parser));
  p->b = (Builder){*grammar, shown, arena, .steps = STEPS_PER_BYTE * (int64_t)(length + 10)};
  p->lexer = (Lexer){{0, 0, advance, mark_end, column, at_start, at_end}, (uint8_t *)text, length, .steady = steady};
  if (grammar->scanner.create) p->lexer.scanner = grammar->scanner.create();
  p->heads[p->count++] = (Head){push(&p->b, NULL, (Subtree){0}, 0, 0, 0, 1, false), &initial};

  // The first head takes the lead by a token, and the others catch up.
  time_t deadline = time(NULL) + max_micros / 1000000 + 1;
  for (uint32_t reached = 0, round = 1; p->count && !arena->exhausted; round++) {
    if (round % CLOCK_EVERY == 0 && time(NULL) > deadline) break; // a scanner may read far ahead for each token
    for (Head *h = p->heads; h < p->heads + p->count; h++) {
      do {
        if (!step(p, h)) h->top = NULL;
      } while (h->top && h->top->end < reached + (h == p->heads));
      if (h->top) reached = h->top->end;
    }
    if (p->count > 1 || !p->heads->top) condense(p);
  }
  if (grammar->scanner.destroy) grammar->scanner.destroy(p->lexer.scanner);
  if (p->b.steps <= 0 || arena->exhausted || p->count || !p->root) return NULL;
  p->start->tree.branch->symbol = 0; // hidden, it still gives its children their fields and aliases
  p->root->branch->descendants = p->b.nodes, p->root->branch->error_cost = 0;
  return p->root;
}
