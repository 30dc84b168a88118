// A parser for sound text, which drives a grammar's tables and lexers itself.
//
// Most of the runtime's time goes to what recovery from errors and reuse after
// an edit need. This does neither, and gives up wherever its tree might not be
// the runtime's, which then parses the text.
//
// It is an LR parser. Where the tables allow several actions it follows each, on
// stacks that share their bottoms and join again where they come to one state.
// The tables leave some texts with two parses of one precedence. Which of them
// wins then depends on the order of the readings, so that is kept as the runtime's is.

#include "tokens.h"

// An Entry is a subtree on a stack, and the state that it leads to.
typedef struct Entry {
  struct Entry *below;
  struct Entry *other; // another way to the same state and place
  Subtree tree;
  uint32_t start, end;
  // These are of tree, and of the best way here. What all readings share counts as zero.
  int32_t precedence, total;
  uint16_t state;
  uint16_t wrapper; // a hidden rule round tree, which gets a node only if that matters
  bool extra;
} Entry;

// A Reading is one way to parse the text so far. It has failed or ended if top is NULL.
typedef struct { Entry *top; ScannerState *scanner; } Reading;

// A Path is some entries down from the top of a stack. Its own is the lowest, and so the first in the text.
typedef struct Path { struct Path *above; Entry *entry; } Path;

// A Candidate is a node that a path could become.
typedef struct { Entry *base; Path *extras; Branch *branch; uint32_t start, end; int32_t precedence; } Candidate;

enum {
  // Past these the runtime drops some: between tokens, within one, for one entry, and for one reduction.
  MAX_READINGS = 6, MAX_FORKS = 10, MAX_WAYS = 8, MAX_PATHS = 64,
  MAX_CHILDREN = 1 << 16, // fit in a chunk of memory
  MAX_DEPTH = 200,        // of recursion
  NO_TOKEN = 0xffff,      // the lex state at the end of a rule that is an extra
};

typedef struct {
  Reader reader;
  const Tables *grammar;
  const uint16_t *shown;
  void *scanner;
  char *next, *end; // free memory
  Entry *spare;
  int64_t fuel; // bounds the work, which a tangled text makes grow faster than itself
  uint32_t visible, count;
  Reading readings[MAX_FORKS + 1];
  Candidate accepted;
  // The latest token, which readings that have just parted all want.
  struct { Token token; uint32_t at; LexMode mode; ScannerState *scanner; } latest;
} Driver;

static void give_up(Driver *d) { d->fuel = -1; }

// take never fails. What is too large for a chunk is not asked for.
static inline void *take(Driver *d, size_t size) {
  if ((size_t)(d->end - d->next) < size && !kelpie_chunk(&d->next, &d->end)) give_up(d);
  return (d->next += size) - size;
}

static inline uint16_t look_up(const Tables *g, uint16_t state, uint16_t symbol) {
  if (state < g->large_state_count) return g->parse_table[(size_t)state * g->symbol_count + symbol];
  const uint16_t *item = g->small_parse_table + g->small_parse_table_map[state - g->large_state_count];
  for (uint16_t groups = *item++; groups; groups--) {
    uint16_t value = *item++;
    for (uint16_t symbols = *item++; symbols; symbols--) {
      if (*item++ == symbol) return value;
    }
  }
  return 0;
}

static inline const Action *actions(const Tables *g, uint16_t state, uint16_t symbol) {
  return g->actions + look_up(g, state, symbol);
}

static bool same_state(const ScannerState *a, const char *bytes, uint32_t length) {
  return a->length == length && !memcmp(a->bytes, bytes, length);
}

static bool scan(Driver *d, uint32_t at, LexMode mode, Token *token) {
  const Tables *g = d->grammar;
  ScannerState *state = token->scanner;
  begin_token(&d->reader, at);
  g->scanner.deserialize(d->scanner, state->bytes, state->length);
  bool found = g->scanner.scan(d->scanner, &d->reader.lexer, g->scanner.valid + mode.external * g->external_token_count);
  d->fuel -= d->reader.at - at;
  if (!found) return false;
  end_token(&d->reader, token);
  token->symbol = g->scanner.symbols[token->symbol];
  char bytes[8 * MAX_STATE];
  unsigned length = g->scanner.serialize(d->scanner, bytes);
  if (length > MAX_STATE) {
    give_up(d);
  } else if (!same_state(state, bytes, length)) {
    token->scanner = take(d, (sizeof(ScannerState) + length + 7) & ~7);
    memcpy(token->scanner->bytes, bytes, token->scanner->length = length);
  }
  return true;
}

