package regex

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// An automaton tells whether a text holds a match with one table look-up for
// each character, where Go's engine takes dozens of steps. Its states are
// worked out when a text first reaches them.
type automaton struct {
	program *syntax.Prog
	// unicodeWords is set if letters beyond ASCII count for \b.
	unicodeWords bool
	anchored     bool
	start        *state

	lock   sync.Mutex // guards states and each state's others
	states map[string]*state
}

// A state is the instructions that wait for the next character.
type state struct {
	waiting []uint32
	// previous stands for the last character, as far as assertions can tell.
	previous rune
	verdict  verdict
	// ascii has the end of the text in its last place.
	ascii  [utf8.RuneSelf + 1]atomic.Pointer[state]
	others map[rune]*state
}

type verdict uint8

const (
	undecided verdict = iota
	matches
	fails
)

const (
	endOfText = -1
	// Past maxStates, new states are not kept, which costs time but no memory.
	maxStates = 1000
)

func newAutomaton(program *syntax.Prog, unicodeWords bool) *automaton {
	return &automaton{
		program: program, unicodeWords: unicodeWords, anchored: program.StartCond()&syntax.EmptyBeginText != 0,
		start: &state{waiting: []uint32{uint32(program.Start)}, previous: endOfText}, states: map[string]*state{},
	}
}

// run returns its verdict and how far it read. With onlyASCII, any other
// character that could sway the verdict leaves it undecided.
func (a *automaton) run(text []byte, onlyASCII bool) (result verdict, read int) {
	s := a.start
	for s.verdict == undecided {
		c, slot, size := rune(endOfText), byte(utf8.RuneSelf), 0
		if read < len(text) {
			if c, slot, size = rune(text[read]), text[read], 1; c >= utf8.RuneSelf {
				if onlyASCII {
					break
				}
				c, size = utf8.DecodeRune(text[read:])
				s, read = a.next(s, c), read+size
				continue
			}
		}
		next := s.ascii[slot].Load()
		if next == nil {
			next = a.next(s, c)
		}
		s, read = next, read+size
	}
	return s.verdict, read
}

func (a *automaton) next(from *state, c rune) *state {
	a.lock.Lock()
	defer a.lock.Unlock()
	if known := from.others[c]; known != nil {
		return known
	}
	waiting, previous, result := a.advance(from, c)
	key := []byte{byte(previous), byte(result)}
	for _, pc := range waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	to := a.states[string(key)]
	if to == nil {
		if to = (&state{waiting: waiting, previous: previous, verdict: result}); len(a.states) == maxStates {
			return to
		}
		a.states[string(key)] = to
	}
	switch {
	case c == endOfText:
		from.ascii[utf8.RuneSelf].Store(to)
	case c < utf8.RuneSelf:
		from.ascii[c].Store(to)
	case from.others == nil:
		from.others = map[rune]*state{c: to}
	default:
		from.others[c] = to
	}
	return to
}

// advance works out what the state after a character is made of.
func (a *automaton) advance(from *state, c rune) (waiting []uint32, previous rune, result verdict) {
	previous = standIn(c, a.unicodeWords)
	context, seen := syntax.EmptyOpContext(from.previous, previous), make([]bool, len(a.program.Inst))
	for stack := slices.Clone(from.waiting); len(stack) > 0; {
		pc := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch instruction := &a.program.Inst[pc]; instruction.Op {
		case syntax.InstMatch:
			return nil, 0, matches
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, instruction.Out, instruction.Arg)
		case syntax.InstNop, syntax.InstCapture, syntax.InstEmptyWidth:
			if instruction.Op != syntax.InstEmptyWidth || syntax.EmptyOp(instruction.Arg)&^context == 0 {
				stack = append(stack, instruction.Out)
			}
		default:
			if instruction.MatchRune(c) {
				waiting = append(waiting, instruction.Out)
			}
		}
	}
	if !a.anchored {
		waiting = append(waiting, uint32(a.program.Start))
	}
	if c == endOfText || len(waiting) == 0 {
		return nil, 0, fails
	}
	slices.Sort(waiting)
	return slices.Compact(waiting), previous, undecided
}

// standIn returns one character for all that assertions treat alike.
func standIn(c rune, unicodeWords bool) rune {
	switch {
	case c == endOfText || c == '\n':
		return c
	case syntax.IsWordChar(c), unicodeWords && unicode.In(c, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Join_Control):
		return 'a'
	}
	return ' '
}
