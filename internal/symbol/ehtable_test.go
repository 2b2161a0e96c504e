package symbol

import (
	"debug/elf"
	"testing"

	"holdup/internal/testenv"
)

// The shortcuts must agree with reading all of a real program's tables.
func TestLazyTablesAgreeWithWholeOnes(t *testing.T) {
	im, err := openImage(testenv.Tool(t, "bash", "bash"))
	if err != nil {
		t.Fatal(err)
	}
	defer im.close()
	table, whole := indexUnwindRanges(im).(*ehTable), readUnwindRanges(im)
	for _, s := range whole.spans {
		for _, address := range []uint64{s.start - 1, s.start, s.end - 1, s.end} {
			want, covered := whole.find(address)
			if got, ok := table.find(address); ok != covered || ok && got != want {
				t.Fatalf("%#x is in %v (%v), not %v (%v)", address, got, ok, want, covered)
			}
		}
	}
	symbols, err := im.DynamicSymbols()
	if err != nil || len(whole.spans) == 0 {
		t.Fatalf("bash has %d unwind ranges: %v", len(whole.spans), err)
	}
	section := readSymbolSection(im, elf.SHT_DYNSYM)
	for i, want := range symbols {
		want.Version, want.Library, want.Other = "", "", 0
		if got := section.symbol(uint32(i + 1)); *got != want {
			t.Fatalf("symbol %d is %+v, not %+v", i+1, *got, want)
		}
	}
}
