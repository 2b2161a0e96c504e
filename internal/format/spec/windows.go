package spec

var windowEvents = []Event{}
