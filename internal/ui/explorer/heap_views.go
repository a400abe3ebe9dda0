package explorer

import (
	"encoding/base64"

	"whyoom/internal/heap/inspect"
	"whyoom/internal/ui/questions"
	"whyoom/internal/ui/report"
)

// A loadersView is inspect.Loaders in which each loader comes with its description.
type loadersView struct {
	Loaders    []describedLoader   `json:"loaders"`
	Total      int                 `json:"total"`
	Duplicates []inspect.Duplicate `json:"duplicate_classes"`
}

type describedLoader struct {
	inspect.Loader
	Lines []string `json:"lines"`
}

// allLoaders leaves no loader out, because the page sorts and filters them.
func allLoaders(r questions.Request, none questions.None) (loadersView, error) {
	r.Top = 0
	all, err := questions.Loaders.Answer(r, none)
	described := each(all.Loaders, func(l inspect.Loader) describedLoader {
		return describedLoader{Loader: l, Lines: report.LoaderLines(l.Traits)}
	})
	return loadersView{Loaders: described, Total: all.Total, Duplicates: all.Duplicates}, err
}

// A wholeText is a text to show, and the same to copy.
type wholeText struct {
	Content inspect.Text `json:"content"`
	// Exact is in base64, because an answer's other strings have their control characters made visible.
	Exact string `json:"exact"`
}

func exactText(r questions.Request, p questions.Position) (wholeText, error) {
	text, err := questions.Text.Answer(r, p)
	return wholeText{Content: text, Exact: base64.StdEncoding.EncodeToString([]byte(text.Text))}, err
}
