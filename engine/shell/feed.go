package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// marker returns the text that an option such as xargs -I has set, or "".
func (r *reading) marker() string {
	for _, argument := range r.arguments {
		if argument.role == roleMarker {
			return cmp.Or(argument.words[0].Text, anyFile)
		}
	}
	return ""
}

// takeLines uses up standard input. What is unknown of it is one more line.
func (w *walker) takeLines() (lines []Word) {
	input := w.stdin
	text := input.rest()
	if w.stdin = (&stream{}); !w.spend(len(text)) {
		return nil
	}
	if input.partial || text == "" {
		text += unknownText
	}
	for line := range strings.Lines(text) {
		lines = append(lines, Word{Text: strings.TrimSpace(line), Unknown: input.partial})
	}
	return lines
}

// feed runs a command as xargs would: with the input after its words, or once
// for each line, in place of a marker.
func (w *walker) feed(words []Word, marker string) {
	input := w.stdin
	if marker == "" {
		w.stdin, words = &stream{}, slices.Clip(words)
		if w.spend(len(input.rest())) {
			for field := range strings.FieldsSeq(input.rest()) {
				words = append(words, Word{Text: field})
			}
		}
		w.run(append(words, input.found...), input.writers)
		return
	}
	lines := w.takeLines()
	if input.found != nil {
		lines = input.found
	}
	for _, line := range lines {
		filled := slices.Clone(words)
		for i, word := range words {
			if count := strings.Count(word.Text, marker); !w.spend(1 + count*len(line.Text)) {
				return
			} else if count > 0 {
				filled[i].Text = strings.ReplaceAll(word.Text, marker, line.Text)
				filled[i].Unknown, filled[i].glob, filled[i].deep = word.Unknown || line.Unknown, line.glob, line.deep
			}
		}
		w.run(filled, input.writers)
	}
}

// feedJobs runs shell text as GNU parallel would: once for each way to take a
// word from every list after a :::, or else for each line of input.
func (w *walker) feedJobs(r *reading, words []Word, marker string) {
	var template []Word
	var lists [][]Word
	inFiles := false
	for _, word := range words {
		switch last := len(lists) - 1; {
		case word.Text == ":::" || word.Text == ":::+":
			lists, inFiles = append(lists, nil), false
		case word.Text == "::::" || word.Text == "::::+":
			lists, inFiles = append(lists, []Word{{Text: unknownText, Unknown: true}}), true
		case last < 0:
			template = append(template, word)
		case !inFiles:
			lists[last] = append(lists[last], word)
		}
	}
	if lists = slices.DeleteFunc(lists, func(list []Word) bool { return list == nil }); len(lists) == 0 {
		lists = [][]Word{w.takeLines()}
	}
	text, job := join(template), make([]Word, len(lists))
	for number := 0; w.spend(wordCost*len(lists) + len(text.Text)); number++ {
		left := number
		for i, list := range slices.Backward(lists) {
			job[i], left = list[left%len(list)], left/len(list)
		}
		if left > 0 {
			return
		}
		w.subshell(func() { w.runText(r, w.fillJob(text, job, cmp.Or(marker, anyFile))) })
	}
}

// fillJob puts a job's words where the template has markers, or else after it.
// With no template, the words are the command.
func (w *walker) fillJob(template Word, job []Word, marker string) Word {
	plain := join(job)
	if template.Text == "" {
		return plain
	}
	all := Form(job).String()
	if !w.spend(len(all) * (1 + strings.Count(template.Text, "{") + strings.Count(template.Text, marker))) {
		return Word{}
	}
	pairs := []string{marker, all}
	for i := range job {
		pairs = append(pairs, "{"+strconv.Itoa(i+1)+"}", Form(job[i:i+1]).String())
	}
	text := strings.NewReplacer(pairs...).Replace(template.Text)
	if text == template.Text {
		text += " " + all
	}
	return Word{Text: text, Unknown: template.Unknown || plain.Unknown}
}
