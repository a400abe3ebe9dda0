package explorer

import (
	"context"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"whyoom/internal/base/humanize"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/heap/query"
	"whyoom/internal/ui/questions"
	"whyoom/internal/ui/report"
)

const (
	mostConsoleRows = 1000
	longestCell     = 1000 // bytes
)

// A queryGuide is the help beside the SQL console.
type queryGuide struct {
	Tables    []query.Table    `json:"tables"`
	Functions []query.Function `json:"functions"`
}

func (*Explorer) queryGuide(request) (queryGuide, error) {
	return queryGuide{Tables: query.Tables(), Functions: query.Functions()}, nil
}

// A translation is the SQL for a query in MAT's language. It is empty for any other query.
type translation struct {
	SQL string `json:"sql"`
}

func (*Explorer) translation(r request) (translation, error) {
	return translation{SQL: query.FromOQL(r.Get("sql"))}, nil
}

// consoleRows answers a query with as much as the page can show.
func consoleRows(r questions.Request, sql questions.SQL) (query.Result, error) {
	r.Top = mostConsoleRows
	var rows [][]any
	result, err := sql.Stream(r, func(_ []string, row []any) error {
		rows = append(rows, each(row, consoleCell))
		return nil
	})
	result.Rows = rows
	return result, err
}

func consoleCell(cell any) any {
	const exactInABrowser = 1 << 53
	switch cell := cell.(type) {
	case int64:
		if cell > exactInABrowser || cell < -exactInABrowser {
			return strconv.FormatInt(cell, 10)
		}
	case string:
		if len(cell) > longestCell {
			length := humanize.Plural(utf8.RuneCountInString(cell), "character")
			return strings.ToValidUTF8(cell[:longestCell], "") + "… (" + length + ")"
		}
	}
	return cell
}

// writeRows writes all of a query's result, as "whyoom heap query" does.
func (e *Explorer) writeRows(ctx context.Context, w io.Writer, text string, asCSV bool) error {
	if e.Heap == nil {
		return errNoQuestion
	}
	sql, err := questions.ParseSQL(text)
	if err != nil {
		return err
	}
	r := e.heapRequest(request{Context: ctx}, questions.Query.Info)
	r.Top = 0
	return e.guarded(func() error {
		rows := report.JSONRows(w, inspect.ConditionOf(e.Heap))
		if asCSV {
			rows = report.CSVRows(w)
		}
		result, err := sql.Stream(r, rows.Row)
		if err != nil {
			return err
		}
		return rows.End(result)
	})
}
