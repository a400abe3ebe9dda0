package heap

import (
	"slices"
	"strings"
)

// IsPlatformClass reports whether a class name is in one of the JDK's or Android's packages.
func IsPlatformClass(name string) bool {
	for _, prefix := range []string{"java.", "javax.", "jdk.", "sun.", "com.sun.", "android.", "dalvik.", "libcore.", "com.android.internal."} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

var libraries = []string{
	"ch.qos.", "com.fasterxml.", "com.github.benmanes.", "com.google.", "com.mysql.", "com.zaxxer.", "groovy.", "io.grpc.", "io.netty.",
	"io.undertow.", "io.vertx.", "jakarta.", "kotlin.", "kotlinx.", "net.sf.cglib.", "okhttp3.", "oracle.", "org.apache.", "org.codehaus.",
	"org.eclipse.jetty.", "org.h2.", "org.hibernate.", "org.postgresql.", "org.springframework.", "reactor.", "scala.", "tools.jackson.",
}

// IsApplicationClass reports whether a class is neither the platform's nor a well-known library's.
func IsApplicationClass(name string) bool {
	return !IsPlatformClass(name) && !slices.ContainsFunc(libraries, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// OwnFrame returns the index of the innermost of n frames that is the application's,
// or else a library's, or else 0. A frame's text starts with its class.
func OwnFrame(n int, frame func(int) string) int {
	library := -1
	for i := range n {
		if IsApplicationClass(frame(i)) {
			return i
		} else if library < 0 && !IsPlatformClass(frame(i)) {
			library = i
		}
	}
	return max(library, 0)
}
