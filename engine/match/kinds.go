package match

import (
	"math/bits"
	"slices"

	"kelpie/engine/syntax"
)

// A kindSet has a bit for each kind. Nil is the set of every kind.
type kindSet []uint64

func onlyKind(kind syntax.Kind) kindSet {
	set := make(kindSet, kind/64+1)
	set[kind/64] = 1 << (kind % 64)
	return set
}

func kindsOf(kinds []syntax.Kind) kindSet {
	set := kindSet{}
	for _, kind := range kinds {
		set = set.union(onlyKind(kind))
	}
	return set
}

func (s kindSet) empty() bool {
	return s != nil && !slices.ContainsFunc(s, func(word uint64) bool { return word != 0 })
}

func (s kindSet) has(kind syntax.Kind) bool {
	return s == nil || int(kind/64) < len(s) && s[kind/64]&(1<<(kind%64)) != 0
}

// all yields the kinds of a set that is not nil.
func (s kindSet) all(yield func(syntax.Kind) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(syntax.Kind(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

func (s kindSet) union(other kindSet) kindSet {
	if s == nil || other == nil {
		return nil
	}
	union := make(kindSet, max(len(s), len(other)))
	copy(union, s)
	for i, word := range other {
		union[i] |= word
	}
	return union
}

func (s kindSet) intersection(other kindSet) kindSet {
	if s == nil {
		return other
	}
	if other == nil {
		return s
	}
	common := make(kindSet, min(len(s), len(other)))
	for i := range common {
		common[i] = s[i] & other[i]
	}
	return common
}
