package spec

var markerEvents = []Event{}
