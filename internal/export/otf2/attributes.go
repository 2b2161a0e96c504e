package otf2

// attribute is an attribute's id, and its place in attributeTable.
type attribute byte

const (
	stackAttribute attribute = iota
	objectAttribute
	causeAttribute
	whyAttribute
	resumedAttribute
)

var attributeTable = []struct {
	name, description string
	valueType         byte
}{
	stackAttribute:   {"stack", "Where the thread waited, or was sampled", typeContext},
	objectAttribute:  {"object", "What the thread waited on", typeString},
	causeAttribute:   {"cause", "The thread that ended the wait", typeLocation},
	whyAttribute:     {"why", "What kind of wait a call turned out to be", typeString},
	resumedAttribute: {"resumed", "The region goes on: it was left only because one around it ended", typeUnsigned},
}

// attributes is a list of attributes, which waits for the next event that takes one.
type attributes struct {
	count   uint64
	encoded fields
}

func (a *attributes) add(id attribute, value uint64) {
	a.count++
	a.encoded = a.encoded.number(uint64(id)).bytes(attributeTable[id].valueType).number(value)
}

// take appends the list as a record, unless it is empty, and empties it.
func (a *attributes) take(chunk fields) fields {
	if a.count == 0 {
		return chunk
	}
	var body [longestEvent]byte
	chunk = chunk.record(recordAttributes, fields(body[:0]).number(a.count).bytes(a.encoded...))
	a.clear()
	return chunk
}

func (a *attributes) clear() {
	a.count = 0
	a.encoded = a.encoded[:0]
}
