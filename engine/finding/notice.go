package finding

import (
	"fmt"

	"kelpie/rules"
)

// A Notice tells the person what was not checked, why, and how to mend it.
type Notice = rules.Problem

// NotChecked is the notice for a file that could not be checked.
func NotChecked(path string, reason error) Notice {
	return Notice{
		Cause: rules.Unreadable, Place: rules.Place{File: path}, Message: fmt.Sprintf("not checked: %v", reason),
	}
}

// CouldNotCheck is the notice for a rule whose program or judge failed.
func CouldNotCheck(rule *rules.Rule, reason error) Notice {
	return about(rule, rules.Failed, "could not check: "+reason.Error())
}

// Untrusted is the notice for a rule that will not run until the person consents.
func Untrusted(rule *rules.Rule, reason error) Notice {
	return about(rule, rules.Untrusted, "skipped: "+reason.Error())
}

// Failure is the notice for a fault that is no one rule's or file's.
func Failure(message string) Notice { return Notice{Cause: rules.Failed, Message: message} }

func about(rule *rules.Rule, cause rules.Cause, message string) Notice {
	return Notice{Cause: cause, Place: rule.Origin.Place, RuleID: rule.ID, Message: message}
}
