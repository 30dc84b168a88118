package agent

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"kelpie/engine/source"
)

// applyEdit gives the text that a single-file tool with these arguments would leave.
func applyEdit(args object, present []byte) ([]byte, bool) {
	for _, key := range []string{"content", "contents", "file_text"} {
		if whole := args[key]; whole.Type == gjson.String {
			return []byte(whole.Str), true
		}
	}
	if _, ok := args["notebook_path"]; ok {
		return editNotebook(args, present)
	}
	return asPlainText(present, func(text string) (string, bool) {
		if !args["edits"].IsArray() {
			return replace(text, args)
		}
		for _, edit := range args["edits"].Array() {
			var ok bool
			if text, ok = replace(text, edit.Map()); !ok {
				return "", false
			}
		}
		return text, true
	})
}

// asPlainText edits a file as a model sees it, with no byte order mark and
// "\n" for every line end, and puts both back.
func asPlainText(present []byte, edit func(string) (string, bool)) ([]byte, bool) {
	text, marked := bytes.CutPrefix(present, []byte(source.BOM))
	edited, ok := edit(unixLines(string(text)))
	if !ok {
		return nil, false
	}
	if marked {
		edited = source.BOM + edited
	}
	return []byte(strings.ReplaceAll(edited, "\n", source.New("", present).LineEnd())), true
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func replace(text string, edit object) (string, bool) {
	old := unixLines(edit.text("old_string", "old_str", "oldString", "oldText"))
	replacement := unixLines(edit.text("new_string", "new_str", "newString", "newText"))
	switch {
	case old == "": // how several agents make a file
		return replacement, text == "" && replacement != ""
	case !strings.Contains(text, old):
		// Most agents then look for the same lines, indented or quoted otherwise.
		return applyHunks(text, []hunk{{old: splitLines(old), replacement: splitLines(replacement)}})
	case edit["replace_all"].Bool(), edit["replaceAll"].Bool(), edit["allow_multiple"].Bool():
		return strings.ReplaceAll(text, old, replacement), true
	}
	return strings.Replace(text, old, replacement, 1), true
}

// editNotebook replaces, inserts or deletes one cell of a Jupyter notebook.
func editNotebook(args object, present []byte) ([]byte, bool) {
	cells := gjson.GetBytes(present, "cells").Array()
	id, mode := args.text("cell_id"), args.text("edit_mode")
	index := slices.IndexFunc(cells, func(cell gjson.Result) bool { return id != "" && cell.Get("id").Str == id })
	if number, err := strconv.Atoi(strings.TrimPrefix(id, "cell-")); index < 0 && err == nil {
		index = number // cells without an id go by their place
	}
	if index >= len(cells) || index < -1 || index == -1 && (mode != "insert" || id != "") {
		return nil, false
	}
	raw := make([]string, len(cells))
	for i, cell := range cells {
		raw[i] = cell.Raw
	}
	if mode == "delete" {
		raw = slices.Delete(raw, index, index+1)
	} else {
		if mode == "insert" {
			index++
			raw = slices.Insert(raw, index, `{"cell_type":"code"}`)
		}
		if kind := args.text("cell_type"); kind != "" {
			raw[index], _ = sjson.Set(raw[index], "cell_type", kind) // fails only on a bad path
		}
		raw[index], _ = sjson.Set(raw[index], "source", args.text("new_source"))
	}
	proposed, err := sjson.SetRawBytes(present, "cells", []byte("["+strings.Join(raw, ",\n")+"]"))
	return proposed, err == nil
}
