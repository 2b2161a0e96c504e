package text_test

import (
	"testing"

	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
)

func TestCallersAreMerged(t *testing.T) {
	run, main := tracetest.New(1)
	main.Work("main>load>flush>xfree", 50).Work("main>save>flush>xfree", 30).Work("main>parse>xfree", 20).Exit()
	expectText(t, "callers", run, build.Options{Callers: "xfree"}, text.Options{})
}
