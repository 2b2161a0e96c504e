package model

import "holdup/internal/format/spec"

// ObjectID is an object's place in Trace.Objects. 0 is none.
type ObjectID int32

// Object is something that threads wait on, such as a mutex, a barrier or a communicator.
type Object struct {
	Process *Process // the first that used it
	Address uint64
	// Variable is its name, if it is a global or a channel.
	Variable string
	// Shared says that it lies in memory that processes share, or in the kernel.
	Shared bool
	// Channel is its sort if the kernel keeps it, and Address is then its key. Served says that a traced thread wrote to it.
	Channel spec.ChannelSort
	Served  bool
	// Communicator is nil unless it is an MPI communicator, window or file.
	Communicator *Communicator
	// LockBit is the bit that stands for it in a LockSet.
	LockBit LockSet
}

// IsChannel reports whether it is a pipe, a socket or the like, whose calls may be waits or merely blocked.
func (o *Object) IsChannel() bool {
	return o.Channel != spec.NoChannel && o.Channel != spec.LockChannel
}

// IsForSpace reports whether a channel is the one on which writers wait.
func (o *Object) IsForSpace() bool { return o.Address&1 != 0 }

// LockSet is a Bloom filter of locks, with one bit for each: it may report a lock that it does not have, but never
// misses one that it has.
type LockSet uint32

// Has reports whether the set may contain the lock.
func (s LockSet) Has(lock *Object) bool { return s&lock.LockBit != 0 }
