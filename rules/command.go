package rules

import (
	"errors"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules/yamltext"
)

// A Command picks out programs that a shell line would run. It holds for a
// program when each part that is set does; a part's items are alternatives.
type Command struct {
	Program    Globs    // without its folder
	Subcommand []Phrase // the leading operands, in order
	Flags      []Phrase // in any order; --name=value tests the value too
	Args       []Phrase // operands, in any order
	Env        Globs    // NAME=value, as set in front of the program
	// Text is tried on the program and its arguments joined by spaces or, if
	// it holds a shell operator, on the pipeline and the line around them.
	Text Globs
	// Bash is an ast-grep rule, tried on the line and on the program alone.
	Bash      *Structural
	Branches  Globs      // checked out where the program runs
	PipedFrom []*Command // what feeds it through a pipe or a substitution
	Via       []*Command // a wrapper, at any remove, that starts it
	Any       []*Command
	Except    []*Command
	// Script has the last word on a line that the other parts pick out. Only
	// the body of a rule has one.
	Script *Script
}

// A Phrase is a run of words that must all be there. A word has alternatives.
type Phrase []Globs

// ParseCommand reads the short form, such as "git push --force|-f": a program,
// its subcommand up to the first flag, then flags and arguments.
func ParseCommand(text string) (*Command, error) {
	words, err := parsePhrase(text)
	if err != nil {
		return nil, err
	}
	var subcommand, flags, args Phrase
	for _, word := range words[1:] {
		switch {
		case isFlag(word[0]):
			flags = append(flags, word)
		case flags == nil:
			subcommand = append(subcommand, word)
		default:
			args = append(args, word)
		}
	}
	return &Command{Program: words[0], Subcommand: only(subcommand), Flags: only(flags), Args: only(args)}, nil
}

func only(phrase Phrase) []Phrase {
	if phrase == nil {
		return nil
	}
	return []Phrase{phrase}
}

func isFlag(glob Glob) bool { return len(glob.Pattern) > 1 && glob.Pattern[0] == '-' }

func parsePhrase(text string) (phrase Phrase, err error) {
	for word := range strings.FieldsSeq(text) {
		var alternatives Globs
		for pattern := range strings.SplitSeq(word, "|") {
			if pattern == "" || pattern == "&&" {
				return nil, fmt.Errorf("%q is more than one program; write a|b for alternatives, or use pipedFrom or glob", text)
			}
			glob, err := newTextGlob(pattern)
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

// newTextGlob is newGlob for text that is not a path, where "./" counts.
func newTextGlob(pattern string) (Glob, error) {
	_, err := newGlob(pattern)
	return Glob{Pattern: pattern}, err
}

var commandShape = shape{"command", []string{
	"program", "subcommand", "flags", "args", "env", "glob", "rule", "constraints", "utils",
	"branches", "pipedFrom", "via", "any", "except", "run",
}}

// command reads the short form, a list of alternatives, or a mapping.
func (r *reader) command(node *yaml.Node) *Command {
	if node == nil || !r.descend(node) {
		return nil
	}
	defer r.ascend()
	switch node.Kind {
	case yaml.SequenceNode:
		if len(node.Content) == 0 {
			r.fail(node, "the list is empty; name a command, such as git push")
		}
		return &Command{Any: each(r, node, r.innerCommand)}
	case yaml.MappingNode:
		return r.commandOf(r.fields(node, commandShape))
	default:
		command, err := ParseCommand(node.Value)
		r.check(node, err)
		return command
	}
}

// innerCommand reads a command that is a part of something else.
func (r *reader) innerCommand(node *yaml.Node) *Command {
	if script := lookup(node, "run"); script != nil {
		r.fail(script, "\"run\" belongs directly under a rule's \"command\"; move it there")
	}
	return r.command(node)
}

func (r *reader) commandOf(fields mapping) *Command {
	command := &Command{
		Program:    r.words(fields.get("program")),
		Subcommand: each(r, fields.get("subcommand"), r.phrase),
		Flags:      each(r, fields.get("flags"), r.flagPhrase),
		Args:       each(r, fields.get("args"), r.phrase),
		Env:        r.words(fields.get("env")),
		Text:       each(r, fields.get("glob"), r.textGlob),
		Branches:   r.words(fields.get("branches")),
		PipedFrom:  each(r, fields.get("pipedFrom"), r.innerCommand),
		Via:        each(r, fields.get("via"), r.innerCommand),
		Any:        each(r, fields.get("any"), r.innerCommand),
		Except:     each(r, fields.get("except"), r.innerCommand),
	}
	if fields.get("rule") != nil || fields.get("constraints") != nil || fields.get("utils") != nil {
		command.Bash = &Structural{Query: r.query(fields)}
	}
	if script := fields.get("run"); script != nil {
		command.Script = r.script(script)
	}
	r.needConditions(fields)
	return command
}

// needConditions refuses an empty mapping or value, which would match everything.
func (r *reader) needConditions(fields mapping) {
	if len(fields.node.Content) == 0 {
		r.fail(fields.node, "%s is empty; add one of %s", fields.shape.name, strings.Join(fields.shape.keys, ", "))
	}
	for index, value := range fields.values {
		if value != nil && (yamltext.IsNull(value) || value.Kind == yaml.SequenceNode && len(value.Content) == 0) {
			r.fail(value, "%q is empty; give it a value or remove it", fields.shape.keys[index])
		}
	}
}

func (r *reader) phrase(node *yaml.Node) Phrase {
	phrase, err := parsePhrase(r.text(node))
	r.check(node, err)
	return phrase
}

func (r *reader) flagPhrase(node *yaml.Node) Phrase {
	phrase := r.phrase(node)
	for _, word := range phrase {
		for _, glob := range word {
			if !isFlag(glob) {
				r.fail(node, "flag %q has no dash; write it as it is typed, or as --name=value", glob.Pattern)
			}
		}
	}
	return phrase
}

// words reads alternatives that are each one word.
func (r *reader) words(node *yaml.Node) (globs Globs) {
	for _, item := range r.list(node) {
		if phrase := r.phrase(item); len(phrase) == 1 {
			globs = append(globs, phrase[0]...)
		} else {
			r.fail(item, "found %s where one word belongs; use a list for alternatives", describe(item))
		}
	}
	return globs
}

func (r *reader) textGlob(node *yaml.Node) Glob {
	glob, err := newTextGlob(r.text(node))
	r.check(node, err)
	return glob
}
