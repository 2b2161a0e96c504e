package main

import "testing"

func TestTable(t *testing.T) {
	seconds := printedPer(10, "s")
	r := result{measure: measure{name: "Job", size: 10, peerSize: 1, peers: pthreadPeers(), rows: []row{
		{label: "ratio", figure: seconds, compare: times(untracedName), target: atMost(1.5)},
		{label: "added", figure: seconds, compare: added, holdupOnly: true, target: atMost(0.5)},
		{label: "beside", figure: seconds, compare: times(eztraceName), target: &target{limit: 0.25, text: "1/4"}},
		{label: "bytes", figure: traceBytesPerUnit, compare: asRead},
	}}, notes: []string{"EZTrace is left out."}}
	for _, traced := range []float64{2, 3, 4} {
		r.rounds = append(r.rounds, round{
			untracedName: {size: 10, printed: 2},
			holdupName:   {size: 10, printed: traced, traceBytes: 5},
			uftraceName:  {size: 1, printed: 1, traceBytes: 64},
		})
	}
	expect(t, `| Measure | Untraced | holdup | uftrace | EZTrace | Target | Result |
|---|---|---|---|---|---|---|
| Job: ratio | 2 s | 1.5 (1.25 to 1.75) | 5 |  | ≤ 1.5 | met |
| Job: added | 2 s | 1 (0.5 to 1.5) |  |  | ≤ 0.5 | MISSED |
| Job: beside | 2 s |  |  |  | ≤ 1/4 | not measured |
| Job: bytes |  | 0.5 | 64 |  |  |  |
`, table([]result{r}))
	expect(t, "\n- Job: the peers do 1/10 of the work, scaled up.\n- Job: EZTrace is left out.\n", notes([]result{r}))
}

func TestNumber(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0", 0.00027449: "0.000274", 1.0234: "1.023", 2.456: "2.46", -3.21: "-3.21", 1234567: "1230000",
	} {
		expect(t, want, number(value))
	}
}
