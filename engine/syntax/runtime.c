#include "runtime.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const Tables *);
bool ts_parser_set_included_ranges(void *parser, const Range *, uint32_t count);
void ts_parser_set_timeout_micros(void *parser, uint64_t);
void ts_parser_set_cancellation_flag(void *parser, const size_t *);
void *ts_parser_parse_string(void *parser, const void *old_tree, const char *, uint32_t length);
void ts_tree_edit(void *tree, const Edit *);
void ts_tree_delete(void *tree);

// Small blocks are cut from chunks and recycled by size, so a tree is freed by
// forgetting it. The word before a block holds its size in words, or 0 if it
// is large and belongs to malloc.
enum { WORD = 8, SMALL = 64, CHUNK = 1 << 20, KEPT_CHUNKS = 16 };

typedef struct Link { struct Link *next, *previous; } Link;

struct Session {
  void *parser, *tree;
  Link *free[SMALL + 1], *chunks, *spare, large;
  char *next, *end;
  uint64_t used, limit;
  size_t exhausted; // stops the parse
  bool crashed;
  Tables guarded;
  unsigned (*serialize)(void *, char *);
};

static _Thread_local Session *current;

static void *must(void *memory) {
  if (!memory) abort();
  return memory;
}

static void *push(Link **list, Link *link) { link->next = *list; return *list = link; }
static void *pop(Link **list) { Link *link = *list; *list = link->next; return link; }

static void *resize_large(Session *s, Link *link, size_t size) {
  if (link) (link->previous->next = link->next)->previous = link->previous;
  if (!size) return free(link), NULL;
  link = must(realloc(link, sizeof(Link) + WORD + size));
  *link = (Link){s->large.next, &s->large};
  s->large.next = link->next->previous = link;
  uint64_t *header = (uint64_t *)(link + 1);
  *header = 0;
  return header + 1;
}

static void *allocate(size_t size) {
  Session *s = current;
  if (!s) return malloc(size);
  size_t words = size ? (size + WORD - 1) / WORD : 1;
  if (words > SMALL) return resize_large(s, NULL, size);
  if (s->free[words]) return pop(&s->free[words]);
  if ((size_t)(s->end - s->next) < (words + 1) * WORD) {
    char *chunk = push(&s->chunks, s->spare ? pop(&s->spare) : must(malloc(CHUNK)));
    s->next = chunk + WORD, s->end = chunk + CHUNK;
    s->exhausted |= (s->used += CHUNK) > s->limit;
  }
  uint64_t *header = (uint64_t *)s->next;
  s->next += (words + 1) * WORD;
  *header = words;
  return header + 1;
}

static void release(void *block) {
  Session *s = current;
  if (!s || !block) return free(block);
  uint64_t *header = (uint64_t *)block - 1;
  if (*header) push(&s->free[*header], block);
  else resize_large(s, (Link *)header - 1, 0);
}

static void *allocate_zeroed(size_t count, size_t size) { return memset(allocate(count * size), 0, count * size); }

static void *reallocate(void *block, size_t size) {
  if (!current) return realloc(block, size);
  if (!block) return allocate(size);
  uint64_t *header = (uint64_t *)block - 1;
  if (!*header) return resize_large(current, (Link *)header - 1, size);
  if (size <= *header * WORD) return block;
  void *grown = memcpy(allocate(size), block, *header * WORD);
  release(block);
  return grown;
}

// Some scanners write past the end of the runtime's buffer for their state when
// text is nested deeply. They get a larger one, and the parse is stopped.
enum { MAX_STATE = 1024 };

static unsigned serialize(void *scanner, char *out) {
  char state[8 * MAX_STATE];
  unsigned length = current->serialize(scanner, state);
  if (length > MAX_STATE) current->exhausted = true, length = 0;
  memcpy(out, state, length);
  return length;
}