// next_token returns NULL if no token that the mode allows comes next.
static inline const Token *next_token(Driver *d, const Reading *reading, LexMode mode) {
  const Tables *g = d->grammar;
  Reader *r = &d->reader;
  Token *token = &d->latest.token;
  uint32_t at = reading->top->end;
  if (d->latest.at == at && d->latest.scanner == reading->scanner && !memcmp(&d->latest.mode, &mode, sizeof mode)) return token;
  d->latest.at = at, d->latest.mode = mode, d->latest.scanner = token->scanner = reading->scanner, token->keyword = 0;
  if (mode.external && scan(d, at, mode, token)) return token;
  begin_token(r, at);
  bool found = g->lex(&r->lexer, mode.state);
  d->fuel -= r->at - at;
  if (!found) return d->latest.scanner = NULL, NULL;
  end_token(r, token);
  if (token->symbol == g->word && g->word) {
    begin_token(r, token->start);
    if (g->keyword_lex(&r->lexer, 0) && r->end == token->end) token->keyword = r->lexer.symbol;
  }
  return token;
}

static inline Entry *push(Driver *d, Entry *below, Subtree tree, uint32_t start, uint32_t end, uint16_t state, bool extra) {
  Entry *entry = d->spare;
  if (entry) d->spare = entry->below;
  else entry = take(d, sizeof(Entry));
  entry->below = below, entry->tree = tree, entry->start = start, entry->end = end;
  entry->state = state, entry->wrapper = 0, entry->extra = extra;
  entry->other = NULL, entry->precedence = 0, entry->total = below->total;
  return entry;
}

// new_branch leaves room for children before it. It sets only what flatten reads.
static inline Branch *new_branch(Driver *d, uint16_t symbol, uint32_t children, uint32_t from, uint32_t start, uint32_t end) {
  Branch *branch = (Branch *)((Subtree *)take(d, children * sizeof(Subtree) + sizeof(Branch)) + children);
  branch->padding.bytes = start - from, branch->size.bytes = end - start, branch->child_count = children;
  branch->symbol = symbol, branch->bits = branch->production = 0;
  return branch;
}

static inline void shift(Driver *d, Reading *reading, const Token *token, uint16_t symbol, uint16_t state, bool extra) {
  uint32_t from = reading->top->end, padding = token->start - from, size = token->end - token->start;
  Subtree leaf;
  if (token->start < from) give_up(d);
  if ((symbol | padding | size) <= UINT8_MAX) {
    leaf.packed = (Packed){.bits = PACKED | (extra ? PACKED_EXTRA : 0), .symbol = symbol, .padding = padding, .size = size};
  } else {
    leaf.branch = new_branch(d, symbol, 0, from, token->start, token->end);
    leaf.branch->bits = extra ? BRANCH_EXTRA : 0;
  }
  d->visible++;
  reading->top = push(d, reading->top, leaf, token->start, token->end, state, extra), reading->scanner = token->scanner;
}

static Subtree wrapped(Driver *d, const Entry *entry) {
  Branch *wrapper = new_branch(d, entry->wrapper, 1, entry->below->end, entry->start, entry->end);
  ((Subtree *)wrapper)[-1] = entry->tree;
  d->visible++;
  return (Subtree){.branch = wrapper};
}

// reduce_alone is the usual reduction: of the only reading, over entries with one way to them. It
// reuses those, and reports whether it could. Extras after the rule's last child stay outside it.
static inline bool reduce_alone(Driver *d, Action rule) {
  const Tables *g = d->grammar;
  Entry *top = d->readings->top, *last = top;
  uint16_t symbol = rule.reduce.symbol, production = rule.reduce.production;
  uint32_t count = 0, wanted = rule.reduce.children;
  if (wanted == 1 && !production && !d->shown[symbol] && !top->extra && !top->other) {
    top->state = look_up(g, top->below->state, symbol), top->wrapper = symbol;
    return true;
  }
  for (; wanted && last->extra; last = last->below) {
    if (last->other) return false;
  }
  Entry *base = last;
  for (uint32_t left = wanted; left; left -= !base->extra, base = base->below) {
    if (base->other || ++count > MAX_CHILDREN) return false;
  }
  Branch *branch = new_branch(d, symbol, count, 0, 0, 0);
  Subtree *child = (Subtree *)branch;
  const uint16_t *aliases = g->alias_sequences + production * g->max_aliases;
  uint32_t start = base->end, end = last->end;
  for (Entry *entry = last, *below; entry != base; entry = below) {
    wanted -= !entry->extra;
    *--child = entry->wrapper && production && aliases[wanted] ? wrapped(d, entry) : entry->tree;
    start = entry->start, below = entry->below;
    entry->below = d->spare, d->spare = entry;
  }
  branch->padding.bytes = start - base->end, branch->size.bytes = end - start, branch->production = production;
  d->visible += d->shown[symbol] != 0;
  Entry *made = push(d, base, (Subtree){.branch = branch}, start, end, look_up(g, base->state, symbol), false);
  Entry **link = &d->readings->top;
  for (; *link != last; link = &(*link)->below, d->fuel--) (*link)->state = made->state;
  *link = made;
  return true;
}

