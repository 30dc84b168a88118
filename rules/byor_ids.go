package rules

import "slices"

// idSpaces are the prefixes for the four sets of ids that byor keeps apart.
var idSpaces = []string{"file/", "command/", "check/", "command-check/"}

func idSpace(rule *Rule) (space int) {
	if rule.Command != nil {
		space++
	}
	if rule.Scripts() != nil {
		space += 2
	}
	return space
}

// keepApart gives byor's rules one id space, as all others have. Where rules of
// two sorts share an id, such as a file rule and a command rule, neither may
// shadow the other, so byor's takes the prefix of its sort.
func keepApart(loaded []*Rule) []*Rule {
	if !slices.ContainsFunc(loaded, func(rule *Rule) bool { return rule.Origin.Format == Byor }) {
		return loaded
	}
	rank := func(rule *Rule) int {
		if rule.Origin.Format != Byor {
			return -1
		}
		return idSpace(rule)
	}
	keepers := map[string]*Rule{}
	for _, rule := range loaded {
		if held := keepers[rule.ID]; held == nil || rank(rule) < rank(held) {
			keepers[rule.ID] = rule
		}
	}
	apart := slices.Clone(loaded)
	for i, rule := range apart {
		if rule.Origin.Format == Byor && idSpace(rule) != idSpace(keepers[rule.ID]) {
			apart[i] = rule.prefixed(idSpaces[idSpace(rule)])
		}
	}
	return apart
}
