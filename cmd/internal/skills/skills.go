// Package skills holds the instructions that teach an agent to use kelpie.
//
// Some agents show the model a skill's name and nothing else, so each name says
// what the skill is for. Every sh block in a skill is run by a test.
package skills

import "embed"

// Files holds NAME/SKILL.md for each skill.
//
//go:embed */SKILL.md
var Files embed.FS