static uint16_t symbol_of(Subtree tree) { return tree.packed.bits & PACKED ? tree.packed.symbol : tree.branch->symbol; }
static int children_of(Subtree tree) { return tree.packed.bits & PACKED ? 0 : tree.branch->child_count; }

static bool look_alike(const Entry *a, const Entry *b) {
  return a->start == b->start && a->below->end == b->below->end && a->extra == b->extra &&
         (a->wrapper ? a->wrapper : symbol_of(a->tree)) == (b->wrapper ? b->wrapper : symbol_of(b->tree)) &&
         (a->wrapper ? 1 : children_of(a->tree)) == (b->wrapper ? 1 : children_of(b->tree));
}

// join gives an entry the ways of another that has its state and place. Of two
// subtrees that look alike, the one that is there stays unless the other has precedence.
static void join(Driver *d, Entry *entry, const Entry *another, int depth) {
  if (depth > MAX_DEPTH) return give_up(d);
  for (const Entry *way = another; way && entry != another; way = way->other, d->fuel--) {
    Entry *known = entry, *last = NULL;
    int ways = 0;
    while (known && !(look_alike(known, way) && known->below->state == way->below->state)) last = known, known = known->other, ways++;
    if (!known) {
      if (ways == MAX_WAYS) return give_up(d);
      *(last->other = take(d, sizeof(Entry))) = *way, last->other->other = NULL;
    } else if (known->below != way->below) {
      join(d, known->below, way->below, depth + 1);
    } else if (way->precedence > known->precedence) {
      known->tree = way->tree, known->wrapper = way->wrapper, known->precedence = way->precedence;
    }
    int32_t total = way->below->total + way->precedence;
    if (total > entry->total) entry->total = total;
  }
}

// merge makes one reading of two whose next steps must be the same, and reports whether they must.
static inline bool merge(Driver *d, Reading *kept, const Reading *other) {
  if (!kept->top || kept->top->state != other->top->state || kept->top->end != other->top->end ||
      !same_state(kept->scanner, other->scanner->bytes, other->scanner->length)) {
    return false;
  }
  join(d, kept->top, other->top, 0);
  return true;
}

// compare orders trees by their first node that differs: by its symbol, and then by its number of children.
static int compare(Driver *d, Subtree a, Subtree b, int depth) {
  if (!memcmp(&a, &b, sizeof a)) return 0;
  if (depth > MAX_DEPTH || --d->fuel < 0) return give_up(d), 0;
  int order = symbol_of(a) - symbol_of(b), count = children_of(a);
  if (order || (order = count - children_of(b))) return order;
  for (int i = -count; i < 0 && !order; i++) order = compare(d, ((Subtree *)a.branch)[i], ((Subtree *)b.branch)[i], depth + 1);
  return order;
}

static void keep_better(Driver *d, Candidate *best, Candidate next) {
  if (!best->branch || next.precedence > best->precedence ||
      (next.precedence == best->precedence && compare(d, (Subtree){.branch = next.branch}, (Subtree){.branch = best->branch}, 0) < 0)) {
    *best = next;
  }
}

// A Walk is a path on its way down.
typedef struct { Path *path; Entry *at; uint32_t wanted; } Walk;

