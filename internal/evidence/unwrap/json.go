package unwrap

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// fromJSON returns the text in a line that is one JSON object: its message, then any stack trace.
func fromJSON(line string) (string, bool) {
	var record map[string]any
	switch piece := strings.Trim(line, " ,"); {
	case strings.HasPrefix(piece, `[{`):
		return fromArray(line)
	case strings.HasPrefix(piece, `"`) && strings.Contains(piece, `": "`) && (strings.Contains(piece, `\n`) || strings.Contains(piece, `\tat `)): // a member of an indented record
		if json.Unmarshal([]byte("{"+piece+"}"), &record) != nil {
			return line, false
		}
	case !strings.HasPrefix(piece, `{"`) && !strings.HasPrefix(piece, `{ "`) || json.Unmarshal([]byte(piece), &record) != nil:
		return line, false
	default:
		line = piece
	}
	var short, long []string
	var collect func(value any)
	collect = func(value any) {
		switch value := value.(type) {
		case string:
			if strings.Contains(strings.TrimSpace(value), "\n") {
				long = append(long, value)
			} else if strings.ContainsAny(value, " \t") {
				short = append(short, value)
			}
		case []any:
			long = append(long, structuredFrames(value))
		case map[string]any:
			long = append(long, structuredError(value))
			for _, key := range slices.Sorted(maps.Keys(value)) {
				collect(value[key])
			}
		}
	}
	// Reports such as a pod's status are JSON too, and their readers want the keys.
	if _, isReport := record["apiVersion"]; isReport || record["threadDump"] != nil || record["HostConfig"] != nil || record["State"] != nil {
		if nesting(record) > deepestReport {
			return line, false
		}
		return indent(line), true
	}
	if text, ok := record["log"].(string); ok {
		return text, true
	}
	collect(record)
	long = slices.DeleteFunc(long, func(s string) bool { return s == "" })
	// A collector that makes a record of each line splits traces and reports, and nothing must come between their lines.
	for _, key := range []string{"MESSAGE", "message", "msg", "textPayload", "line"} {
		message, ok := record[key].(string)
		if ok && len(long) == 0 && !slices.ContainsFunc(short, func(s string) bool { return s != message && strings.Contains(s, "Error") }) {
			return strings.TrimSuffix(message, "\n") + "\n", true
		}
	}
	return strings.Join(append(short, long...), "\n"), true
}

// fromArray puts each record of an exported log on a line of its own.
func fromArray(line string) (string, bool) {
	var records []json.RawMessage
	if json.Unmarshal([]byte(line), &records) != nil {
		return line, false
	}
	var text strings.Builder
	for _, record := range records {
		text.WriteString(string(record) + "\n")
	}
	return text.String(), true
}

// Indenting takes room for each line times its depth. A pod's managed fields go about 15 deep.
const deepestReport = 40

func nesting(value any) (depth int) {
	inner, _ := value.([]any)
	if members, isObject := value.(map[string]any); isObject {
		inner = slices.Collect(maps.Values(members))
	}
	for _, each := range inner {
		depth = max(depth, 1+nesting(each))
	}
	return depth
}

func indent(document string) string {
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(document), "", "  ") // it has just been parsed
	return indented.String()
}

// structuredError writes the first line of an error that a logger split into fields, as Log4j's and ECS's layouts do.
func structuredError(fields map[string]any) string {
	for _, key := range []string{"name", "type", "class", "exception_class", "exceptionType", "className", "error.type", "error.kind", "exception.type"} {
		if class, _ := fields[key].(string); strings.HasSuffix(class, "Error") {
			message, _ := fields[key[:strings.IndexByte(key, '.')+1]+"message"].(string)
			return "Caused by: " + class + ": " + message
		}
	}
	return ""
}

func structuredFrames(list []any) string {
	var frames []string
	for _, item := range list {
		switch frame := item.(type) {
		case string:
			frames = append(frames, frame)
		case map[string]any:
			class, _ := frame["class"].(string)
			method, _ := frame["method"].(string)
			file, _ := frame["file"].(string)
			frames = append(frames, "\tat "+class+"."+method+"("+file+")")
		}
	}
	return strings.Join(frames, "\n")
}
