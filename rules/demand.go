package rules

import "strings"

// Demand says in a sentence what a rule asks for, where its body can say that.
func (r *Rule) Demand() string {
	switch {
	case r.Prose != nil:
		return r.Prose.Text
	case r.Script != nil:
		return "`" + r.Script.String() + "` must pass."
	case r.Order != nil:
		return r.Order.demand()
	case r.Task == nil:
		return ""
	case r.Task.Plan == PlanFinished:
		return "If you keep a to-do list, finish its steps before you stop."
	case r.Task.Plan == PlanKept:
		return "Take no step off your to-do list undone."
	}
	occasion, duty := "anything", "change "+spell(r.Task.Require)+" too."
	if r.Task.When != nil {
		occasion = spell(r.Task.When)
	}
	if r.Task.Run != nil {
		duty = "`" + r.Invocation() + "` must pass after your last edit."
	}
	return "If you change " + occasion + ", " + duty
}

// Invocation is the command line that earns the receipt of a task rule's check.
func (r *Rule) Invocation() string {
	return (&Script{Words: []string{"kelpie", "task", "run", r.ID}}).String()
}

func spell(globs Globs) string {
	texts := make([]string, len(globs))
	for i, glob := range globs {
		texts[i] = glob.Pattern
	}
	return strings.Join(texts, " or ")
}
