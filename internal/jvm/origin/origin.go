// Package origin tells the application's classes from libraries' and the platform's.
package origin

import (
	"slices"
	"strings"

	"whyoom/internal/base/lazy"
	"whyoom/internal/jvm/catalog"
)

// IsPlatform reports whether a class name is in one of the JDK's or Android's packages.
func IsPlatform(name string) bool { return catalog.InPlatform(name) }

// IsApplication reports whether a class is neither the platform's nor a well-known library's.
func IsApplication(name string) bool { return !IsPlatform(name) && !catalog.InLibrary(name) }

// ApplicationFirst compares two classes' names so that the application's sorts first.
func ApplicationFirst(a, b string) int {
	switch isA, isB := IsApplication(a), IsApplication(b); {
	case isA == isB:
		return 0
	case isA:
		return -1
	}
	return 1
}

// generated matches lambdas' classes, proxies and mocks, also as a part of a frame.
var generated = lazy.Regexp(`\$\$(Lambda|Enhancer|FastClass|SpringCGLIB)|\$Proxy\d|` +
	`\$(HibernateProxy|ByteBuddy|MockitoMock)|_(ClientProxy|Subclass)(\.|$)`)

// IsOwnSource reports whether a class is the application's, and has a source file.
func IsOwnSource(name string) bool { return IsApplication(name) && !generated().MatchString(name) }

// Organisation returns the start of a class's package that says whose it is: "com.example", or "shop".
func Organisation(class string) string {
	const longestDomain = 3
	parts := strings.Split(class, ".")
	parts = parts[:len(parts)-1]
	if len(parts) > 1 && len(parts[0]) <= longestDomain {
		return parts[0] + "." + parts[1]
	}
	return strings.Join(parts[:min(len(parts), 1)], "")
}

// OwnFrame returns the index of the innermost frame that is the application's, or else a library's, or else 0.
func OwnFrame(frames []string) int {
	if i := slices.IndexFunc(frames, IsOwnSource); i >= 0 {
		return i
	}
	return max(0, slices.IndexFunc(frames, func(frame string) bool { return !IsPlatform(frame) }))
}