// walk_down finds each path from top that has so many entries that are no extras, the shortest first.
static uint32_t walk_down(Driver *d, Entry *top, uint32_t wanted, Walk done[MAX_PATHS]) {
  Walk walks[MAX_PATHS];
  uint32_t count = 1, found = 0;
  for (walks[0] = (Walk){NULL, top, wanted}; count && d->fuel > 0;) {
    for (uint32_t i = 0, round = count; i < round; d->fuel--) {
      Walk walk = walks[i];
      if (!walk.wanted || !walk.at->below) {
        done[found++] = walk, round--;
        if (--count > i) memmove(walks + i, walks + i + 1, (count - i) * sizeof(Walk));
        continue;
      }
      for (Entry *way = walk.at; way; way = way->other) {
        if (way != walk.at && count + found == MAX_PATHS) return give_up(d), 0;
        Path *path = take(d, sizeof(Path));
        *path = (Path){walk.path, way};
        walks[way == walk.at ? i : count++] = (Walk){path, way->below, walk.wanted - !way->extra};
      }
      i++;
    }
  }
  return found;
}

// candidate makes a node of a path, less the extras that end it.
static Candidate candidate(Driver *d, Walk walk, uint16_t symbol, uint16_t production) {
  Candidate made = {.base = walk.at, .extras = walk.path, .start = walk.at->end, .end = walk.at->end};
  uint32_t count = 0, length = 0;
  for (Path *path = walk.path; path; path = path->above) {
    if (length++, !path->entry->extra) count = length, made.extras = path->above, made.end = path->entry->end;
  }
  if (count > MAX_CHILDREN) give_up(d), count = 0;
  if (count) made.start = walk.path->entry->start;
  made.branch = new_branch(d, symbol, count, walk.at->end, made.start, made.end);
  made.branch->production = production;
  Path *path = walk.path;
  for (Subtree *child = (Subtree *)made.branch - count; count--; path = path->above) {
    *child++ = path->entry->wrapper ? wrapped(d, path->entry) : path->entry->tree;
    made.precedence += path->entry->precedence;
  }
  return made;
}

// reduce leaves a reading as it is, and adds one for each entry that a rule
// could start from, unless one like it is there. It reports whether it added any.
static bool reduce(Driver *d, const Reading *reading, Action rule, bool ends_extra) {
  Walk walks[MAX_PATHS];
  uint32_t before = d->count, count = walk_down(d, reading->top, rule.reduce.children, walks);
  for (uint32_t i = 0; i < count; i++) {
    Entry *base = walks[i].at;
    Candidate best = {0};
    for (uint32_t k = i; k < count && base; k++) {
      if (walks[k].at != base) continue;
      keep_better(d, &best, candidate(d, walks[k], rule.reduce.symbol, rule.reduce.production));
      walks[k].at = NULL;
    }
    if (!base) continue;
    if (d->count > MAX_FORKS) return give_up(d), false;
    uint16_t state = look_up(d->grammar, base->state, rule.reduce.symbol);
    bool extra = ends_extra && state == base->state;
    best.branch->bits = extra ? BRANCH_EXTRA : 0;
    d->visible += d->shown[rule.reduce.symbol] != 0;
    Reading next = {push(d, base, (Subtree){.branch = best.branch}, best.start, best.end, state, extra), reading->scanner};
    next.top->total += next.top->precedence = best.precedence + rule.reduce.precedence;
    for (Path *path = best.extras; path; path = path->above) {
      next.top = push(d, next.top, path->entry->tree, path->entry->start, path->entry->end, state, true);
    }
    Reading *other = d->readings;
    while (other < d->readings + d->count && (other == reading || !merge(d, other, &next))) other++;
    if (other == d->readings + d->count) d->readings[d->count++] = next;
  }
  return d->count > before;
}

// finish gives the start rule's node the extras round it, the end of the text among them.
static void finish(Driver *d, Entry *top) {
  Walk walks[MAX_PATHS];
  for (uint32_t i = 0, count = walk_down(d, top, UINT32_MAX, walks); i < count; i++) {
    Candidate root = {.start = UINT32_MAX};
    const Branch *rule = NULL;
    uint32_t children = 0;
    for (Path *path = walks[i].path; path; path = path->above) {
      const Entry *entry = path->entry;
      if (!entry->extra) rule = (entry->wrapper ? wrapped(d, entry) : entry->tree).branch;
      children += entry->extra ? 1 : rule->child_count, root.precedence += entry->precedence;
      if (children && root.start == UINT32_MAX) root.start = entry->start;
    }
    if (children > MAX_CHILDREN) return give_up(d);
    root.branch = new_branch(d, rule->symbol, children, 0, root.start, top->end);
    root.branch->production = rule->production, root.branch->error_cost = 0;
    Subtree *child = (Subtree *)root.branch - children;
    for (Path *path = walks[i].path; path; path = path->above) {
      uint32_t length = path->entry->extra ? 1 : rule->child_count;
      memcpy(child, path->entry->extra ? &path->entry->tree : (Subtree *)rule - length, length * sizeof(Subtree));
      child += length;
    }
    keep_better(d, &d->accepted, root);
  }
}

