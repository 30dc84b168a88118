package check

import "kelpie/engine/names"

// Resolver returns the view of a project's files through which imports are followed.
func (e *Env) Resolver(top string) *names.Resolver {
	known, ok := e.resolvers.Load(top)
	if !ok {
		known, _ = e.resolvers.LoadOrStore(top, names.NewResolver(top))
	}
	return known.(*names.Resolver)
}

// Refresh makes the checks that follow look at the disk anew, since an engine can outlive a change to it.
func (e *Env) Refresh() {
	e.Looks.Clear()
	for top, known := range e.resolvers.Range {
		e.resolvers.Store(top, known.(*names.Resolver).Refreshed())
	}
}
