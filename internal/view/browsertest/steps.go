package browsertest

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Point is a place in the window, in CSS pixels.
type Point struct{ X, Y float64 }

// Box is an element's place in the window.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// At returns the point at these shares of the width and the height.
func (b Box) At(across, down float64) Point { return Point{b.X + across*b.Width, b.Y + down*b.Height} }

// Quote writes text as a JavaScript string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // any string can be encoded
	return string(quoted)
}

// Eval returns a JavaScript expression's value, or that of its promise.
func Eval[T any](tab *Tab, expression string) T {
	return Run(tab, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Wait waits until a JavaScript expression is truthy.
func (tab *Tab) Wait(expression string) {
	// chromedp's own Poll can take the context of the page before a navigation.
	Run(tab, "waiting for "+expression, chromedp.Evaluate[bool](
		"(async () => { while (!("+expression+")) await new Promise(again => setTimeout(again, 20)); return true })()", chromedp.EvalAwaitPromise))
}

// having is the first element of a CSS selector that has some text.
func having(selector, text string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%s)].find(e => e.textContent.includes(%s))", Quote(selector), Quote(text))
}

// WaitText waits until an element of a CSS selector has some text, which may be "", and returns all that it shows.
func (tab *Tab) WaitText(selector, text string) string {
	tab.Wait(having(selector, text))
	return Eval[string](tab, having(selector, text)+"?.innerText ?? ''")
}

// Find waits for an element of a CSS selector that has some text, scrolls to it, and returns its place.
func (tab *Tab) Find(selector, text string) Box {
	tab.Wait(having(selector, text))
	return Eval[Box](tab, "(e => (e.scrollIntoView({block: 'nearest'}), e.getBoundingClientRect().toJSON()))("+having(selector, text)+")")
}

// Click clicks the middle of what Find finds.
func (tab *Tab) Click(selector, text string) { tab.ClickAt(tab.Find(selector, text).At(0.5, 0.5)) }

// ClickAt moves the mouse to a point, and clicks.
func (tab *Tab) ClickAt(p Point) { tab.Drag(p, p, 0) }

// DoubleClickAt makes the second click of a double click, so that a test can look at the page between the two.
func (tab *Tab) DoubleClickAt(p Point) {
	for _, kind := range []input.DispatchMouseEventType{chromedp.MousePressed, chromedp.MouseReleased} {
		tab.Do(call(input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: p.X, Y: p.Y, Button: "left", ClickCount: 2}))
	}
}

// Hover moves the mouse to a point.
func (tab *Tab) Hover(p Point) { tab.Do(chromedp.MouseEvent(chromedp.MouseMoved, p.X, p.Y)) }

// Drag moves the mouse with its left button down, and with modifiers such as chromedp.ModifierShift.
func (tab *Tab) Drag(from, to Point, modifiers int64) {
	event := func(kind input.DispatchMouseEventType, p Point, buttons int64) {
		tab.Do(call(input.DispatchMouseEvent, input.DispatchMouseEventParams{
			Type: kind, X: p.X, Y: p.Y, Button: "left", Buttons: buttons, ClickCount: 1, Modifiers: modifiers,
		}))
	}
	tab.Hover(from)
	event(chromedp.MousePressed, from, 1)
	if from != to {
		event(chromedp.MouseMoved, Point{(from.X + to.X) / 2, (from.Y + to.Y) / 2}, 1)
		event(chromedp.MouseMoved, to, 1)
	}
	event(chromedp.MouseReleased, to, 0)
}

// Wheel turns the wheel over a point. A negative amount is up.
func (tab *Tab) Wheel(p Point, amount float64, modifiers int64) {
	tab.Do(call(input.DispatchMouseEvent, input.DispatchMouseEventParams{
		Type: "mouseWheel", X: p.X, Y: p.Y, DeltaX: 1e-9, DeltaY: amount, Modifiers: modifiers, // a DeltaX of 0 would be left out, and refused
	}))
}

// Press types keys. Package kb of chromedp names those that are no characters.
func (tab *Tab) Press(keys string) {
	for _, key := range keys {
		// As on a real keyboard, the text comes with the press, so that a handler can keep it from being typed.
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		tab.Do(call(input.DispatchKeyEvent, *down), call(input.DispatchKeyEvent, *up))
	}
}

// Visit loads a URL afresh, even if only its fragment is new.
func (tab *Tab) Visit(url string) { tab.Do(chromedp.Navigate("about:blank"), chromedp.Navigate(url)) }

// IgnoreRequests stops watching them. While they are watched, the tab keeps a copy of each answer.
func (tab *Tab) IgnoreRequests() { tab.Do(call(network.Disable, cdp.Empty{})) }

// Prefer sets the system's colour scheme: light or dark.
func (tab *Tab) Prefer(scheme string) {
	tab.Do(call(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}))
}

func call[P, R any](command cdp.Command[P, R], params P) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, command, params)
		return err
	})
}
