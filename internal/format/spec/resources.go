package spec

var resourceEvents = []Event{}
