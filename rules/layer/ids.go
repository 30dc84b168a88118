package layer

import (
	"slices"

	"kelpie/rules"
)

// idSpaces are the prefixes for the four sets of ids that byor keeps apart.
var idSpaces = []string{"file/", "command/", "check/", "command-check/"}

func idSpace(rule *rules.Rule) (space int) {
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
func keepApart(loaded []*rules.Rule) []*rules.Rule {
	if !slices.ContainsFunc(loaded, func(rule *rules.Rule) bool { return rule.Origin.Format == rules.Byor }) {
		return loaded
	}
	rank := func(rule *rules.Rule) int {
		if rule.Origin.Format != rules.Byor {
			return -1
		}
		return idSpace(rule)
	}
	keepers := map[string]*rules.Rule{}
	for _, rule := range loaded {
		if held := keepers[rule.ID]; held == nil || rank(rule) < rank(held) {
			keepers[rule.ID] = rule
		}
	}
	apart := slices.Clone(loaded)
	for i, rule := range apart {
		if rule.Origin.Format == rules.Byor && idSpace(rule) != idSpace(keepers[rule.ID]) {
			apart[i] = rule.Prefixed(idSpaces[idSpace(rule)])
		}
	}
	return apart
}
