package regex

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A backtracker runs a program with Unicode word boundaries. It tries each
// instruction at each offset at most once, so it takes linear time.
type backtracker struct {
	program *syntax.Prog
	text    []byte
	tried   []uint64
}

// A thread is a choice to come back to or, if group is not negative, a group's offset to restore.
type thread struct{ pc, offset, group int }

func backtrack(program *syntax.Prog, text []byte) *backtracker {
	return &backtracker{program, text, make([]uint64, len(program.Inst)*(len(text)+1)/64+1)}
}

// find returns the offsets of the groups of the first match from an offset on, or nil.
func (b *backtracker) find(from int) []int {
	groups := slices.Repeat([]int{-1}, max(b.program.NumCap, 2))
	for start := from; start <= len(b.text); start++ {
		if start < len(b.text) && !utf8.RuneStart(b.text[start]) {
			continue
		}
		if groups[0] = start; b.run(start, groups) {
			// The next search starts here, and must not take this match's steps for failures.
			size := len(b.program.Inst)
			clear(b.tried[groups[1]*size/64 : min(len(b.tried), (groups[1]+utf8.UTFMax+1)*size/64+1)])
			return groups
		}
	}
	return nil
}

func (b *backtracker) run(start int, groups []int) bool {
	for stack := []thread{{b.program.Start, start, -1}}; len(stack) > 0; {
		t := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; t.group >= 0 {
			groups[t.group] = t.offset
			continue
		}
		for alive := true; alive && b.firstTry(t); t.pc = int(b.program.Inst[t.pc].Out) {
			switch instruction := &b.program.Inst[t.pc]; instruction.Op {
			case syntax.InstMatch:
				groups[1] = t.offset
				return true
			case syntax.InstAlt, syntax.InstAltMatch:
				stack = append(stack, thread{int(instruction.Arg), t.offset, -1})
			case syntax.InstCapture:
				stack = append(stack, thread{0, groups[instruction.Arg], int(instruction.Arg)})
				groups[instruction.Arg] = t.offset
			case syntax.InstEmptyWidth:
				alive = syntax.EmptyOp(instruction.Arg)&^b.context(t.offset) == 0
			case syntax.InstFail:
				alive = false
			case syntax.InstNop:
			default:
				c, size := utf8.DecodeRune(b.text[t.offset:])
				alive, t.offset = size > 0 && instruction.MatchRune(c), t.offset+size
			}
		}
	}
	return false
}

func (b *backtracker) firstTry(t thread) bool {
	bit := t.offset*len(b.program.Inst) + t.pc
	first := b.tried[bit/64]&(1<<(bit%64)) == 0
	b.tried[bit/64] |= 1 << (bit % 64)
	return first
}

// context returns the assertions that hold at an offset.
func (b *backtracker) context(offset int) syntax.EmptyOp {
	standIn := func(c rune, size int) rune {
		if size == 0 {
			return -1
		}
		if c >= utf8.RuneSelf &&
			unicode.In(c, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Join_Control) {
			return 'a'
		}
		return c
	}
	return syntax.EmptyOpContext(
		standIn(utf8.DecodeLastRune(b.text[:offset])),
		standIn(utf8.DecodeRune(b.text[offset:])),
	)
}
