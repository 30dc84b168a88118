package check

import (
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/engine/syntax"
)

// Directives returns a file's silencing comments, even if it has no grammar, since
// programs check those too.
func (p *Project) Directives(file *source.File) []suppress.Directive {
	return p.DirectivesIn(file, p.Language(file.Path, file.Text), nil)
}

// DirectivesIn is Directives for a known language, or for none. It takes in those of embedded code.
func (p *Project) DirectivesIn(file *source.File, language *syntax.Language, buffer *Buffer) []suppress.Directive {
	if language == nil {
		return suppress.ReadPlain(file)
	}
	var tree *syntax.Tree
	embedding, _ := p.Embedding(language)
	if buffer == nil && embedding == nil {
		if outline := language.Outline(file.Text); outline != nil {
			defer outline.Recycle()
			tree = outline.ParseSpans(suppress.Near(file)...)
		}
	}
	if tree == nil {
		var err error
		if tree, err = buffer.Parse(language, file.Text); err != nil {
			return nil
		}
	}
	defer tree.Recycle()
	directives := suppress.Read(file, tree)
	if embedding != nil {
		regions, _ := embedding.Regions(file, tree) // the rules that search them say what went wrong
		for _, region := range regions {
			if !suppress.Mentioned(file.Slice(region.Span)) {
				continue
			}
			if guest, err := syntax.ParseRegion(region.Language, file.Text, region.Span); err == nil {
				directives = append(directives, suppress.Read(file, guest)...)
				guest.Recycle()
			}
		}
	}
	return directives
}
