package human

import "fmt"

// Bytes writes a size with about three digits, in the binary unit that suits it.
func Bytes(bytes uint64) string {
	value, unit := float64(bytes), 0
	units := []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for ; value >= 999.5; unit++ {
		value /= 1024
	}
	switch {
	case unit > 0 && value < 9.995:
		return fmt.Sprintf("%.2f %s", value, units[unit])
	case unit > 0 && value < 99.95:
		return fmt.Sprintf("%.1f %s", value, units[unit])
	}
	return fmt.Sprintf("%.0f %s", value, units[unit])
}
