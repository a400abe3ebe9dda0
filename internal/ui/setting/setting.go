// Package setting reads what a user types to describe a JVM. The command line and the explorer's form both use it,
// so they take the same spellings and refuse the same mistakes.
package setting

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/base/lazy"
	"whyoom/internal/base/quantity"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/jvm/sizing"
)

// Size reads a size. One below least most likely lacks its unit. An empty text is 0.
func Size(text string, least uint64) (uint64, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return 0, nil
	}
	if err := ambiguity(text); err != nil {
		return 0, err
	}
	size, ok := humanize.ParseSize(text)
	if !ok || size < least {
		return 0, fmt.Errorf("write a size of at least %s, such as 512m or 2Gi", humanize.Bytes(least))
	}
	return size, nil
}

// Memory reads the size of a container or a machine.
func Memory(text string) (uint64, error) { return Size(text, 1<<20) }

// Buffers reads the size of an application's direct buffers.
func Buffers(text string) (uint64, error) { return Size(text, 1<<10) }

// In much of the world 2.048m is 2048m. Nobody means a fraction of so small a unit to three places.
var thousandsPoint = lazy.Regexp(`^[1-9]\d{0,2}\.\d{3} ?[kKmM]`)

// ambiguity returns the error for a number that people read in different ways, or nil.
func ambiguity(text string) error {
	switch {
	case strings.Contains(text, ","):
		return errors.New("a comma can separate thousands or start a fraction; " + unambiguous(text, ","))
	case thousandsPoint().MatchString(text):
		return errors.New("this point can separate thousands or start a fraction; " + unambiguous(text, "."))
	}
	return nil
}

var inThousands = lazy.Regexp(`^[1-9]\d{0,2}([,.]\d{3})+(\D|$)`)

// unambiguous advises the likelier meaning of a number that has this mark in it.
func unambiguous(text, mark string) string {
	if inThousands().MatchString(text) {
		return "for thousands, write " + strings.ReplaceAll(text, mark, "")
	}
	return "for a fraction, write " + strings.ReplaceAll(text, mark, ".")
}

// CPUs rounds a share of a CPU up, as the JVM does.
func CPUs(text string) (int, error) {
	if err := ambiguity(text); err != nil {
		return 0, err
	}
	cpus, err := quantity.CPUs(text)
	if err != nil || cpus == 0 || cpus > sizing.MostCPUs {
		return 0, errors.New("write a number such as 2, 1.5 or 500m")
	}
	return cpus, nil
}

// JDK reads a major version that the models know, from 8, 1.8 or 21.0.4.
func JDK(text string) (int, error) {
	major := parse.MajorVersion(strings.TrimSpace(text))
	if major < sizing.OldestJDK || major > sizing.HighestJDK {
		return 0, fmt.Errorf("write a version from %d to %d", sizing.OldestJDK, sizing.HighestJDK)
	}
	return major, nil
}

// Count reads a number of classes or threads.
func Count(text string) (int, error) {
	count, err := strconv.ParseInt(strings.TrimSpace(text), 0, 32)
	if err != nil {
		return 0, errors.New("write a whole number in digits alone, such as 12000")
	}
	return int(count), nil
}
