package agent

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A key is something that a payload may say, by whichever name.
type key int

const (
	// Of the payload.
	keyEvent key = iota
	keySession
	keySubagent
	keyTurn
	keyDir
	keyAgain
	keyBackground // the tasks that outlast a stop
	keyTool
	keyCall
	keyInput

	// Of a tool's arguments.
	keyCommand
	keyArguments // that follow a command which is only a program
	keyWorkdir
	keyPath
	keyPaths   // what a call reads or searches, if not one path
	keyFilter  // narrows a search, or a reading of many files, to some names
	keyContent // the whole of a file
	keyOld
	keyNew
	keyEvery // each match is replaced
	keyLine  // before which the new text goes in
	keyEdits // a list of replacements
	keyPatch
	keySteps // of a plan

	// Of one step.
	keyStepID
	keyStepText

	keyCount
)

// keys holds the names of each key, parted by spaces. A dot leads into an object or a list.
type keys [keyCount]string

// commonKeys are tried after an agent's own. Claude Code's are among them, which most others have taken up.
var commonKeys = keys{
	keyEvent:      "hook_event_name",
	keySession:    "session_id",
	keyTurn:       "prompt_id turn_id",
	keyDir:        "cwd",
	keyAgain:      "stop_hook_active",
	keyBackground: "background_tasks",
	keyTool:       "tool_name",
	keyCall:       "tool_use_id",
	keyInput:      "tool_input",

	keyCommand: "command cmd commands command_line",
	keyWorkdir: "workdir working_directory cwd",
	keyPath:    "file_path filePath notebook_path path",
	keyPaths:   "paths",
	keyFilter:  "glob include",
	keyContent: "content contents file_text",
	keyOld:     "old_string old_str oldString oldText",
	keyNew:     "new_string new_str newString newText",
	keyEvery:   "replace_all replaceAll",
	keyEdits:   "edits",
	keyPatch:   "patch patchText input command",
	keySteps:   "todos",

	keyStepID:   "id",
	keyStepText: "content",
}

// An object is one level of a JSON object, read in a single pass because a
// payload holds whole files.
type object struct {
	members map[string]gjson.Result
	keys    *keys
}

// at follows a name with dots.
func (o object) at(name string) gjson.Result {
	if first, rest, nested := strings.Cut(name, "."); nested {
		return o.members[first].Get(rest)
	}
	return o.members[name]
}

func (o object) has(name string) bool { return o.at(name).Exists() }

// get returns the value of the first of a key's names that has one.
func (o object) get(k key) gjson.Result {
	return o.first(k, func(value gjson.Result) bool { return value.Type != gjson.Null })
}

// text is like get, and skips all but strings other than "".
func (o object) text(k key) string {
	return o.first(k, func(value gjson.Result) bool { return value.Str != "" }).Str
}

func (o object) first(k key, wanted func(gjson.Result) bool) gjson.Result {
	for _, names := range [...]string{o.keys[k], commonKeys[k]} {
		for name := range strings.FieldsSeq(names) {
			if value := o.at(name); wanted(value) {
				return value
			}
		}
	}
	return gjson.Result{}
}

// inner reads a value that is spelled as this object is.
func (o object) inner(value gjson.Result) object { return object{value.Map(), o.keys} }

// unquoted returns the list or object that a string holds as JSON, or else the value itself.
func unquoted(value gjson.Result) gjson.Result {
	if (strings.HasPrefix(value.Str, "[") || strings.HasPrefix(value.Str, "{")) && isJSON([]byte(value.Str)) {
		return gjson.Parse(value.Str)
	}
	return value
}
