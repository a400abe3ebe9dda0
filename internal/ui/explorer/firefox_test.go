package explorer

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"whyoom/internal/base/testenv"
)

// marionette is Firefox's own remote protocol: JSON, with its length and a colon before it.
type marionette struct {
	net.Conn
	answers *bufio.Reader
}

func (m marionette) read() (message []byte, err error) {
	var length int
	if _, err := fmt.Fscanf(m.answers, "%d:", &length); err != nil {
		return nil, err
	}
	message = make([]byte, length)
	_, err = io.ReadFull(m.answers, message)
	return message, err
}

func (m marionette) call(command string, arguments map[string]any) (value any, err error) {
	m.SetDeadline(time.Now().Add(patience))
	request, _ := json.Marshal([]any{0, 1, command, arguments})
	fmt.Fprintf(m, "%d:%s", len(request), request)
	message, err := m.read()
	if err != nil {
		return nil, err
	}
	var problem *struct{ Message string }
	var result struct{ Value any }
	if err := json.Unmarshal(message, &[]any{new(int), new(int), &problem, &result}); err != nil {
		return nil, err
	}
	if problem != nil {
		return nil, errors.New(problem.Message)
	}
	return result.Value, nil
}

func startFirefox(t *testing.T) marionette {
	profile := t.TempDir()
	const preferences = `user_pref("marionette.port", 0);`
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o666); err != nil {
		t.Fatal(err)
	}
	firefox := exec.Command(testenv.Firefox(t), "--headless", "--marionette", "--offline", "--no-remote", "--profile", profile)
	firefox.Env = append(os.Environ(), "HOME="+profile)
	if err := firefox.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		timer := time.AfterFunc(patience/8, func() { firefox.Process.Kill() })
		defer timer.Stop()
		firefox.Wait()
	})
	for began := time.Now(); time.Since(began) < patience; time.Sleep(50 * time.Millisecond) {
		port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if len(port) == 0 {
			continue
		}
		connection, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		if err != nil {
			t.Fatal(err)
		}
		m := marionette{Conn: connection, answers: bufio.NewReader(connection)}
		t.Cleanup(func() {
			m.call("Marionette:Quit", map[string]any{})
			m.Close()
		})
		m.read() // its greeting
		return m
	}
	t.Fatal("Firefox did not start")
	return marionette{}
}

func TestFirefoxReadsAReport(t *testing.T) {
	report := saveReport(t, New(evidenceOf(t, demoDump, leakLog()), false))
	m := startFirefox(t)
	must := func(command string, arguments map[string]any) {
		if _, err := m.call(command, arguments); err != nil {
			t.Fatalf("%s: %v", command, err)
		}
	}
	must("WebDriver:NewSession", map[string]any{})
	must("WebDriver:Navigate", map[string]any{"url": report})
	p := tab{t: t, evaluate: func(script string) (string, error) {
		value, err := m.call("WebDriver:ExecuteScript", map[string]any{"script": "return " + script})
		return fmt.Sprint(value), err
	}}
	p.see("h1", "Java heap exhausted: a leak")
	p.text(`addEventListener("error", (e) => { document.body.dataset.error = e.message; })`)
	for _, view := range p.menu() {
		p.visit(view, "")
	}
	p.visit("gc", "")
	p.until(`document.querySelector(".chart canvas")?.width > 100`)
	p.visit("treemap", "")
	p.click(".tile", "Quote × 23,501")
	p.see(".crumbs [aria-current=true]", "Quote × 23,501")
	p.click(".menu a", "Verdict")
	p.click(".proof", "quotes.hprof.gz")
	p.see("h1", "java.util.HashMap")
	if problem := p.text(`document.body.dataset.error ?? ""`); problem != "" {
		t.Errorf("the page threw %s", problem)
	}
	must("WebDriver:Refresh", map[string]any{})
	p.click(".menu a", "Treemap")
	p.see(".crumbs [aria-current=true]", "Quote × 23,501")
}