static void drop(Driver *d, Reading *reading) {
  for (d->count--; reading < d->readings + d->count; reading++) reading[0] = reading[1];
}

// step takes a reading past one token, and reports whether it goes on. Where
// several actions are allowed, it takes the last and adds a reading for each other.
static inline bool step(Driver *d, Reading *reading) {
  const Tables *g = d->grammar;
  const Token *token = NULL;
  for (uint16_t symbol = 0; --d->fuel > 0;) {
    uint16_t state = reading->top->state;
    if (!token && g->lex_modes[state].state != NO_TOKEN) {
      if (!(token = next_token(d, reading, g->lex_modes[state]))) return false;
      symbol = token->keyword ? token->keyword : token->symbol;
    }
    const Action *action = actions(g, state, symbol);
    // A shift that is marked as a repetition serves only a parse after an edit.
    const Action *last = action + action->count;
    if (action->count > 1 && last->type == SHIFT && last->shift.repetition) last--;
    bool alone = d->count == 1 && !d->accepted.branch;
    if (alone && token && last == action + 1 && last->type == REDUCE && reduce_alone(d, *last)) continue;
    Reading *heir = NULL;
    while (++action <= last) {
      if (action->type == REDUCE) {
        Reading *first = d->readings + d->count;
        if (reduce(d, reading, *action, !token)) heir = first;
      } else if (action->type == RECOVER || !token) {
        return give_up(d), false;
      } else if (action->type == ACCEPT) {
        shift(d, reading, token, symbol, state, true);
        return finish(d, reading->top), false;
      } else {
        return shift(d, reading, token, symbol, action->shift.extra ? state : action->shift.state, action->shift.extra), true;
      }
    }
    if (heir) *reading = *heir, drop(d, heir);
    else if (token && symbol != token->symbol) symbol = token->symbol; // a keyword that has no place here may be a name
    else return false;
  }
  return false;
}

// condense drops the readings that have ended, merges the like, and puts those of higher precedence first.
static void condense(Driver *d) {
  for (Reading *later = d->readings; later < d->readings + d->count;) {
    bool gone = !later->top;
    for (Reading *earlier = d->readings; earlier < later && !gone; earlier++) {
      if (!(gone = merge(d, earlier, later)) && earlier->top->total < later->top->total) {
        Reading better = *later;
        *later = *earlier, *earlier = better;
      }
    }
    if (gone) drop(d, later);
    else later++;
  }
  if (d->count > MAX_READINGS) give_up(d);
}

Subtree *kelpie_parse_directly(const Tables *grammar, const uint16_t *shown, const char *text, const Range *ranges, uint32_t count) {
  ScannerState fresh = {0};
  Entry bottom = {.state = 1};
  Driver driver = {new_reader(text, ranges, count), grammar, shown, .fuel = 100000, .count = 1, .readings = {{&bottom, &fresh}}};
  Driver *d = &driver;
  for (uint32_t i = 0; i < count; i++) d->fuel += 64 * (int64_t)(ranges[i].end_byte - ranges[i].start_byte);
  d->scanner = grammar->scanner.create ? grammar->scanner.create() : NULL;
  // In each round the first reading gets further than any has, and the others catch up.
  for (uint32_t furthest = 0; d->count && d->fuel > 0 && !d->reader.unsure;) {
    for (Reading *reading = d->readings; reading < d->readings + d->count; reading++) {
      bool goes_on;
      while ((goes_on = step(d, reading)) && reading->top->end < furthest + (reading == d->readings)) continue;
      if (goes_on) furthest = reading->top->end;
      else reading->top = NULL;
    }
    if (d->count > 1 || !d->readings->top) condense(d);
  }
  if (d->scanner) grammar->scanner.destroy(d->scanner);
  if (d->fuel <= 0 || d->reader.unsure || !d->accepted.branch) return NULL;
  d->accepted.branch->descendants = d->visible;
  Subtree *root = take(d, sizeof(Subtree));
  root->branch = d->accepted.branch;
  return root;
}
