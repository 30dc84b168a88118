package rules

// Personal reports whether the person put the rule there, and not a repository.
func (o Origin) Personal() bool { return o.Own() || o.Scope == ScopeLocal }

// IsSafeguard reports whether the rule denies or asks by the person's choice. A
// repository's exclusions, allows and rules of the same id do not reach such a rule.
func (r *Rule) IsSafeguard() bool { return r.Action >= Ask && (r.Origin.Personal() || r.StandsIn) }
