package interrupt

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestRunDoesNotWaitForCancelledWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Run(ctx, func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 1, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestAPanicIsAnError(t *testing.T) {
	_, err := Run(t.Context(), func() (int, error) { panic("broken") })
	if err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("the error is %v", err)
	}
}
