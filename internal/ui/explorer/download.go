package explorer

import (
	"net/http"
)

// serveRows streams a query's whole result as a file.
func (s *Server) serveRows(w http.ResponseWriter, r *http.Request, name string) {
	sql := r.URL.Query().Get("sql")
	file := &download{w: w, name: name}
	s.failedDownloads.Delete(sql)
	err := s.explorer.writeRows(r.Context(), file, sql, name == "rows.csv")
	switch {
	case err == nil || r.Context().Err() != nil:
	case !file.hasBegun:
		reply(w, nil, err)
	default:
		s.failedDownloads.Store(sql, err)
		panic(http.ErrAbortHandler) // so that a part is not saved as the whole
	}
}

// serveFailure says why the download of a query broke off, which that response itself could not.
func (s *Server) serveFailure(w http.ResponseWriter, r *http.Request) {
	cause, _ := s.failedDownloads.LoadAndDelete(r.URL.Query().Get("sql"))
	err, _ := cause.(error)
	reply(w, []byte("{}"), err)
}

// A download becomes a file with its first byte. Until then, the response can still be an error.
type download struct {
	w        http.ResponseWriter
	name     string
	hasBegun bool
}

func (d *download) Write(b []byte) (int, error) {
	if !d.hasBegun {
		d.hasBegun = true
		d.w.Header().Set("Content-Disposition", "attachment; filename="+d.name)
		d.w.Header().Set("Content-Type", "application/octet-stream")
		// A browser repeats a request that is broken off before its headers.
		if err := http.NewResponseController(d.w).Flush(); err != nil {
			return 0, err
		}
	}
	return d.w.Write(b)
}
