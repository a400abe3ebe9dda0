package report

import (
	"whyoom/internal/cache"
	"whyoom/internal/words"
)

// Cache shows where the cache is and how full.
func Cache(status cache.Status) Report {
	return Report{Values: []any{status}, Page: func() Page {
		return Page{Title: "The cache", Blocks: []Block{Facts{
			fact("Folder", status.Folder),
			fact("Size", words.Bytes(uint64(status.Bytes))+" of at most "+words.Bytes(uint64(status.Limit))),
			{Label: "Clear", Lines: []string{"whyoom cache clear"}, Command: true},
		}}}
	}}
}
