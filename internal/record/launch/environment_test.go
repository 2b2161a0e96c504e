package launch

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWithProbe(t *testing.T) {
	got := WithProbe([]string{"A=1", "LD_PRELOAD=/old/libholdup.so a.so::b.so", "HOLDUP_TRACE=/old", "Z=2"}, "/new/libholdup.so", "/trace")
	want := []string{"A=1", "LD_PRELOAD=/new/libholdup.so:a.so:b.so", "HOLDUP_TRACE=/trace", "Z=2", "ASAN_OPTIONS=" + asanOption}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(want, WithProbe(got, "/new/libholdup.so", "/trace")); diff != "" {
		t.Errorf("a nested recording changes it again: %s", diff)
	}
}
