package spec

// ChannelSort says who can end a wait on a channel.
type ChannelSort uint8

// The sorts of channel.
const (
	NoChannel      ChannelSort = iota
	StreamChannel              // one peer, which may be outside: a connection, or a pipe on a standard stream
	PrivateChannel             // only the program: an eventfd, a socket pair or any other pipe
	PublicChannel              // anyone: a listening socket, a port for datagrams or a message queue
	SignalChannel              // whoever sends the process a signal, and its children by ending
	LockChannel                // a file lock or System V semaphore, whose waits follow the rules of their kinds
	RequestChannel             // a server's client: a connection that it accepted, or any of its sockets that only the outside serves
)

// Where in RoomFile the processes count who waits on which channel. Only the probe knows the layout.
const (
	ChannelTableStart = 4 << 10
	ChannelTableSize  = 28 << 10
)

var channelEvents = []Event{
	{
		Name: "channel", Definition: true,
		Args: []Arg{{"id", Number}, {"key", Address}, {"sort", Number}, {"name", Text}},
		Doc: "An object that the kernel keeps, such as one direction of a pipe or connection. All processes of a host give it the same `key`. " +
			"Writers wait for space on `key` + 1. Its `sort` says who can end a wait: 1 one peer, 2 only the program, 3 anyone, 4 a signal, 5 a lock's holder or a semaphore's post, " +
			"6 a server's client. One channel of sort 6 stands for all of a process's listeners and accepted connections that no traced thread served. " +
			"A `release` is stamped as its call begins, and wakes 0 if it is a close.",
	},
	{
		Name: "woken",
		Args: []Arg{{"object", Object}},
		Doc:  "The innermost call was waiting on this channel, which was not known when its `begin` was written.",
	},
}
