package cache

import (
	"encoding/binary"

	"kelpie/engine/finding"
	"kelpie/engine/names"
	"kelpie/engine/source"
	"kelpie/rules"
)

// The format needs no version and the decoder no checks: a file is read only if
// its checksum shows that this very binary wrote it. encoding/gob would spend
// longer on its type tables than a whole warm scan takes.

type encoder []byte

func (e *encoder) number(n int)  { *e = binary.AppendUvarint(*e, uint64(n)) }
func (e *encoder) hash(n uint64) { *e = binary.AppendUvarint(*e, n) }

func (e *encoder) string(text string) {
	e.number(len(text))
	*e = append(*e, text...)
}

// unless writes nothing but a flag for the usual text.
func (e *encoder) unless(usual, text string) {
	if e.flag(text != usual); text != usual {
		e.string(text)
	}
}

func (e *encoder) flag(set bool) {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
}

func (e *encoder) span(span source.Span) {
	e.number(span.Start)
	e.number(span.End)
}

func (e *encoder) mark(m finding.Mark) {
	if e.hash(uint64(m.Print)); m.Print != 0 {
		for _, hash := range []uint32{m.Line, m.Within, m.Scope, m.Gist} {
			e.hash(uint64(hash))
		}
		e.span(m.Code)
	}
}

func encodeList[T any](e *encoder, items []T, encode func(T)) {
	e.number(len(items))
	for _, item := range items {
		encode(item)
	}
}

func (e *encoder) premises(p names.Premises) {
	encodeList(e, p.Questions, e.string)
	e.hash(p.Digest)
}

// findings writes nothing at all for none.
func (e *encoder) findings(findings []finding.Finding) {
	if len(findings) == 0 {
		return
	}
	encodeList(e, findings, func(f finding.Finding) {
		e.string(f.Rule.ID)
		e.span(f.Span)
		e.string(f.Language)
		e.mark(f.Mark)
		e.unless(f.Rule.Message, f.Message)
		e.unless(f.Rule.Instruction(), f.Prompt)
		encodeList(e, f.Fixes, func(fix finding.Fix) {
			e.string(fix.Title)
			e.span(fix.Span)
			e.string(fix.Text)
			e.span(fix.Region)
			e.string(fix.Harm)
		})
		encodeList(
			e,
			f.Labels,
			func(label finding.Label) { e.span(label.Span); e.flag(label.Primary); e.string(label.Message) },
		)
		encodeList(e, f.Variables, func(v finding.Variable) {
			e.string(v.Name)
			encodeList(e, v.Spans, e.span)
			e.flag(v.Many)
			e.flag(v.Derived)
			e.string(v.Text)
		})
	})
}

type decoder struct{ text string }

// hash returns zero at the end of the text.
func (d *decoder) hash() uint64 {
	if len(d.text) > 0 && d.text[0] < 0x80 {
		n := d.text[0]
		d.text = d.text[1:]
		return uint64(n)
	}
	n, size := binary.Uvarint([]byte(d.text[:min(len(d.text), binary.MaxVarintLen64)]))
	d.text = d.text[size:]
	return n
}

func (d *decoder) number() int       { return int(d.hash()) }
func (d *decoder) flag() bool        { return d.hash() != 0 }
func (d *decoder) span() source.Span { return source.Span{Start: d.number(), End: d.number()} }

func (d *decoder) string() (text string) {
	size := d.number()
	text, d.text = d.text[:size], d.text[size:]
	return text
}

func (d *decoder) unless(usual string) string {
	if d.flag() {
		return d.string()
	}
	return usual
}

func (d *decoder) mark() (m finding.Mark) {
	if m.Print = uint32(d.hash()); m.Print != 0 {
		m.Line, m.Within, m.Scope, m.Gist = uint32(d.hash()), uint32(d.hash()), uint32(d.hash()), uint32(d.hash())
		m.Code = d.span()
	}
	return m
}

func decodeList[T any](d *decoder, decode func() T) []T {
	count := d.number()
	if count == 0 {
		return nil
	}
	items := make([]T, count)
	for i := range items {
		items[i] = decode()
	}
	return items
}

func (d *decoder) premises() names.Premises {
	return names.Premises{Questions: decodeList(d, d.string), Digest: d.hash()}
}

func decodeFindings(text string, file *source.File, ruleByID func(string) *rules.Rule) []finding.Finding {
	d := &decoder{text}
	return decodeList(d, func() finding.Finding {
		rule := ruleByID(d.string())
		return finding.Finding{
			Rule:     rule,
			File:     file,
			Span:     d.span(),
			Language: d.string(),
			Mark:     d.mark(),
			Message:  d.unless(rule.Message),
			Prompt:   d.unless(rule.Instruction()),
			Fixes: decodeList(d, func() finding.Fix {
				return finding.Fix{
					Title:  d.string(),
					Span:   d.span(),
					Text:   d.string(),
					Region: d.span(),
					Harm:   d.string(),
				}
			}),
			Labels: decodeList(
				d,
				func() finding.Label { return finding.Label{Span: d.span(), Primary: d.flag(), Message: d.string()} },
			),
			Variables: decodeList(d, func() finding.Variable {
				return finding.Variable{
					Name:    d.string(),
					Spans:   decodeList(d, d.span),
					Many:    d.flag(),
					Derived: d.flag(),
					Text:    d.string(),
				}
			}),
		}
	})
}