// A grammar that aborts or faults ends only its own parse, whose memory is the
// session's. Any other signal goes to the handler that was there before.
#ifdef _WIN32
#define parse_guarded ts_parser_parse_string
static void catch_crashes(void) {}
#else
static _Thread_local sigjmp_buf *escape;
static struct sigaction earlier[NSIG];

static void crashed(int signal, siginfo_t *info, void *context) {
  if (escape) siglongjmp(*escape, 1);
  earlier[signal].sa_sigaction(signal, info, context);
}

static void catch_crashes(void) {
  struct sigaction action = {.sa_sigaction = crashed, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
  sigfillset(&action.sa_mask);
  for (int *signal = (int[]){SIGABRT, SIGSEGV, SIGBUS, 0}; *signal; signal++) sigaction(*signal, &action, &earlier[*signal]);
}

static void *parse_guarded(void *parser, const void *old, const char *text, uint32_t length) {
  sigjmp_buf here;
  if (sigsetjmp(here, 1)) {
    current->crashed = true;
    return escape = NULL;
  }
  escape = &here;
  void *tree = ts_parser_parse_string(parser, old, text, length);
  escape = NULL;
  return tree;
}
#endif

void kelpie_start(void) {
  ts_set_allocator(allocate, allocate_zeroed, reallocate, release);
  catch_crashes();
}

// ABI 15 adds members at the end and a reserved word set to each lex mode. A
// grammar without reserved words loses nothing when both are dropped, and a test holds each to that.
Tables *kelpie_load(Tables *grammar) {
  if (grammar->version < 15) return grammar;
  Tables *older = memcpy(must(malloc(sizeof(Tables))), grammar, sizeof(Tables));
  older->version = 14;
  older->lex_modes = must(malloc(grammar->state_count * sizeof(LexMode)));
  uint16_t *newer = (uint16_t *)grammar->lex_modes;
  for (uint32_t i = 0; i < grammar->state_count; i++) older->lex_modes[i] = (LexMode){newer[3 * i], newer[3 * i + 1]};
  return older;
}

Session *kelpie_open(void) {
  Session *s = must(calloc(1, sizeof(Session)));
  s->large.next = s->large.previous = &s->large;
  return s;
}

Subtree *kelpie_parse(Session *s, Tables *grammar, char *text, uint32_t length, Edit *edit, Range *ranges, uint32_t count,
                      uint64_t max_micros, uint64_t max_bytes) {
  if (!edit) kelpie_reset(s);
  current = s;
  s->limit = s->used + max_bytes;
  void *old = s->tree;
  if (old) {
    ts_tree_edit(old, edit);
  } else {
    s->parser = ts_parser_new();
    s->guarded = *grammar, s->serialize = grammar->scanner.serialize, s->guarded.scanner.serialize = serialize;
    ts_parser_set_language(s->parser, &s->guarded);
    ts_parser_set_included_ranges(s->parser, ranges, count);
    ts_parser_set_cancellation_flag(s->parser, &s->exhausted);
  }
  ts_parser_set_timeout_micros(s->parser, max_micros);
  s->tree = parse_guarded(s->parser, old, text, length);
  if (!s->crashed) ts_tree_delete(old);
  current = NULL;
  return s->exhausted || s->crashed ? NULL : s->tree; // a TSTree starts with its root
}

bool kelpie_crashed(Session *s) { return s->crashed; }

void kelpie_reset(Session *s) {
  current = s;
  ts_parser_delete(s->parser); // a grammar's scanner has memory of its own
  current = NULL;
  while (s->large.next != &s->large) resize_large(s, s->large.next, 0);
  for (int kept = 0; s->chunks; kept++) {
    if (kept < KEPT_CHUNKS) push(&s->spare, pop(&s->chunks));
    else free(pop(&s->chunks));
  }
  *s = (Session){.spare = s->spare, .large = s->large};
}

void kelpie_close(Session *s) {
  kelpie_reset(s);
  while (s->spare) free(pop(&s->spare));
  free(s);
}
