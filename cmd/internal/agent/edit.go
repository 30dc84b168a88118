package agent

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"kelpie/engine/source"
)

// applyEdit gives the text that a single-file tool with these arguments would leave.
func applyEdit(args object, present []byte) ([]byte, bool) {
	switch whole, list := args.get(keyContent), unquoted(args.get(keyEdits)); {
	case whole.Type == gjson.String:
		return []byte(whole.Str), true
	case args.has("notebook_path"):
		return editNotebook(args, present)
	case list.IsArray():
		var edits []object
		for _, edit := range list.Array() {
			edits = append(edits, args.inner(edit))
		}
		return applyEdits(edits, present)
	}
	return applyEdits([]object{args}, present)
}

func applyEdits(edits []object, present []byte) ([]byte, bool) {
	return asPlainText(present, func(text string) (_ string, ok bool) {
		for _, edit := range edits {
			if text, ok = replace(text, edit); !ok {
				return "", false
			}
		}
		return text, true
	})
}

// appendText starts a new line, as the tools that append do.
func appendText(args object, present []byte) ([]byte, bool) {
	return asPlainText(present, func(text string) (string, bool) {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return text + unixLines(args.text(keyContent)), true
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
	old, replacement := unixLines(edit.text(keyOld)), unixLines(edit.text(keyNew))
	switch line := int(edit.get(keyLine).Int()); {
	case line > 0:
		lines := strings.Split(text, "\n")
		if line > len(lines)+1 {
			return "", false
		}
		return strings.Join(slices.Insert(lines, line-1, replacement), "\n"), true
	case old == "": // how several agents make a file
		return replacement, text == "" && replacement != ""
	case !strings.Contains(text, old):
		// Most agents then look for the same lines, indented or quoted otherwise.
		return applyHunks(text, []hunk{{old: splitLines(old), replacement: splitLines(replacement)}})
	case edit.get(keyEvery).Bool():
		return strings.ReplaceAll(text, old, replacement), true
	}
	return strings.Replace(text, old, replacement, 1), true
}

// editNotebook replaces, inserts or deletes one cell of a Jupyter notebook.
func editNotebook(args object, present []byte) ([]byte, bool) {
	list := gjson.GetBytes(present, "cells")
	cells, id, mode := list.Array(), args.at("cell_id").Str, args.at("edit_mode").Str
	index := slices.IndexFunc(cells, func(cell gjson.Result) bool { return id != "" && cell.Get("id").Str == id })
	if number, err := strconv.Atoi(strings.TrimPrefix(id, "cell-")); index < 0 && err == nil {
		index = number // cells without an id go by their place
	}
	if !list.IsArray() || index >= len(cells) || index < -1 || index == -1 && (mode != "insert" || id != "") {
		return nil, false
	}
	raw := make([]string, len(cells))
	for i, cell := range cells {
		raw[i] = cell.Raw
	}
	// Rules see no more of a cell than its kind and its source.
	cell := func(kind string) string {
		kind = cmp.Or(args.at("cell_type").Str, kind)
		return `{"cell_type":` + quote(kind) + `,"source":` + quote(args.at("new_source").Str) + "}"
	}
	switch mode {
	case "delete":
		raw = slices.Delete(raw, index, index+1)
	case "insert":
		raw = slices.Insert(raw, index+1, cell("code"))
	default:
		raw[index] = cell(cells[index].Get("cell_type").Str)
	}
	edited := []byte("[" + strings.Join(raw, ",\n") + "]")
	return slices.Concat(present[:list.Index], edited, present[list.Index+len(list.Raw):]), true
}
