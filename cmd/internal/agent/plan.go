package agent

import (
	"github.com/tidwall/gjson"

	"kelpie/engine/finding"
	"kelpie/engine/plan"
)

// maxStep bounds what is kept of a step's text, and maxSteps the list that can be followed.
const maxStep, maxSteps = 200, 500

// planUpdate returns what a call that has run did to the agent's plan, or nil.
func (u *use) planUpdate(payload object) (update *plan.Update) {
	if !among(u.agent.tools.plan, u.name) {
		return nil
	}
	read := readTodoList
	if u.agent.readPlan != nil {
		read = u.agent.readPlan
	}
	if update = read(u.name, payload.inner(u.input), payload); update == nil {
		return nil
	} else if len(update.Steps) > maxSteps {
		return &plan.Update{Unread: true}
	}
	for i, step := range update.Steps {
		update.Steps[i].Text = finding.Clip(finding.Fold(step.Text), maxStep)
	}
	return update
}

// readTodoList reads the usual to-do tool, which is given the whole list each time.
func readTodoList(_ string, args, _ object) *plan.Update {
	switch list := unquoted(args.get(keySteps)); {
	case list.Type == gjson.String:
		return new(plan.ParseChecklist(list.Str))
	case list.IsArray():
		update := &plan.Update{Whole: !args.at("merge").Bool()}
		for _, item := range list.Array() {
			step := readStep(args.inner(item))
			if update.Whole && step.Status == "" {
				step.Status = plan.Open
			}
			if update.Whole && step.Text == "" || !update.Whole && step.ID == "" {
				return &plan.Update{Unread: true}
			}
			update.Steps = append(update.Steps, step)
		}
		return update
	}
	return nil // it only looked
}

func readStep(item object) plan.Step {
	step := plan.Step{ID: item.get(keyStepID).String(), Text: item.text(keyStepText)}
	if status := item.at("status").Str; status != "" {
		step.Status = plan.ParseStatus(status)
	}
	return step
}

// readClaudeTasks reads TodoWrite, and the tools that follow it, which change one task each.
func readClaudeTasks(tool string, args, payload object) *plan.Update {
	response := payload.inner(payload.at("tool_response"))
	var steps []plan.Step
	switch tool {
	case "TaskCreate":
		steps = []plan.Step{{ID: response.at("task.id").String(), Text: args.at("subject").Str, Status: plan.Open}}
	case "TaskUpdate":
		if response.at("success").Type == gjson.False {
			return nil
		}
		steps = []plan.Step{readStep(args)}
		steps[0].Text = args.at("subject").Str
	case "TaskList": // which shows what teammates have closed, and their own tasks too
		for _, task := range response.at("tasks").Array() {
			step := readStep(payload.inner(task))
			steps = append(steps, plan.Step{ID: step.ID, Status: step.Status})
		}
	default:
		return readTodoList(tool, args, payload)
	}
	for _, step := range steps {
		if step.ID == "" {
			return &plan.Update{Unread: true}
		}
	}
	return &plan.Update{Steps: steps}
}
