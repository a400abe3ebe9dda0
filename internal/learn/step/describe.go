package step

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"whyoom/internal/base/humanize"
	"whyoom/internal/jvm/bytecode"
)

// The approximate number of characters of an object's contents that are shown.
const (
	previewWidth = 40
	fullWidth    = 160
)

// ShortName drops a class's package, and the address in the name of a lambda's class.
func ShortName(class string) string {
	if before, _, isLambda := strings.Cut(class, "$$Lambda"); isLambda {
		class = before + "$$Lambda"
	}
	class, _, _ = strings.Cut(class, "/")
	return bytecode.SimpleName(class)
}

// describe formats a value with a preview of its object: #3 Point{x=1, y=2}.
func (p *Player) describe(v Value) string {
	if o := p.objects[v.Object()]; o != nil && !o.isPlain() {
		return string(v) + " " + p.contents(o.Object, previewWidth)
	}
	return p.brief(v)
}

// brief formats a value inside another. Only strings, boxed primitives and enum constants are spelled out.
func (p *Player) brief(v Value) string {
	o := p.objects[v.Object()]
	switch {
	case o == nil:
		return string(v)
	case o.isPlain():
		return o.literal(previewWidth)
	case o.Base == "java.lang.Enum" && p.text(o.field("name")) != "":
		return p.text(o.field("name"))
	}
	return string(v)
}

func (p *Player) text(v Value) string {
	if o := p.objects[v.Object()]; o != nil {
		return o.Text
	}
	return ""
}

// plainClasses are the classes of java.lang whose instances are shown as literals.
var plainClasses = []string{"String", "Integer", "Long", "Double", "Float", "Short", "Byte", "Character", "Boolean"}

func (o *Object) isPlain() bool {
	name, inLang := strings.CutPrefix(o.Class, "java.lang.")
	return inLang && slices.Contains(plainClasses, name)
}

func (o *Object) isBuilder() bool {
	return o.Class == "java.lang.StringBuilder" || o.Class == "java.lang.StringBuffer"
}

// arrayName is an array's class with its length: int[3][].
func (o *Object) arrayName() string {
	return strings.Replace(ShortName(o.Class), "[]", fmt.Sprintf("[%d]", o.Length), 1)
}

// literal formats a string, a string builder or a boxed primitive.
func (o *Object) literal(width int) string {
	if len(o.Fields) > 0 {
		return string(o.Fields[0].Value)
	}
	runes := []rune(o.Text)
	runes = runes[:min(len(runes), width)]
	if len(utf16.Encode(runes)) < o.Length {
		return bytecode.Quote(string(runes)) + "… (" + humanize.Plural(o.Length, "char") + ")"
	}
	return bytecode.Quote(o.Text)
}

// field returns a field that one of the JDK's classes declares, or "".
func (o *Object) field(name string) Value {
	for _, f := range o.Fields {
		if f.Name == name && f.Library {
			return f.Value
		}
	}
	return ""
}

// contents formats an object on one line.
func (p *Player) contents(o *Object, width int) string {
	name := ShortName(o.Class)
	switch {
	case o.isPlain():
		return o.literal(width)
	case o.isBuilder():
		return name + " " + o.literal(width)
	case o.Class == "java.lang.Class" && o.Text != "":
		return ShortName(o.Text) + ".class"
	case strings.HasSuffix(name, "[]"):
		return o.arrayName() + " {" + p.list(items{values: o.Elements, partial: len(o.Elements) < o.Length}, width) + "}"
	}
	held, isCollection := p.collection(o)
	isEnum := o.Base == "java.lang.Enum"
	switch {
	case isCollection && held.pairs:
		name += " {" + p.list(held, width) + "}"
	case isCollection:
		name += " [" + p.list(held, width) + "]"
	case isEnum && o.field("name") != Null:
		name += "." + p.text(o.field("name"))
	}
	var fields []string
	for _, f := range o.Fields {
		// An exception with no cause has itself in that field.
		unset := f.Value == Null || f.Value.Object() == o.ID
		hidden := f.Library && (unset || isCollection || isEnum)
		if !hidden {
			fields = append(fields, f.Name+"="+p.brief(f.Value))
		}
	}
	if len(fields) == 0 {
		return name
	}
	return name + "{" + join(len(fields), func(i int) string { return fields[i] }, false, width) + "}"
}

func (p *Player) list(held items, width int) string {
	item := func(i int) string { return p.brief(held.values[i]) }
	if !held.pairs {
		return join(len(held.values), item, held.partial, width)
	}
	pair := func(i int) string { return item(2*i) + "=" + item(2*i+1) }
	return join(len(held.values)/2, pair, held.partial, width)
}

// join lists items until they pass a width.
func join(count int, item func(int) string, partial bool, width int) string {
	var shown []string
	for i := 0; i < count && width > 0; i++ {
		shown = append(shown, item(i))
		width -= len(shown[i]) + len(", ")
	}
	if partial || len(shown) < count {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}
