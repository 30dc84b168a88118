package layer

import (
	"runtime"
	"sync"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/packs"
)

// A decoded is what one file holds.
type decoded[T any] struct {
	items      []T
	problems   []rules.Problem
	sum, stamp uint64 // as the memory's Look gave them
	recalled   bool
}

// readEach passes on the items of some files, in order. Every hook comes here for every rule file, so one that has not
// changed costs only a look at its stamp.
func readEach[T any](
	l *Layer, origins []rules.Origin, decoder func(*rules.Origin) decode.Decoder[T], use func(T, *rules.Origin),
) {
	if len(origins) == 0 {
		return
	}
	files, memory := make([]decoded[T], len(origins)), l.recall(origins[0].File)
	if memory != nil && l.passOver == nil && !packs.IsBuiltin(origins[0].File) {
		spread(len(files), func(i int) {
			file, path := &files[i], origins[i].File
			if file.sum, file.stamp = memory.Look(path, l.Settings.Limits.RuleFile); file.sum != 0 {
				file.items, file.problems, file.recalled = decode.Recalled(memory, path, file.sum, decoder(&origins[i]))
			}
		})
	}
	for i, file := range files {
		origin := &origins[i]
		if file.recalled {
			l.takeIn(origin.File, file.sum)
		} else if text, ok := l.ReadFile(origin.File); ok {
			file.items, file.problems = decode.EachDocument(memory, origin.File, text, decoder(origin))
			if file.stamp != 0 {
				memory.Learn(file.stamp, decode.Sum(text))
			}
		}
		l.Problems = append(l.Problems, file.problems...)
		for _, item := range file.items {
			use(item, origin)
		}
	}
}

// spread does work for each index below count, on as many cores as are worth waking.
func spread(count int, work func(index int)) {
	const leastShare = 64
	var helpers sync.WaitGroup
	shares := min(runtime.GOMAXPROCS(0), max(count/leastShare, 1))
	do := func(share int) {
		for index := count * share / shares; index < count*(share+1)/shares; index++ {
			work(index)
		}
	}
	for share := 1; share < shares; share++ {
		helpers.Go(func() { do(share) })
	}
	do(0)
	helpers.Wait()
}

// recall returns the layer's memory, or nil. file names it if it is not open yet.
func (l *Layer) recall(file string) decode.Memory {
	if l.memory == nil && l.OpenMemory != nil {
		l.memory = l.OpenMemory(file)
	}
	return l.memory
}
