package ctf

import (
	"fmt"
	"strings"

	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// classID is a recorded event's code, or one of those below.
type classID uint8

const (
	threadBegin classID = 0xff - iota
	threadEnd
	stackFrames
	functionEntry
	functionExit
	regionBegin
	regionEnd
	waitBegin
	waitEnd
	gapBegin
	gapEnd
	roctxMark
	roctxPush
	roctxPop
	roctxStart
	roctxStop
	roctxThreadID
)

// classes lists their fields as types and names. Functions have the names that Trace Compass draws its flame chart from.
var classes = []struct {
	id           classID
	name, fields string
}{
	{threadBegin, "holdup:thread_begin", "string name; string process; string host; u8 cut"},
	{threadEnd, "holdup:thread_end", "u8 cut"},
	{stackFrames, "holdup:stack", "u32 stack; u32 depth; frame frames[_depth]"},
	{functionEntry, "lttng_ust_cyg_profile_fast:func_entry", "x32 addr; string name; u8 cut"},
	{functionExit, "lttng_ust_cyg_profile_fast:func_exit", "x32 addr; string name; u8 cut"},
	{regionBegin, "holdup:region_begin", "string name; string track; u32 level; u8 cut"},
	{regionEnd, "holdup:region_end", "string name; string track; u32 level; u8 cut"},
	{waitBegin, "holdup:wait_begin", "string name; string kind; string why; string object; u32 stack; string site; " +
		"s32 cause_vtid; s32 cause_rank; u8 timed; u32 holder; string mutex; u32 held; u8 cut"},
	{waitEnd, "holdup:wait_end", "string name; u8 cut"},
	{gapBegin, "holdup:gap_begin", ""},
	{gapEnd, "holdup:gap_end", ""},
	{roctxMark, "roctx:mark", "string message"},
	{roctxPush, "roctx:range_push", "string message; s32 level"},
	{roctxPop, "roctx:range_pop", "s32 level"},
	{roctxStart, "roctx:range_start", "string message; u64 id"},
	{roctxStop, "roctx:range_stop", "u64 id"},
	{roctxThreadID, "roctx:get_thread_id", "u64 tid"},
}

// preamble claims to be LTTng's in env, since Trace Compass picks its analyses by that.
const preamble = `/* CTF 1.8 */
typealias integer { size = 8; align = 8; signed = false; } := u8;
typealias integer { size = 32; align = 8; signed = false; } := u32;
typealias integer { size = 32; align = 8; signed = true; } := s32;
typealias integer { size = 32; align = 8; signed = false; base = 16; } := x32;
typealias integer { size = 64; align = 8; signed = false; } := u64;
typealias integer { size = 64; align = 8; signed = true; } := s64;
typealias integer { size = 64; align = 8; signed = false; base = 16; } := x64;
typealias floating_point { exp_dig = 11; mant_dig = 53; align = 8; } := f64;
typealias struct { string _function; string _file; string _module; u32 _line; } := frame;

trace {
	major = 1;
	minor = 8;
	byte_order = le;
	packet.header := struct { u32 magic; u32 stream_id; u64 stream_instance_id; };
};

env {
	domain = "ust";
	tracer_name = "lttng-ust";
	tracer_major = 2;
	tracer_minor = 13;
	producer = "holdup";
};

clock {
	name = monotonic;
	description = "Nanoseconds since the run began";
	freq = 1000000000;
	offset_s = %d;
	offset = %d;
	absolute = true;
};

typealias integer { size = 64; align = 8; signed = false; map = clock.monotonic.value; } := time64;

stream {
	id = 0;
	packet.context := struct {
		time64 timestamp_begin; time64 timestamp_end; u64 content_size; u64 packet_size; u64 packet_seq_num; u64 events_discarded;
	};
	event.header := struct { u8 id; time64 timestamp; };
	event.context := struct { %s};
};

`

func metadata(trace *model.Trace) []byte {
	context := "s32 vpid; s32 vtid; string procname"
	origin := max(0, trace.Origin())
	if len(trace.Worlds) > 0 {
		context += "; s32 rank"
	}
	text := fmt.Appendf(nil, preamble, origin/model.Second, origin%model.Second, declare(context))
	add := func(id classID, name, fields string) {
		text = fmt.Appendf(text, "event { name = %q; id = %d; stream_id = 0; fields := struct { %s}; };\n", name, id, declare(fields))
	}
	for _, class := range classes {
		add(class.id, class.name, class.fields)
	}
	for code, event := range spec.Events {
		if isWritten[code] {
			add(classID(code), "holdup:"+event.Name, fieldsOf(event.Args))
		}
	}
	return text
}

// declare keeps names clear of the language's words by an underscore, which readers take off.
func declare(fields string) (declared string) {
	for field := range strings.SplitSeq(fields, ";") {
		if fieldType, name, found := strings.Cut(strings.TrimSpace(field), " "); found {
			declared += fieldType + " _" + name + "; "
		}
	}
	return declared
}
