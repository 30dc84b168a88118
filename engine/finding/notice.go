package finding

import (
	"fmt"
	"strings"

	"kelpie/rules"
)

// A Notice tells the person what was not checked, why, and how to mend it.
type Notice = rules.Problem

// NotChecked is the notice for a file that could not be checked.
func NotChecked(path string, reason error) Notice {
	return Notice{Place: rules.Place{File: path}, Message: fmt.Sprintf("not checked: %v", reason)}
}

// CouldNotCheck is the notice for a rule whose program or judge failed.
func CouldNotCheck(rule *rules.Rule, reason error) Notice {
	return Notice{Place: rule.Origin.Place, RuleID: rule.ID, Message: "could not check: " + reason.Error()}
}

const skipped = "skipped: "

// Skipped is the notice for a rule that will not run until the person acts.
func Skipped(rule *rules.Rule, reason error) Notice {
	return Notice{Place: rule.Origin.Place, RuleID: rule.ID, Message: skipped + reason.Error()}
}

// IsSkipped reports whether Skipped made a notice, which is then worth giving only once.
func IsSkipped(notice Notice) bool { return strings.HasPrefix(notice.Message, skipped) }
