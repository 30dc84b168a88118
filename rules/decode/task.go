package decode

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/glob"
)

var taskShape = Shape{"task", []string{"when", "require", "run", "plan", "before"}}

func (r *Reader) task(node *yaml.Node) *rules.Task {
	fields := r.Fields(node, taskShape)
	if duty := fields.Get("plan"); duty != nil {
		for _, key := range taskShape.Keys {
			if other := fields.Get(key); other != nil && other != duty {
				r.Fail(other, `%q is given beside "plan", which stands alone`, key)
			}
		}
		return &rules.Task{Plan: r.planDuty(duty)}
	}
	task := &rules.Task{When: r.folderGlobs(fields.Get("when")), Require: r.folderGlobs(fields.Get("require"))}
	switch run := fields.Get("run"); {
	case run != nil && task.Require != nil:
		r.Fail(run, `both "require" and "run" are given; split the rule in two`)
	case run != nil:
		task.Run = r.script(run)
	case task.Require == nil:
		r.Fail(node,
			`the task asks for nothing; add "require" with paths that must change, `+
				`or "run" with a check that must pass`)
	}
	moments := r.List(fields.Get("before"))
	task.CommandsOnly = len(moments) > 0
	for _, moment := range moments {
		if strings.EqualFold(moment.Value, "stop") {
			task.CommandsOnly = false
		} else {
			task.Before = append(task.Before, r.innerCommand(moment))
		}
	}
	r.checkNameMarks(node, task)
	if slices.ContainsFunc(task.Before, (*rules.Command).AsksWhose) {
		r.Fail(fields.Get("before"), `"othersWork" belongs in a command rule`)
	}
	return task
}

func (r *Reader) planDuty(node *yaml.Node) rules.PlanDuty {
	duty, known := strings.ToLower(node.Value), []string{string(rules.PlanFinished), string(rules.PlanKept)}
	if !slices.Contains(known, duty) {
		r.Fail(node, "%v", rules.Unknown("duty", node.Value, known))
	}
	return rules.PlanDuty(duty)
}

func (r *Reader) checkNameMarks(node *yaml.Node, task *rules.Task) {
	globs := slices.Concat(task.When, task.Require)
	if !slices.ContainsFunc(globs, rules.MarksName) {
		return
	}
	if task.When == nil || task.Require == nil {
		r.Fail(node, `%s pairs a path under "when" with one under "require"; give both`, rules.NameMark)
	}
	for _, marked := range globs {
		before, after, _ := strings.Cut(marked.Pattern, rules.NameMark)
		_, badBefore := glob.New(before)
		_, badAfter := glob.New(after)
		if strings.Count(marked.Pattern, rules.NameMark) != 1 || badBefore != nil || badAfter != nil {
			r.Fail(node, "glob %q must hold %s once, outside any braces, as every glob of this task must",
				marked.Pattern, rules.NameMark)
		}
	}
}
