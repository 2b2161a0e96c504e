package assemble

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"holdup/internal/format"
	"holdup/internal/model"
)

// An Extrae event has a type and a value, both numbers, and the probe records it as a region named by the value. Any
// process may give the numbers labels, at any time, so those are applied once all streams are read.

const (
	// otherValues names the region that the probe shares among a type's values once it has seen too many.
	otherValues = "*"
	// mostUnlabelled is how many values without a label a type may have. With more, they are taken for
	// measurements, and share one region.
	mostUnlabelled = 32
)

// eventType is what all processes together say of one of Extrae's types.
type eventType struct {
	number     uint64
	label      string
	labels     map[uint64]string
	isCode     bool // its values are addresses of code
	unlabelled map[string]bool
}

// typeLabels holds the types by the names of their tracks.
type typeLabels map[string]*eventType

// of returns the type with a number, and adds it if it is new.
func (l typeLabels) of(number uint64) *eventType {
	const outlinedFunction, userFunction = 60000018, 60000019
	track := model.ExtraeTrack + strconv.FormatUint(number, 10)
	if l[track] == nil {
		l[track] = &eventType{
			number: number, labels: map[uint64]string{}, unlabelled: map[string]bool{},
			isCode: number == outlinedFunction || number == userFunction,
		}
	}
	return l[track]
}

// ofTrack returns a track's type, or nil for a track that is not Extrae's.
func (l typeLabels) ofTrack(track string) *eventType {
	digits, isTyped := strings.CutPrefix(track, model.ExtraeTrack)
	if number, err := strconv.ParseUint(digits, 10, 64); isTyped && err == nil {
		return l.of(number)
	}
	return nil
}

// read takes in a process's labels of types and values. It returns its labels of addresses, which only apply to it.
func (l typeLabels) read(p *model.Process) (addresses map[uint64]string) {
	addresses = map[uint64]string{}
	for i := range p.Notes {
		switch note := &p.Notes[i]; note.Kind {
		case format.KindTypeLabel:
			l.of(note.TypeLabel().Type).label = note.TypeLabel().Label
		case format.KindValueLabel:
			label := note.ValueLabel()
			l.of(label.Type).labels[label.Value] = label.Label
		case format.KindCodeType:
			l.of(note.CodeType().LineType).isCode = true
		case format.KindAddressLabel:
			addresses[note.AddressLabel().Address] = note.AddressLabel().Function
		}
	}
	return addresses
}

// name turns a region's name, which is a value in decimal, into what the user knows it by.
func (t *eventType) name(stored string, addresses map[uint64]string) string {
	title := cmp.Or(t.label, fmt.Sprint("type ", t.number))
	value, err := strconv.ParseUint(stored, 10, 64)
	switch {
	case err != nil:
		return title
	case t.labels[value] != "":
		return t.labels[value]
	case t.isCode:
		return cmp.Or(addresses[value], fmt.Sprintf("%#x", value))
	case len(t.unlabelled) > mostUnlabelled || t.unlabelled[otherValues]:
		return title
	}
	return title + ": " + stored
}

// labelExtraeRegions maps the regions of Extrae's events to regions that are named by their labels. Those with the same
// label become one.
func (b *Builder) labelExtraeRegions() {
	t := b.Trace
	labels, addresses := typeLabels{}, make([]map[uint64]string, len(t.Processes))
	for i, p := range t.Processes {
		addresses[i] = labels.read(p)
	}
	types := map[model.RegionID]*eventType{}
	for id, region := range t.Regions {
		if eventType := labels.ofTrack(t.Names[region.Track]); eventType != nil && region.Name != "" {
			types[model.RegionID(id)] = eventType
			if value, _ := strconv.ParseUint(region.Name, 10, 64); region.Name == otherValues || eventType.labels[value] == "" {
				eventType.unlabelled[region.Name] = true
			}
		}
	}
	labelled := map[model.RegionID]model.RegionID{}
	for i, p := range t.Processes {
		for own, id := range p.Translation.Regions {
			if region := t.Regions[id]; types[id] != nil {
				region.Name = types[id].name(region.Name, addresses[i])
				labelled[id] = t.InternRegion(region)
				p.Translation.Regions[own] = labelled[id]
			}
		}
	}
	for i, scope := range t.Scopes {
		t.Scopes[i].Region = cmp.Or(labelled[scope.Region], scope.Region)
	}
}
