package ingest

import (
	"cmp"
	"slices"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

// Object is a model.Object as one process knows it.
type Object struct {
	Address  uint64
	Variable string
	Place    FilePlace
	Channel  spec.ChannelSort
	Served   bool
}

// FilePlace is where an object lies in a shared mapping. Device is 0 for an object in private memory.
type FilePlace struct{ Device, Inode, Offset uint64 }

// IsShared reports whether the object lies in memory that processes can share.
func (o *Object) IsShared() bool { return o.Place.Device != 0 }

// LockBit returns the object's bit in a LockSet. It is the same in every process that shares the object.
func (o *Object) LockBit() model.LockSet {
	const golden = 0x9e3779b97f4a7c15
	if o.IsShared() {
		return 1 << (o.Place.Offset * golden >> 59)
	}
	return 1 << (o.Address * golden >> 59)
}

// internObjects makes one object for each address.
func (r *reader) internObjects(d *definitions) {
	r.objectAt = make(map[uint64]model.ObjectID, len(d.objects))
	// An address may be defined both with and without its file. The one with the file must come first, to be kept.
	slices.SortStableFunc(d.objects, func(a, b format.Object) int { return cmp.Compare(b.Device, a.Device) })
	for _, object := range d.objects {
		id, known := r.objectAt[object.Address]
		if !known {
			id = model.ObjectID(len(r.Objects))
			r.Objects = append(r.Objects, Object{Address: object.Address, Place: FilePlace{object.Device, object.Inode, object.Offset}})
			r.objectAt[object.Address] = id
		}
		r.objects.set(object.ID, id)
	}
	for _, variable := range d.variables {
		if id := r.ObjectOf(variable.Object); id != 0 {
			r.Objects[id].Variable = variable.Name
		}
	}
}

// internChannels makes one object for each key. Its place is on a device that no file has, so that processes share it.
func (r *reader) internChannels(channels []format.Channel) {
	const kernel = ^uint64(0)
	byKey := make(map[uint64]model.ObjectID, len(channels))
	for _, channel := range channels {
		id, known := byKey[channel.Key]
		if !known {
			id = model.ObjectID(len(r.Objects))
			r.Objects = append(r.Objects, Object{Address: channel.Key, Place: FilePlace{Device: kernel, Offset: channel.Key}})
			byKey[channel.Key] = id
		}
		object := &r.Objects[id]
		object.Variable = cmp.Or(channel.Name, object.Variable)
		object.Channel = max(object.Channel, spec.ChannelSort(min(channel.Sort, uint64(spec.RequestChannel))))
		r.objects.set(channel.ID, id)
	}
}

// labelObjects gives objects the names that the program gave them through the API, and finds Python's global lock.
func (r *reader) labelObjects() {
	for i := range r.Notes {
		if note := &r.Notes[i]; note.Kind == format.KindObjectLabel && note.ObjectLabel().Object != 0 {
			r.Objects[note.ObjectLabel().Object].Variable = note.ObjectLabel().Label
		}
	}
	r.interpreterLock = make([]bool, len(r.Objects))
	for id, object := range r.Objects {
		r.interpreterLock[id] = symbol.IsInterpreterLock(object.Variable)
	}
}
