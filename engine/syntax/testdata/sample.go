package sample

import "fmt"

// T is ambiguous in tree-sitter's grammar: generics, conversions and parameter lists.
type T[K comparable] struct {
	m map[K][]*int `json:"m"`
}

func f(a, b, c int, d ...string) (n int, err error) {
	x, ok := g[*T[int]](a) // trailing
	if m[a][b] == h(c) && ok {
		fmt.Println([]byte("é\n"), T[int]{m: nil}, <-x)
	}
	switch {
	case a < b:
		return
		// between
	}
	return 0, nil
}

var indexed = m[p.k[i]][j] + fs[*k](g[T](1), a[b[c]])
