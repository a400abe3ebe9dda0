package survey

import "whyoom/internal/heap"

// Limited cuts a list to the length that Options.Top asks for, for the questions of other packages.
func Limited[T any](list []T, top int) []T { return limited(list, top) }

// Preview returns as much of a string as a list shows, or nil if o is none.
func Preview(h *heap.Heap, o heap.Object) *string { return textOf(h, o, previewLength) }
