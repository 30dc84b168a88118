package notebook

import (
	"slices"
	"sort"

	"kelpie/engine/finding"
	"kelpie/engine/source"
)

// joined begins the code that Join makes. Python passes over a form feed, and no JSON begins with one.
const joined = "\f"

// Join makes the code of a notebook from the cells that an editor holds. Checked under the notebook's path,
// it has the findings of the saved notebook, in the code itself and with their fixes.
func Join(path string, cells []*source.File) *Code {
	c, code := &Code{}, []byte(joined)
	for _, cell := range cells {
		c.Cells = append(c.Cells, source.Span{Start: len(code), End: len(code) + len(cell.Text)})
		if len(cell.Text) > 0 {
			code = append(append(code, cell.Text...), '\n')
		}
	}
	c.File = source.New(path, code)
	return c
}

// Sources returns each cell as a text of its own, under the notebook's path.
func (c *Code) Sources() []*source.File {
	cells := make([]*source.File, len(c.Cells))
	for i, span := range c.Cells {
		cells[i] = source.New(c.Path, c.Slice(span))
	}
	return cells
}

// Extract undoes Restore. A finding that is in no cell is about the whole of the code.
func (c *Code) Extract(findings []finding.Finding) []finding.Finding {
	inCode := func(offset int) int {
		at, _ := slices.BinarySearch(c.offsets, int32(offset))
		return min(at, len(c.Text))
	}
	findings = slices.Clone(findings)
	for i := range findings {
		found := &findings[i]
		found.File, found.Span = c.File, source.Span{Start: inCode(found.Span.Start), End: inCode(found.Span.End)}
		found.Fixes, found.Labels, found.Unplaced = nil, nil, found.Unplaced || found.Span.Start == found.Span.End
	}
	return findings
}

// Split gives each of the cells, whose texts these are, the findings that begin in it. A fix or a label
// that reaches into another cell is dropped.
func (c *Code) Split(findings []finding.Finding, cells []*source.File) [][]finding.Finding {
	if len(cells) == 0 {
		return nil
	}
	split := make([][]finding.Finding, len(cells))
	for _, found := range findings {
		index := max(sort.Search(len(c.Cells), func(i int) bool { return c.Cells[i].Start > found.Span.Start })-1, 0)
		cell := c.Cells[index]
		inside := func(span source.Span) bool { return cell.Start <= span.Start && span.End <= cell.End+1 }
		local := func(span source.Span) source.Span {
			shift := func(offset int) int { return min(max(offset, cell.Start), cell.End) - cell.Start }
			return source.Span{Start: shift(span.Start), End: shift(span.End)}
		}
		fixes, labels := found.Fixes, found.Labels
		found.File, found.Span = cells[index], local(found.Span)
		found.Fixes, found.Labels, found.Variables = nil, nil, nil
		for _, fix := range fixes {
			if inside(fix.Span) {
				fix.Span, fix.Region = local(fix.Span), local(fix.Region)
				found.Fixes = append(found.Fixes, fix)
			}
		}
		for _, label := range labels {
			if inside(label.Span) {
				label.Span = local(label.Span)
				found.Labels = append(found.Labels, label)
			}
		}
		split[index] = append(split[index], found)
	}
	return split
}
