package decode

import (
	"errors"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/glob"
	"kelpie/rules/yamltext"
)

// ParseCommand reads the short form, such as "git push --force|-f".
func ParseCommand(text string) (*rules.Command, error) {
	words, err := parsePhrase(text)
	if err != nil {
		return nil, err
	}
	return rules.ShortForm(words), nil
}

// wordsOf splits text at the blanks that are not within quotes, and drops the quotes.
func wordsOf(text string) (words []string) {
	if !strings.ContainsAny(text, `"'`) {
		return strings.Fields(text)
	}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		word := ""
		for text != "" && !strings.ContainsAny(text[:1], " \t\r\n") {
			part, rest := text[:1], text[1:]
			if quoted, after, closed := strings.Cut(rest, part); closed && quoted != "" &&
				strings.ContainsAny(part, `"'`) {
				part, rest = quoted, after
			}
			word, text = word+part, rest
		}
		words = append(words, word)
	}
	return words
}

func parsePhrase(text string) (phrase rules.Phrase, err error) {
	for _, word := range wordsOf(text) {
		var alternatives glob.Globs
		for pattern := range strings.SplitSeq(word, "|") {
			if pattern == "" || pattern == "&&" {
				return nil, fmt.Errorf(
					"%q is more than one program; write a|b for alternatives, or use pipedFrom or glob", text)
			}
			glob, err := glob.NewText(pattern)
			if err != nil {
				return nil, err
			}
			alternatives = append(alternatives, glob)
		}
		phrase = append(phrase, alternatives)
	}
	if phrase == nil {
		return nil, errors.New("found no words; write some, such as git push")
	}
	return phrase, nil
}

var commandShape = Shape{"command", []string{
	"program", "subcommand", "flags", "args", "env", "glob", "rule", "constraints", "utils",
	"variables", "statement", "branches", "othersWork", "pipedFrom", "pipedTo", "via", "any", "except", "run",
}}

// command reads the short form, a list of alternatives, or a mapping.
func (r *Reader) command(node *yaml.Node) *rules.Command {
	if node == nil || !r.descend(node) {
		return nil
	}
	defer r.ascend()
	switch node.Kind {
	case yaml.SequenceNode:
		if len(node.Content) == 0 {
			r.Fail(node, "the list is empty; name a command, such as git push")
		}
		return &rules.Command{Any: Each(r, node, r.innerCommand)}
	case yaml.MappingNode:
		return r.commandOf(r.Fields(node, commandShape))
	default:
		command, err := ParseCommand(node.Value)
		if r.Check(node, err); err == nil {
			typed := command
			for typed.Typed == nil { // it starts with settings
				typed = typed.Any[0]
			}
			typed.Place = r.Place(node)
		}
		return command
	}
}

// innerCommand reads a command that is a part of something else.
func (r *Reader) innerCommand(node *yaml.Node) *rules.Command {
	if script := Lookup(node, "run"); script != nil {
		r.Fail(script, "\"run\" belongs directly under a rule's \"command\"; move it there")
	}
	return r.command(node)
}

func (r *Reader) commandOf(fields Mapping) *rules.Command {
	command := &rules.Command{
		Program:    r.words(fields.Get("program")),
		Subcommand: Each(r, fields.Get("subcommand"), r.phrase),
		Flags:      Each(r, fields.Get("flags"), r.flagPhrase),
		Args:       Each(r, fields.Get("args"), r.phrase),
		Env:        r.words(fields.Get("env")),
		Text:       Each(r, fields.Get("glob"), r.textGlob),
		Variables:  r.words(fields.Get("variables")),
		Statements: Each(r, fields.Get("statement"), r.statementGlob),
		PipedTo:    Each(r, fields.Get("pipedTo"), r.innerCommand),
		Branches:   r.words(fields.Get("branches")),
		PipedFrom:  Each(r, fields.Get("pipedFrom"), r.innerCommand),
		Via:        Each(r, fields.Get("via"), r.innerCommand),
		Any:        Each(r, fields.Get("any"), r.innerCommand),
		Except:     Each(r, fields.Get("except"), r.innerCommand),
	}
	if fields.Get("rule") != nil || fields.Get("constraints") != nil || fields.Get("utils") != nil {
		command.Bash = &rules.Structural{Query: r.query(fields)}
	}
	if asked := fields.Get("othersWork"); asked != nil {
		if command.OthersWork = strings.EqualFold(asked.Value, "true"); !command.OthersWork {
			r.Fail(asked, `"othersWork" takes only true; for the opposite, put it under "except"`)
		}
	}
	if script := fields.Get("run"); script != nil {
		command.Script = r.script(script)
	}
	r.NeedConditions(fields)
	return command
}

// NeedConditions refuses an empty mapping or value, which would match everything.
func (r *Reader) NeedConditions(fields Mapping) {
	if len(fields.Node.Content) == 0 {
		r.Fail(fields.Node, "%s is empty; add one of %s", fields.shape.Name, strings.Join(fields.shape.Keys, ", "))
	}
	for index, value := range fields.values {
		if value != nil && (yamltext.IsNull(value) || value.Kind == yaml.SequenceNode && len(value.Content) == 0) {
			r.Fail(value, "%q is empty; give it a value or remove it", fields.shape.Keys[index])
		}
	}
}

func (r *Reader) phrase(node *yaml.Node) rules.Phrase {
	phrase, err := parsePhrase(r.Text(node))
	r.Check(node, err)
	return phrase
}

func (r *Reader) flagPhrase(node *yaml.Node) rules.Phrase {
	phrase := r.phrase(node)
	if phrase != nil && !rules.IsFlag(phrase[0]) {
		r.Fail(node, "flag %q has no dash; write it as it is typed, or as --name=value", phrase[0][0].Pattern)
	}
	return phrase
}

// words reads alternatives that are each one word.
func (r *Reader) words(node *yaml.Node) (globs glob.Globs) {
	for _, item := range r.List(node) {
		if phrase := r.phrase(item); len(phrase) == 1 {
			globs = append(globs, phrase[0]...)
		} else {
			r.Fail(item, "found %s where one word belongs; use a list for alternatives", describe(item))
		}
	}
	return globs
}

func (r *Reader) textGlob(node *yaml.Node) glob.Glob {
	glob, err := glob.NewText(r.Text(node))
	r.Check(node, err)
	return glob
}

func (r *Reader) statementGlob(node *yaml.Node) glob.Glob {
	glob := r.textGlob(node)
	glob.Pattern = strings.ToLower(glob.Pattern)
	return glob
}
