package record

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Loggers repeat keys, and collectors cut characters in two.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

const (
	// A pod's managed fields go about 15 deep. Indenting takes room for each line times its depth.
	maxDepth = 64
	// Records leave their list as they are read, so only other data can fill it.
	maxItems = 1 << 20
)

var errNoLog = errors.New("the JSON is too deep or too wide for a log")

// StartsJSON reports whether a text starts like a JSON object, or like a list of objects or of lists.
func StartsJSON(text string) bool {
	const space = " \t\r\n"
	text = strings.TrimLeft(text, space)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return false
	}
	inner, isObject := strings.CutPrefix(strings.TrimLeft(text, "["+space), "{")
	return isObject && strings.HasPrefix(strings.TrimLeft(inner, space), `"`)
}

// FromLine returns the records in a line that is all JSON, and reports whether it is.
func FromLine(line string, number int) (records []Record, ok bool) {
	if !strings.Contains(line, `"`) || !strings.Contains(line, "{") {
		return nil, false
	}
	line = strings.Trim(line, " ,")
	if !StartsJSON(line) {
		return nil, false
	}
	r := jsonReader{
		decoder: jsontext.NewDecoder(bytes.NewBufferString(line), lenient),
		lineAt:  func(int64) int { return number },
		use:     func(record Record) { records = append(records, record) },
	}
	if r.documents() != nil {
		return nil, false
	}
	return records, true
}

// ReadJSON calls use with each record in a stream of JSON values, whose first line has that number.
// It holds one record at a time. It returns the text from where that stops being JSON, and its line.
func ReadJSON(text io.Reader, firstLine int, use func(Record)) (rest io.Reader, restLine int) {
	lines := &lineCounter{text: text, line: firstLine}
	r := jsonReader{decoder: jsontext.NewDecoder(lines, lenient), lineAt: lines.lineAt, use: use}
	_ = r.documents() // the rest has what is wrong, and gives a reading error again
	return io.MultiReader(bytes.NewReader(r.decoder.UnreadBuffer()), lines), r.line()
}

// A jsonReader finds records at any depth: an item of a list is one if it has a message and a time.
type jsonReader struct {
	decoder *jsontext.Decoder
	lineAt  func(offset int64) int
	use     func(Record)
	used    int
}

// A list is what its items take from the objects around them.
type list struct {
	source  string
	columns []string
	// outermost says that no object is around it, so each item is a record.
	outermost bool
}

func (r *jsonReader) line() int { return r.lineAt(r.decoder.InputOffset()) }

func (r *jsonReader) documents() error {
	for {
		if next := r.decoder.PeekKind(); next != '{' && next != '[' {
			if len(bytes.TrimSpace(r.decoder.UnreadBuffer())) > 0 {
				return errNoLog
			}
			return nil
		}
		if _, _, err := r.item(list{outermost: true}); err != nil {
			return err
		}
	}
}

// item reads an item of a list, and reports whether it has been used: as a record, or for the records in it.
// After an error it still uses what came before that.
func (r *jsonReader) item(in list) (v value, used bool, err error) {
	usedBefore := r.used
	v, err = r.value(in)
	if v.kind == arrayKind {
		v.asObject(in.columns)
	}
	isEnvelope := r.used > usedBefore
	if v.kind != objectKind {
		return v, isEnvelope && len(v.members) == 0, err
	}
	switch f := fieldsOf(&v); {
	case in.outermost && v.isReport():
		r.use(Record{Parts: []Part{{Text: v.indented(), Line: v.line}}})
	case f.isEvent(), in.outermost && !isEnvelope:
		r.use(f.record(&v, in.source))
	case isEnvelope:
		r.useLists(&v, in.source)
	default:
		return v, false, err
	}
	r.used++
	return v, true, err
}

// useLists uses what is left in the lists of an envelope: the records that have no time or no message.
// The envelope's own fields are the service's, and may repeat what was searched for.
func (r *jsonReader) useLists(envelope *value, source string) {
	for i := range envelope.members {
		member := &envelope.members[i]
		if member.kind == objectKind {
			r.useLists(member, source)
		}
		if !member.hadRecords {
			continue
		}
		for j := range member.members {
			item := &member.members[j]
			r.use(fieldsOf(item).record(item, source))
		}
	}
}

func (r *jsonReader) value(in list) (value, error) {
	token, err := r.decoder.ReadToken()
	if err != nil {
		return value{}, err
	}
	v := value{line: r.line()}
	switch kind := token.Kind(); {
	case r.decoder.StackDepth() > maxDepth:
		err = errNoLog
	case kind == '{':
		v.kind = objectKind
		err = r.members(&v, in.source)
	case kind == '[':
		v.kind = arrayKind
		err = r.items(&v, in)
	case kind == '"':
		v.text = token.String()
	default:
		v.kind, v.text = literalKind, token.String()
	}
	return v, err
}

func (r *jsonReader) members(object *value, source string) error {
	for {
		token, err := r.decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		key := token.String()
		in := list{source: source}
		if sourcedLists[key] {
			in.source = cmp.Or(fieldsOf(object).source(), source)
		}
		if key == "rows" || key == "values" {
			in.columns = object.columns()
		}
		member, err := r.value(in)
		if member.kind == arrayKind && !member.hadRecords {
			member.asObject(nil)
		}
		member.key = key
		object.members = append(object.members, member)
		if err != nil {
			return err
		}
	}
}

// sourcedLists have records whose process is named once, before them: by Loki, OTLP and CloudWatch's subscriptions.
var sourcedLists = map[string]bool{"values": true, "entries": true, "scopeLogs": true, "logEvents": true}

func (r *jsonReader) items(array *value, in list) error {
	// The pairs of one result are no records, even where no object is around them.
	in.outermost = in.outermost && r.decoder.StackDepth() == 1
	for r.decoder.PeekKind() != ']' {
		item, used, err := r.item(in)
		if used {
			array.hadRecords = true
		} else {
			array.members = append(array.members, item)
		}
		if err != nil {
			return err
		}
		if len(array.members) > maxItems {
			return errNoLog
		}
	}
	_, err := r.decoder.ReadToken()
	return err
}

// A lineCounter passes a text on, and knows the line of each offset in it.
type lineCounter struct {
	text io.Reader
	err  error
	read int64
	line int
	ends []int64 // the offsets of the line ends that have been read, and not yet counted
}

func (c *lineCounter) Read(p []byte) (n int, err error) {
	if c.err != nil {
		return 0, c.err
	}
	n, c.err = c.text.Read(p)
	for line := range bytes.Lines(p[:n]) {
		c.read += int64(len(line))
		if line[len(line)-1] == '\n' {
			c.ends = append(c.ends, c.read-1)
		}
	}
	return n, c.err
}

// lineAt needs offsets that do not go back.
func (c *lineCounter) lineAt(offset int64) int {
	for len(c.ends) > 0 && c.ends[0] < offset {
		c.ends = c.ends[1:]
		c.line++
	}
	return c.line
}
