package model

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"holdup/internal/format"
)

const (
	typedTrack = "extrae:"
	// otherValues names the region of the values that the probe gave none of their own.
	otherValues = "*"
	// mostUnlabelled is how many values without a label a type may have, and not be a plain number.
	mostUnlabelled = 32
)

// eventType is what all processes together say of one of Extrae's types.
type eventType struct {
	number     uint64
	label      string
	labels     map[uint64]string
	isCode     bool
	unlabelled map[string]bool
}

// typeLabels holds the types by the names of their tracks.
type typeLabels map[string]*eventType

func (l typeLabels) of(number uint64) *eventType {
	const outlinedFunction, userFunction = 60000018, 60000019
	track := typedTrack + strconv.FormatUint(number, 10)
	if l[track] == nil {
		l[track] = &eventType{
			number: number, labels: map[uint64]string{}, unlabelled: map[string]bool{},
			isCode: number == outlinedFunction || number == userFunction,
		}
	}
	return l[track]
}

// ofTrack returns nil for a track that is not Extrae's.
func (l typeLabels) ofTrack(track string) *eventType {
	digits, isTyped := strings.CutPrefix(track, typedTrack)
	if number, err := strconv.ParseUint(digits, 10, 64); isTyped && err == nil {
		return l.of(number)
	}
	return nil
}

// read takes in a process's labels, and returns those of its addresses, which hold for it alone.
func (l typeLabels) read(p *Process) (addresses map[uint64]string) {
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

// labelTypes leads the regions of Extrae's events to ones with their labels. Those that get the same become one.
func (t *Trace) labelTypes() {
	labels, addresses := typeLabels{}, make([]map[uint64]string, len(t.Processes))
	for i, p := range t.Processes {
		addresses[i] = labels.read(p)
	}
	types := map[RegionID]*eventType{}
	for id, region := range t.Regions {
		if eventType := labels.ofTrack(t.Names[region.Track]); eventType != nil && region.Name != "" {
			types[RegionID(id)] = eventType
			if value, _ := strconv.ParseUint(region.Name, 10, 64); region.Name == otherValues || eventType.labels[value] == "" {
				eventType.unlabelled[region.Name] = true
			}
		}
	}
	labelled := map[RegionID]RegionID{}
	for i, p := range t.Processes {
		for own, id := range p.Translation.regions {
			if region := t.Regions[id]; types[id] != nil {
				region.Name = types[id].name(region.Name, addresses[i])
				labelled[id] = t.region(region)
				p.Translation.regions[own] = labelled[id]
			}
		}
	}
	for i, scope := range t.Scopes {
		t.Scopes[i].Region = cmp.Or(labelled[scope.Region], scope.Region)
	}
}
