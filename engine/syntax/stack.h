// The shortcut's stacks. They share their lower levels and, once merged, their
// upper ones, so one level may have several ways down.

#include "runtime.h"

enum { MAX_WAYS = 8, MAX_DEPTH = 200, MAX_CHILDREN = MAX_CUT / 2 / sizeof(Subtree) };

// An Entry is one way down from a level. The first one stands for the level.
typedef struct Entry {
  struct Entry *below, *other_way;
  Subtree tree;
  uint32_t start, end;
  int32_t own, total; // the dynamic precedence of the tree, and of the best stack
  uint16_t state;
  uint16_t wrapper; // a hidden symbol round the tree, whose node is made only if it matters
  bool extra;
} Entry;

typedef struct {
  Tables g;
  const uint16_t *shown;
  Arena *arena;
  Entry *unused;
  uint32_t nodes; // no fewer than will be shown
  int64_t steps;  // left; not positive once the shortcut has given up
} Builder;

static inline Entry *push(Builder *b, Entry *below, Subtree tree, uint32_t start, uint32_t end, int32_t own, uint16_t state, bool extra) {
  Entry *e = b->unused;
  if (e) b->unused = e->below;
  else e = cut(b->arena, sizeof(Entry));
  e->below = below, e->other_way = NULL, e->tree = tree, e->start = start, e->end = end;
  e->own = own, e->total = own + (below ? below->total : 0), e->state = state, e->wrapper = 0, e->extra = extra;
  return e;
}

static Entry *push_copy(Builder *b, Entry *below, const Entry *e, uint16_t state) {
  Entry *copy = push(b, below, e->tree, e->start, e->end, e->own, state, e->extra);
  copy->wrapper = e->wrapper;
  return copy;
}

// branch makes a node, whose children the caller fills in.
static inline Subtree branch(Builder *b, uint16_t symbol, uint32_t children, uint32_t padding, uint32_t size) {
  Branch *node = (Branch *)((Subtree *)cut(b->arena, children * sizeof(Subtree) + sizeof(Branch)) + children);
  node->padding.bytes = padding, node->size.bytes = size, node->child_count = children;
  node->symbol = symbol, node->production = node->bits = 0;
  b->nodes += b->shown[symbol] != 0;
  return (Subtree){.branch = node};
}

static inline Subtree *children_end(Subtree t) { return (Subtree *)t.branch; }
static uint16_t symbol_of(Subtree t) { return t.packed.bits & PACKED ? t.packed.symbol : t.branch->symbol; }
static int count_of(Subtree t) { return t.packed.bits & PACKED ? 0 : t.branch->child_count; }

// whole returns an entry's tree with its wrapper.
static Subtree whole(Builder *b, Entry *e) {
  if (e->wrapper) {
    Subtree inner = e->tree;
    e->tree = branch(b, e->wrapper, 1, e->start - e->below->end, e->end - e->start), e->wrapper = 0;
    children_end(e->tree)[-1] = inner;
  }
  return e->tree;
}

// join makes a node of the entries from last down to, but not including, base.
// Unless it is exact, it leaves out the wrappers that no alias shows.
static inline Entry *join(Builder *b, Entry *last, Entry *base, uint32_t entries, Action action, uint16_t state, bool exact) {
  uint32_t position = action.reduce.children, production = action.reduce.production, start = last->end;
  const uint16_t *aliases = b->g.alias_sequences + production * b->g.max_aliases;
  int32_t own = action.reduce.precedence;
  if (entries > MAX_CHILDREN) b->steps = entries = 0, last = base;
  Subtree node = branch(b, action.reduce.symbol, entries, 0, 0), *child = children_end(node);
  for (Entry *e = last; e != base; e = e->below) {
    start = e->start, own += e->own, position -= !e->extra;
    *--child = e->wrapper && (exact || (production && aliases[position])) ? whole(b, e) : e->tree;
  }
  node.branch->padding.bytes = start - base->end, node.branch->size.bytes = last->end - start;
  node.branch->production = production;
  return push(b, base, node, start, last->end, own, state, false);
}

// order compares two readings by the symbol and number of children of the first nodes that differ.
static int order(Builder *b, Subtree x, Subtree y, int depth) {
  int result = symbol_of(x) != symbol_of(y) ? symbol_of(x) - symbol_of(y) : count_of(x) - count_of(y);
  if (depth > MAX_DEPTH) b->steps = 0;
  for (int i = -count_of(x); i < 0 && !result && x.branch != y.branch && b->steps-- > 0; i++)
    result = order(b, children_end(x)[i], children_end(y)[i], depth + 1);
  return result;
}

// better reports whether a later reading of some text wins over an earlier one.
static bool better(Builder *b, const Entry *later, const Entry *earlier) {
  return later->own != earlier->own ? later->own > earlier->own : order(b, later->tree, earlier->tree, 0) < 0;
}

static bool alike(Builder *b, Entry *x, Entry *y) {
  return x->start == y->start && x->below->end == y->below->end && x->extra == y->extra &&
         symbol_of(whole(b, x)) == symbol_of(whole(b, y)) && count_of(x->tree) == count_of(y->tree);
}

// merge gives a level the ways down of another with the same state and offset.
// Of two that look alike, the earlier stays unless the later has more precedence.
static void merge(Builder *b, Entry *level, Entry *other, int depth) {
  if (depth > MAX_DEPTH) b->steps = 0;
  for (Entry *way = other; way && b->steps-- > 0; way = way->other_way) {
    Entry *known = level, *last = NULL;
    int ways = 0;
    for (; known && !(known->below->state == way->below->state && alike(b, known, way)); known = known->other_way) last = known, ways++;
    if (way->below == level || (!known && ways == MAX_WAYS)) continue;
    if (!known) last->other_way = push_copy(b, way->below, way, way->state);
    else if (known->below != way->below) merge(b, known->below, way->below, depth + 1);
    else if (way->own > known->own) known->tree = way->tree, known->own = way->own, level->total = way->below->total + way->own;
    else continue;
    if (way->below->total + way->own > level->total) level->total = way->below->total + way->own;
  }
}

enum { MAX_PATHS = 64 };

typedef struct Trail { Entry *way; struct Trail *above; } Trail;

// paths finds each way down past a number of trees that are not extras, the
// shortest first, and copies it into a stack that has no other.
static int paths(Builder *b, Entry *top, uint32_t trees, Entry *found[MAX_PATHS]) {
  struct Walk { Entry *level; Trail *trail; uint32_t left; } walks[MAX_PATHS];
  int count = 0, started = 1, unfinished = 1;
  walks[0] = (struct Walk){top, NULL, trees};
  while (unfinished && b->steps-- > 0) {
    for (int i = 0, round = started; i < round; i++) {
      struct Walk walk = walks[i];
      if (walk.level && !walk.left) {
        for (Trail *t = walk.trail; t; t = t->above) walk.level = push_copy(b, walk.level, t->way, t->way->state);
        found[count++] = walk.level, walks[i].level = walk.level = NULL, unfinished--;
      }
      for (Entry *way = walk.level; way; way = way->other_way) {
        if (way != walk.level && started == MAX_PATHS) return b->steps = 0;
        Trail *trail = cut(b->arena, sizeof(Trail));
        *trail = (Trail){way, walk.trail};
        walks[way == walk.level ? i : (unfinished++, started++)] = (struct Walk){way->below, trail, walk.left - !way->extra};
      }
    }
  }
  return count;
}
