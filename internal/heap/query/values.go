package query

import (
	"errors"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
)

// A function takes an address first, and is null for one that has no live object.
type function struct {
	name         string
	parameters   []string
	about        string
	ofTwoObjects bool // the second argument is an address, not a text
	value        func(s *session, o heap.Object, second cell) cell
}

func functions() []function {
	simple := func(name, about string, value func(*session, heap.Object) cell) function {
		ofAddress := func(s *session, o heap.Object, _ cell) cell { return value(s, o) }
		return function{name: name, parameters: []string{"address"}, about: about, value: ofAddress}
	}
	return []function{
		{
			name:       "field",
			parameters: []string{"address", "'name.name'"},
			about:      "The value or the target at the end of a chain of fields.",
			value:      (*session).follow,
		},
		simple("text", "The text of a String or a char[].", (*session).text),
		simple("class", "The object's class.", (*session).className),
		simple("loader", "The loader that defines its class.", func(s *session, o heap.Object) cell {
			return objectCell(s.ClassOf(o).Loader)
		}),
		simple("shallow", "Its own size.", func(s *session, o heap.Object) cell { return integerCell(s.Graph.Size(o)) }),
		simple("retained", "What would be freed without it.", (*session).retainedOrNull),
		simple("entries", "The size of a collection, or the non-null elements of an array.", (*session).entries),
		simple("array_length", "The length of an array or a String.", (*session).length),
		{
			name:         "retained_by",
			parameters:   []string{"address", "holder"},
			about:        "Whether the object would be freed without the holder.",
			ofTwoObjects: true,
			value:        (*session).isRetainedBy,
		},
	}
}

func (s *session) addFunctions() (err error) {
	const flags = sqlite3.DETERMINISTIC | sqlite3.INNOCUOUS
	for _, f := range functions() {
		call := func(out sqlite3.Context, args ...sqlite3.Value) {
			if o := s.find(args[0]); o != heap.None {
				s.put(out, f.value(s, o, f.second(s, args[len(args)-1])))
			}
		}
		err = errors.Join(err, s.conn.CreateFunction(f.name, len(f.parameters), flags, call))
	}
	newSet := func() sqlite3.AggregateFunction { return &retainedSet{session: s} }
	return errors.Join(err, s.conn.CreateWindowFunction(retainedSetName, 1, flags, newSet))
}

// second reads the last argument of a function that has two.
func (f function) second(s *session, last sqlite3.Value) cell {
	switch {
	case len(f.parameters) == 1:
		return cell{}
	case f.ofTwoObjects:
		return objectCell(s.find(last))
	default:
		return textCell(last.Text())
	}
}

// find returns the live object at an address, which is a number or hexadecimal text, or else None.
func (s *session) find(value sqlite3.Value) heap.Object {
	address := heap.Address(value.Int64())
	if value.Type() != sqlite3.INTEGER {
		if err := address.UnmarshalText(value.RawText()); err != nil {
			return heap.None
		}
	}
	known := *s.shownAt(address)
	if known.address != address || known.object == heap.None {
		known.object = s.directory.Find(address)
	}
	if s.isLive()(known.object) {
		return known.object
	}
	return heap.None
}

func (s *session) follow(o heap.Object, path cell) cell {
	if s.IsPHD() {
		return s.refuse(heap.ErrNoValues)
	}
	value := heap.Value{Target: o}
	for name := range strings.SplitSeq(path.text, ".") {
		value = s.Field(value.Target, name)
	}
	if value.Type == hprof.Object {
		return objectCell(value.Target)
	}
	return s.primitive(value)
}

// primitive and text are the only ways from the heap's contents to a query.
func (s *session) primitive(v heap.Value) cell {
	switch {
	case v.Type == hprof.Object || v.Type == 0:
		return cell{}
	case s.hideValues:
		return s.refuse(ErrHidden)
	case v.Type == hprof.Char:
		return textCell(string(rune(v.Bits)))
	case v.Type == hprof.Double:
		return floatCell(v.Float())
	case v.Type == hprof.Float: // as Java prints it, so that 0.1f equals 0.1
		shortest, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, 32), 64)
		return floatCell(shortest)
	}
	return integerCell(v.Int())
}

func (s *session) text(o heap.Object) cell {
	if s.IsPHD() {
		return s.refuse(heap.ErrNoValues)
	}
	if s.hideValues {
		return s.refuse(ErrHidden)
	}
	longest := s.budget.result / memoryPerCharacter
	text, ok := s.Text(o, longest+1)
	if !ok {
		return cell{}
	}
	if len(text) > longest && s.isLongerThan(o, longest) {
		return s.refuse(errStringTooLong)
	}
	return textCell(text)
}

func (s *session) isLongerThan(text heap.Object, characters int) bool {
	chars, _ := s.CharsOf(text)
	return chars.Length > characters
}

func (s *session) className(o heap.Object) cell {
	if o == heap.None {
		return cell{}
	}
	return textCell(s.ClassOf(o).Name)
}

func (s *session) retainedOrNull(o heap.Object) cell {
	if o == heap.None {
		return cell{}
	}
	return integerCell(s.retainedBy(o))
}

func (s *session) length(o heap.Object) cell {
	if kind := s.KindOf(o); kind.Elem != 0 {
		return integerCell(kind.Length)
	}
	if chars, ok := s.CharsOf(o); ok {
		return integerCell(chars.Length)
	}
	return cell{}
}

func (s *session) entries(o heap.Object) cell {
	if entries, ok := s.Entries(o); ok {
		return integerCell(entries)
	}
	members, listable := s.Members(o)
	if !listable {
		return cell{}
	}
	entries := 0
	for range members {
		entries++
	}
	return integerCell(entries)
}
