package match

import (
	"math/bits"
	"slices"

	"kelpie/engine/syntax"
)

// A bitset has a bit for each small number. Nil is the set of them all.
type bitset[T syntax.Kind | syntax.Unit] []uint64

type kindSet = bitset[syntax.Kind]

func only[T syntax.Kind | syntax.Unit](member T) bitset[T] {
	set := make(bitset[T], member/64+1)
	set.add(member)
	return set
}

func kindsOf(kinds []syntax.Kind) kindSet {
	set := kindSet{}
	for _, kind := range kinds {
		set = set.union(only(kind))
	}
	return set
}

// add is for a set that has room.
func (s bitset[T]) add(member T) { s[uint(member)/64] |= 1 << (uint(member) % 64) }

// addAll is for a set that has room.
func (s bitset[T]) addAll(other bitset[T]) {
	for i, word := range other {
		s[i] |= word
	}
}

func (s bitset[T]) empty() bool {
	return s != nil && !slices.ContainsFunc(s, func(word uint64) bool { return word != 0 })
}

func (s bitset[T]) has(member T) bool {
	return s == nil || uint(member)/64 < uint(len(s)) && s[uint(member)/64]&(1<<(uint(member)%64)) != 0
}

// within is for two sets of one length.
func (s bitset[T]) within(other bitset[T]) bool {
	for i, word := range s {
		if word&^other[i] != 0 {
			return false
		}
	}
	return true
}

// all yields the members of a set that is not nil.
func (s bitset[T]) all(yield func(T) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(T(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

func (s bitset[T]) union(other bitset[T]) bitset[T] {
	if s == nil || other == nil {
		return nil
	}
	union := make(bitset[T], max(len(s), len(other)))
	copy(union, s)
	union.addAll(other)
	return union
}

func (s bitset[T]) intersection(other bitset[T]) bitset[T] {
	if s == nil {
		return other
	}
	if other == nil || len(s) == len(other) && s.within(other) {
		return s
	}
	common := make(bitset[T], min(len(s), len(other)))
	for i := range common {
		common[i] = s[i] & other[i]
	}
	return common
}
