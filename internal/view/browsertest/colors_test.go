package browsertest_test

import (
	"fmt"
	"math"
	"testing"

	"holdup/internal/view/browsertest"
)

// light is a colour in linear RGB.
type light [3]float64

func colorOf(t *testing.T, tab *browsertest.Tab, name string) (c light) {
	var r, g, b uint8
	text := browsertest.Eval[string](tab, `getComputedStyle(document.body).getPropertyValue("--`+name+`")`)
	if _, err := fmt.Sscanf(text, "#%02x%02x%02x", &r, &g, &b); err != nil {
		t.Fatal(name, text, err)
	}
	for i, value := range []uint8{r, g, b} {
		c[i] = max(float64(value)/255/12.92, math.Pow((float64(value)/255+0.055)/1.055, 2.4))
	}
	return c
}

func (c light) times(rows [3]light) (product light) {
	for i, row := range rows {
		product[i] = row[0]*c[0] + row[1]*c[1] + row[2]*c[2]
	}
	return product
}

var toXYZ = [3]light{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0178, 0.1095, 0.8727}} // with white at 1, 1, 1

// contrast is WCAG's ratio.
func contrast(a, b light) float64 {
	x, y := a.times(toXYZ)[1]+0.05, b.times(toXYZ)[1]+0.05
	return max(x/y, y/x)
}

// distance is that in CIELAB, where 2 is just noticeable.
func distance(a, b light) float64 {
	var d light
	for i := range d {
		d[i] = math.Cbrt(max(a.times(toXYZ)[i], 0.003)) - math.Cbrt(max(b.times(toXYZ)[i], 0.003))
	}
	return math.Hypot(116*d[1], math.Hypot(500*(d[0]-d[1]), 200*(d[1]-d[2])))
}

// The models of Machado, Oliveira and Fernandes (2009), at full severity.
var sights = map[string][3]light{
	"usual sight":  {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	"protanopia":   {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
	"deuteranopia": {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
	"tritanopia":   {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}},
}

func TestBothThemesAreLegibleToTheColourBlind(t *testing.T) {
	tab := show(t, open(t, contended()), "")
	for _, scheme := range []string{"light", "dark"} {
		tab.Prefer(scheme)
		tab.Wait(`document.documentElement.style.colorScheme == "` + scheme + `"`)
		for _, ground := range []string{"background", "surface"} {
			for _, text := range []string{"text", "muted", "accent", "warning"} {
				if ratio := contrast(colorOf(t, tab, text), colorOf(t, tab, ground)); ratio < 4.5 {
					t.Errorf("%s: %s on %s has a contrast of %.1f", scheme, text, ground, ratio)
				}
			}
		}
		states := map[string]light{}
		for _, name := range []string{"work", "lock", "signal", "barrier", "message", "cause", "blocked", "offCPU", "gpu", "wasted"} {
			color := colorOf(t, tab, name)
			for other, otherColor := range states {
				for sight, rows := range sights {
					if apart := distance(color.times(rows), otherColor.times(rows)); apart < 20 {
						t.Errorf("%s: with %s, %s and %s are only %.0f apart", scheme, sight, name, other, apart)
					}
				}
			}
			states[name] = color
		}
	}
	tab.Press("t")
	tab.Wait(`document.documentElement.style.colorScheme == "light" && location.hash == "#theme=light"`)
}
