package answers

import (
	"net/http"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/tracetest"
)

func TestCutThatSavesNothingSaysWhy(t *testing.T) {
	run, main := tracetest.New(4)
	quick := main.Create("quick").Work("quick>glance", 20).Finish()
	main.Create("sleepy").Wait(format.WaitSemaphore, "go", "sleepy>doze", 500).Work("sleepy>doze", 1).Finish()
	main.Work("main>solve", 500).Release("go", "main").Work("main>solve", 500).Join(quick).Exit()
	s := serve(t, run.Write(t, t.TempDir()))
	for cut, want := range map[string]string{
		"glance": "The run's length depends most on solve.",
		"doze":   "next to nothing to cut in doze",
		"solve":  "",
	} {
		reasons := strings.Join(ask[Prediction](s, "/api/whatif?cut="+cut+"=50", http.StatusOK).Futile, " ")
		if !strings.Contains(reasons, want) || want == "" && reasons != "" {
			t.Errorf("for %s it says %q", cut, reasons)
		}
	}
}
