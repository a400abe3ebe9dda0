package trail

import "slices"

// IsEntryField reports whether a collection's node keeps in a field of that name what users put in.
func IsEntryField(name string) bool { return slices.Contains(entryFields, name) }
