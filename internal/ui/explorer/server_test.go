package explorer

import (
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"whyoom/internal/heap/inspect"
)

func TestServerAnswersOnlyItsUser(t *testing.T) {
	s := serve(t, evidenceOf(t, shop(t, "shop.Cart", "worker", 10)))
	if address := s.listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
		t.Errorf("it listens on %v", address)
	}
	other := serve(t, Evidence{})
	for _, c := range []struct {
		host, path string
		status     int
	}{
		{"", "/" + s.token + "/api/incident", 200},
		{"localhost:9", "/" + s.token + "/", 200},
		{"[::1]:9", "/" + s.token + "/", 200},
		{"", "/" + s.token, 303},
		{"", "/" + s.token + "/app.js", 404},
		{"", "/" + s.token + "/api/gc", 404},
		{"", "/", 403},
		{"", "/api/incident", 403},
		{"", "/" + s.token[1:] + "/", 403},
		{"", "/" + other.token + "/api/incident", 403},
		{"rebound.invalid", "/" + s.token + "/api/incident", 403},
		{"localhost.invalid:80", "/" + s.token + "/", 403},
		{"rebound.invalid", "/" + s.ticket, 403},
		{"", "/" + s.ticket, 303},
		{"", "/" + s.ticket, 403},
	} {
		request := s.request("GET", "", "")
		if request.URL.Path = c.path; c.host != "" {
			request.Host = c.host
		}
		response, body := s.fetch(request)
		if response.StatusCode != c.status || c.status == 403 && (strings.Contains(body, "shop") || strings.Contains(body, s.token)) {
			t.Errorf("%s %s: %s, %.100q", c.host, c.path, response.Status, body)
		}
		if response.Header.Get("Referrer-Policy") != "no-referrer" || response.Header.Get("Cache-Control") != "no-store" {
			t.Errorf("%s: the headers are %v", c.path, response.Header)
		}
	}
}

func TestWrongQuestionsGetAMessage(t *testing.T) {
	s := serve(t, evidenceOf(t, shop(t, "shop.Cart", "worker", 10)))
	list := s.explorer.Judgement.WithDump().Dump.Holders[0].AccumulationPoint().Address.String()
	for question, message := range map[string]string{
		"object":                         `"at" is missing`,
		"object?at=cart":                 "not an address",
		"paths?at=0x3":                   "no object at 0x3",
		"class?at=" + list:               "is not a class",
		"elements?at=" + list:            "is not an array",
		"members?at=0x0":                 "is not a collection",
		"top?from=-1":                    "use a whole number",
		"top?from=99999999999999999999":  "use a whole number",
		"thread?n=1":                     "no thread number 1",
		"histogram?by=colour":            "class, package or loader",
		"query?sql=SELECT+*+FROM+absent": "no such table",
		"step?n=1":                       "choose its file",
	} {
		if response, body := s.fetch(s.request("GET", "api/"+question, "")); response.StatusCode != http.StatusUnprocessableEntity || !strings.Contains(body, message) {
			t.Errorf("%s: %s: %s", question, response.Status, body)
		}
	}
	for settings, message := range map[string]string{
		"jdk=3":                               "JDK: write a version from 6 to 99",
		"cpus=0":                              "CPUs",
		"workload=version:+1%0Aactivities:+3": "line 2",
	} {
		if got := decode[tried](t, s.get(key("trial?"+settings))).Problem; got == nil || !strings.Contains(got.Message, message) {
			t.Errorf("%s: %+v", settings, got)
		}
	}
	if got := decode[model](t, s.get("model?program=../scenarios.go")).Program.Name; got != ofIncident {
		t.Errorf("an unknown program is taken for %q", got)
	}
	if past := decode[inspect.Members](t, s.get(keyOf("members", "at", list, "from", "2000000000"))); len(past.Members) > 0 || past.Total != 10 {
		t.Errorf("past the end are %+v", past)
	}
}

func TestOnlyTheInspectorShowsValues(t *testing.T) {
	s := serve(t, evidenceOf(t, shop(t, "shop.Cart", "worker", 10)))
	inspected := false
	clickAround(s, func(k key) string {
		answer := s.get(k)
		name, _, _ := strings.Cut(string(k), "?")
		if shows := strings.Contains(answer, secretText); name == "object" || name == "members" || name == "elements" {
			inspected = inspected || shows
		} else if shows {
			t.Errorf("%s shows a string", k)
		}
		return answer
	})
	if !inspected {
		t.Error("the inspector shows no string")
	}
}

func TestQueryResults(t *testing.T) {
	s := serve(t, evidenceOf(t, shop(t, "shop.Cart", "worker", 2*mostConsoleRows)))
	const sql = "SELECT '=1+1' AS formula, 9007199254740993 AS odd FROM objects WHERE class = 'shop.Cart'"
	shown := decode[struct {
		Rows [][]any
		More bool
	}](t, s.get(keyOf("query", "sql", sql)))
	if len(shown.Rows) != mostConsoleRows || !shown.More || shown.Rows[0][1] != "9007199254740993" {
		t.Errorf("the console has %d rows, the first %v", len(shown.Rows), shown.Rows[0])
	}
	_, csv := s.fetch(s.request("GET", "rows.csv?sql="+url.QueryEscape(sql), ""))
	if want := "formula,odd\n" + strings.Repeat("'=1+1,9007199254740993\n", 2*mostConsoleRows+1); csv != want {
		t.Errorf("the CSV starts %.100q", csv)
	}
}
