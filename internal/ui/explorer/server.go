package explorer

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A Server serves an Explorer to the user of this machine who has its URL.
type Server struct {
	explorer *Explorer
	listener net.Listener
	http     http.Server
	// The token is the first part of every path. Unlike a cookie it reaches no server on another port.
	token string
	// The ticket redirects to the token, once. It is for the browser's command line, which other users can read.
	ticket     string
	ticketUsed atomic.Bool

	failedDownloads sync.Map // SQL -> error
}

// Listen takes a port on loopback, or any free one if that is 0. It can come
// before the evidence is read, so that a port in use is found first.
func Listen(port uint16) (*Server, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, err
	}
	s := &Server{listener: listener, token: rand.Text(), ticket: rand.Text()}
	s.http.Handler = s
	s.http.ReadHeaderTimeout = time.Minute
	return s, nil
}

// URL is the address of the first page.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/" + s.token + "/" }

// LaunchURL redirects to URL, once.
func (s *Server) LaunchURL() string { return "http://" + s.listener.Addr().String() + "/" + s.ticket }

// Serve answers until Close.
func (s *Server) Serve(e *Explorer) error {
	s.explorer = e
	if err := s.http.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Close ends the connections.
func (s *Server) Close() {
	s.http.Close()
	s.listener.Close()
}

var securityHeaders = map[string]string{
	"Cache-Control":                "no-store",
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cross-Origin-Opener-Policy":   "same-origin",
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range securityHeaders {
		w.Header().Set(name, value)
	}
	secret, path, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	is := func(known string) bool { return subtle.ConstantTimeCompare([]byte(secret), []byte(known)) == 1 }
	question, asks := strings.CutPrefix(path, "api/")
	switch {
	case !isLoopbackName(r.Host):
		http.Error(w, "whyoom answers only to 127.0.0.1 and localhost.", http.StatusForbidden)
	case is(s.ticket) && !s.ticketUsed.Swap(true), is(s.token) && r.URL.Path == "/"+secret:
		http.Redirect(w, r, "/"+s.token+"/", http.StatusSeeOther)
	case !is(s.token):
		http.Error(w, "Open the link that 'whyoom open' printed. Each run has its own.", http.StatusForbidden)
	case path == "":
		s.servePage(w, r)
	case path == "rows.csv" || path == "rows.json":
		s.serveRows(w, r, path)
	case path == "api/failed-download":
		s.serveFailure(w, r)
	case path == "api/recording" && r.Method == http.MethodPost:
		answer, err := s.explorer.takeRecording(r.Body)
		reply(w, answer, err)
	case asks:
		k := key(strings.TrimSuffix(question+"?"+r.URL.Query().Encode(), "?"))
		answer, err := s.explorer.ask(r.Context(), k)
		reply(w, answer, err)
	default:
		http.NotFound(w, r)
	}
}

// isLoopbackName guards against DNS rebinding.
// It accepts any port, because an SSH tunnel may have changed it.
func isLoopbackName(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "127.0.0.1" || name == "::1" || strings.EqualFold(name, "localhost")
}

func (s *Server) servePage(w http.ResponseWriter, r *http.Request) {
	first := s.explorer.start(false)
	for _, k := range []key{"incident", "areas"} {
		if answer, err := s.explorer.ask(r.Context(), k); err == nil {
			first.Answers[k] = answer
		}
	}
	page, err := s.explorer.page(first)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Write(page)
}

func reply(w http.ResponseWriter, answer []byte, err error) {
	switch {
	case errors.Is(err, errNoQuestion):
		http.Error(w, err.Error(), http.StatusNotFound)
	case err != nil:
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	default:
		w.Header().Set("Content-Type", "application/json")
		w.Write(answer)
	}
}
