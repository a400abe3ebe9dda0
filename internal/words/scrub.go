package words

import (
	"strings"

	"whyoom/internal/lazy"
)

// Servers put the request or the connection that a thread serves into its name.
var secretsInNames = lazy.Regexp(`(?i)(://)[^\s/]*(@)|(\?)\S+|((?:pass|pwd|secret|token|key|auth|session|credential|sig)[\w.-]*=|(?:bearer|basic) )[^\s,;&\])]+`)

// Scrub hides, in a thread's or a loader's name, a URL's user and query, and the value of anything named like a secret.
func Scrub(name string) string {
	if !strings.ContainsAny(name, ":?= ") {
		return name
	}
	return secretsInNames().ReplaceAllString(name, "$1$3$4***$2")
}
