package container

import (
	"cmp"
	"slices"
	"strings"

	"whyoom/internal/base/lazy"
	"whyoom/internal/base/quantity"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/unwrap"
	"whyoom/internal/jvm/manifest"
)

// A Reader takes a file's lines.
type Reader struct {
	source  string
	pods    []*pod
	current *Status
	count   int // of containers

	outline  outline
	previous key
	// atMessage is the outline at a description's last message, whose further lines are not indented.
	atMessage outline
	variable  string // whose value is being read
	copyLine  int    // has a copy of the resource, which is being skipped
	quiet     int    // lines since the last indented one
	claimed   bool
}

// Triggers are texts that come early in each form.
var Triggers = []string{
	"OOMKilled", "Containers:", "containers:", `"containers"`, "ontainerStatuses", "Last State:", lowOnMemory,
	"Name:   ", "Namespace:  ", "metadata:", `"metadata": {`, "involvedObject",
}

const (
	lowOnMemory = "low on resource: memory"
	endsAfter   = 20
	// Past these, further ones are not kept.
	maxKept, maxLaunchLines = 50_000, 200
)

var (
	javaSign   = lazy.Regexp(`-Xm[xsn]\d|-Xss\d|-XX:|-Xnoclassgc|JAVA_\w*OPT`)
	killedRow  = lazy.Regexp(`([\w.-]*)\s+\d+/\d+\s+(?:Init:)?OOMKilled\s`) // of `kubectl get pods`
	evictedRow = lazy.Regexp(`\sEvicted\s+[Pp]od/([\w.-]+)\s`)              // of `kubectl get events`
)

// Add takes a line, and reports whether the next one is needed whatever it has.
func (r *Reader) Add(line unwrap.Line) bool {
	k, isKey := keyOf(line.Text)
	// The lines of a string in JSON arrive unquoted and not indented.
	inJSON := len(r.outline) > 0 && r.outline[0].quoted
	isKey = isKey && (k.quoted || !inJSON)
	if isKey {
		r.follow(k)
		r.set(k, line)
		r.previous = k
	} else {
		r.followText(line.Text, inJSON)
	}
	r.addEnding(line)
	r.addLaunch(line)
	return r.readsOn(line.Text, k)
}

// readsOn reports whether a resource may go on. A log is left soon, since reading all its lines would be slow.
func (r *Reader) readsOn(text string, k key) bool {
	r.quiet++
	if len(r.outline) > 0 && strings.HasPrefix(text, " ") || k.listsContainers() {
		r.quiet = 0
	}
	hasStarted := len(r.pods) > 0 || r.source != "" || k.name == "Name"
	if hasStarted && r.quiet < endsAfter {
		return true
	}
	r.outline, r.claimed, r.quiet = nil, false, 0
	return false
}

// Claims reports whether any flags in the last line are those of one container, or of none that runs.
// It forgets that line, so that it is false for a line that Add was not given.
func (r *Reader) Claims() bool {
	claimed := r.claimed
	r.claimed = false
	return claimed
}

// Skips reports whether a line is from the copy that `kubectl apply` keeps in an annotation, which may be
// out of date and is no evidence. That JSON is one line of the file, and arrives unfolded from the left margin.
func (r *Reader) Skips(line unwrap.Line) bool {
	if r.copyLine > 0 && r.copyLine == line.Number {
		if line.Text == "}" {
			r.copyLine = 0
		}
		return true
	}
	if line.Text != "{" || !r.outline.has("annotations") {
		return false
	}
	r.copyLine = line.Number
	return true
}

// follow keeps track of which pod and container the keys are about.
func (r *Reader) follow(k key) {
	if k.name == "Exit Code" && r.atMessage != nil {
		r.outline, r.atMessage = r.atMessage, nil
	}
	r.outline = r.outline.with(k)
	list := r.outline.inList()
	switch {
	case k.listsContainers() && len(list) == 1:
		r.source = "kubernetes"
		r.current, r.atMessage = nil, nil
	case len(list) == 0:
		r.followPod(k)
	case len(list) == 2:
		r.followContainer(list[0], k)
	case k.name == "Message":
		r.atMessage = slices.Clone(r.outline)
	case k.name == "name" && r.outline.up(1) == "env":
		r.variable = k.value
	case r.outline.up(1) == "Environment":
		r.variable = k.name
	}
}

func (r *Reader) followPod(k key) {
	namesObject := func(name string) bool { return name == "metadata" || name == "involvedObject" }
	isTemplate := func(name string) bool { return strings.Contains(strings.ToLower(name), "template") }
	isOwn := namesObject(r.outline.up(1)) && !isTemplate(r.outline.up(2))
	switch {
	case namesObject(k.name) && k.opens() && !isTemplate(r.outline.up(1)):
		r.turnTo("")
	case k.name == "name" && isOwn:
		r.pod().name = k.value
	case k.name == "namespace" && isOwn:
		r.pod().namespace = k.value
	case k.name == "Namespace" && r.previous.name == "Name":
		r.startPod(r.previous.value)
		r.pod().namespace = k.value
	}
}

// followContainer takes a key that stands directly in a list of containers.
func (r *Reader) followContainer(list, k key) {
	isHeading := list.isDescribed() && k.opens() // a description heads each container with its name
	if k.startsItem || isHeading {
		r.current = nil
	}
	c := r.container()
	c.listed = true
	c.init = strings.HasPrefix(strings.ToLower(list.name), "init")
	switch {
	case isHeading:
		c.Name = k.name
	case k.name == "name":
		c.Name = k.value
	}
}

