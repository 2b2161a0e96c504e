package doctor

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestDebuginfodIsReallyAsked(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Setenv("DEBUGINFOD_URLS", server.URL)
	if found := checkDebuginfod(); found.Verdict != OK {
		t.Errorf("a live server gives %+v", found)
	}
	server.Close()
	if found := checkDebuginfod(); found.Verdict != Warning {
		t.Errorf("a dead server gives %+v", found)
	}
}