// followText takes a line that has no key.
func (r *Reader) followText(text string, inJSON bool) {
	list := r.outline.inList()
	indent := len(text) - len(strings.TrimLeft(text, " "))
	switch {
	case len(list) < 2 || strings.TrimSpace(text) == "":
	case inJSON && strings.TrimSpace(text) == "{" && indent < list[1].indent:
		r.current = nil
	case !inJSON && indent <= list[0].indent && !strings.HasPrefix(text[indent:], "#"):
		r.outline = nil
	}
}

func (r *Reader) set(k key, line unwrap.Line) {
	switch k.name {
	case "memory":
		if strings.EqualFold(r.outline.up(1), "limits") {
			r.setLimit(k.value, line)
		}
	case "Memory":
		if limit := parse.Size(k.value); limit > 0 {
			r.container().takeLimit(&Status{Limit: limit, LimitLine: line.Number})
		}
	case "OOMKilled":
		r.source = "docker"
		r.current = nil
		c := r.container()
		c.OOMKilled = k.value == "true"
		c.Line = line.Number
	case "Reason", "reason":
		r.setReason(k.value, line)
	case "Image", "image":
		if r.outline.inList() != nil {
			r.container().javaImage = manifest.IsJavaImage(k.value)
		}
	case "Exit Code", "exitCode", "ExitCode":
		c := r.container()
		c.ExitCode = max(c.ExitCode, int(parse.Number(k.value)))
		c.Line = cmp.Or(c.Line, line.Number)
	case "Restart Count", "restartCount", "RestartCount":
		r.container().Restarts = int(parse.Number(k.value))
	}
}

func (r *Reader) setLimit(text string, line unwrap.Line) {
	text, _, _ = strings.Cut(text, " #")
	limited := Status{LimitLine: line.Number}
	var err error
	limited.Limit, err = quantity.Memory(text)
	if err != nil && strings.HasSuffix(text, "m") {
		limited.BadLimit = err.Error()
	}
	switch {
	case limited.Limit == 0 && limited.BadLimit == "":
	case r.outline.inList() == nil:
		r.pod().whole.takeLimit(&limited)
	default:
		r.container().takeLimit(&limited)
	}
}

func (r *Reader) setReason(reason string, line unwrap.Line) {
	switch reason {
	case "OOMKilled":
		r.cite(r.container(), line).OOMKilled = true
	case "Evicted":
		r.pod().evicted = true
	}
}

// addEnding takes what a message, or a row of a table, says of a whole pod.
func (r *Reader) addEnding(line unwrap.Line) {
	if strings.Contains(line.Text, "OOMKilled") {
		if row := killedRow().FindStringSubmatch(line.Text); row != nil {
			r.turnTo(row[1])
			r.cite(&r.pod().whole, line).OOMKilled = true
		}
	}
	if !strings.Contains(line.Text, lowOnMemory) || r.outline.has("annotations") {
		return
	}
	if row := evictedRow().FindStringSubmatch(line.Text); row != nil {
		r.turnTo(row[1])
	}
	r.cite(&r.pod().whole, line).Evicted = true
}

// cite makes a line the one that says how a container or a pod ended.
func (r *Reader) cite(s *Status, line unwrap.Line) *Status {
	r.source = "kubernetes"
	s.Line = line.Number
	return s
}

// addLaunch keeps a line with flags for its own container, since each container has a JVM of its own.
func (r *Reader) addLaunch(line unwrap.Line) {
	inContainer := len(r.outline.inList()) > 1
	r.claimed = inContainer || r.outline.has("annotations")
	if !inContainer || slices.ContainsFunc(r.outline, startsAnotherProcess) || !hasJavaSign(line.Text) {
		return
	}
	if r.outline.has("env") || r.outline.has("Environment") {
		line.Text = r.variable + " " + line.Text
	}
	c := r.container()
	c.Launch = append(c.Launch[:min(len(c.Launch), maxLaunchLines)], line)
	c.ExitsOnError = c.ExitsOnError || strings.Contains(line.Text, "-XX:+ExitOnOutOfMemoryError")
}

func hasJavaSign(text string) bool {
	return (strings.Contains(text, "-X") || strings.Contains(text, "JAVA_")) && javaSign().MatchString(text)
}

func startsAnotherProcess(k key) bool {
	return strings.HasSuffix(k.name, "Probe") ||
		slices.Contains([]string{"lifecycle", "Liveness", "Readiness", "Startup"}, k.name)
}

// turnTo makes a pod the current one. An excerpt that names no pod is taken to be about the one beside it.
func (r *Reader) turnTo(name string) {
	if r.pod().name != "" {
		r.startPod(name)
	}
	r.pod().name = name
}

func (r *Reader) startPod(name string) {
	r.pods = append(r.pods[:min(len(r.pods), maxKept)], &pod{name: name})
	r.current = nil
}

func (r *Reader) pod() *pod {
	if len(r.pods) == 0 {
		r.startPod("")
	}
	return r.pods[len(r.pods)-1]
}

func (r *Reader) container() *Status {
	if r.current != nil {
		return r.current
	}
	p := r.pod()
	r.current = &Status{}
	if r.count++; r.count <= maxKept {
		p.containers = append(p.containers, r.current)
	}
	return r.current
}
