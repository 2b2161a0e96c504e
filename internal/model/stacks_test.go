package model

import "testing"

func TestSiteIsTheInnermostFrameOfTheUsers(t *testing.T) {
	stacks := newStacks()
	stack := UnknownStack
	for _, frame := range []Frame{
		{Function: "start_thread", Module: "libc.so.6"},
		{Function: "worker", Module: "app"},
		{Function: "std::sort", File: "/usr/include/c++/12/bits/stl_algo.h", Module: "app"},
		{Function: "draw", Module: "app"},
		{Function: "rand", Module: "libc.so.6"},
		{Function: "__lll_lock_wait_private", Module: "libc.so.6"},
	} {
		stack = stacks.Push(stack, stacks.InternFrame(frame))
	}
	if site, callee := stacks.Site(stack).Function, stacks.Callee(stack); site != "draw" || callee != "rand" {
		t.Errorf("the site is %s, calling %s", site, callee)
	}
	alone := stacks.Push(UnknownStack, stacks.InternFrame(Frame{Function: "exit", Module: "libc.so.6"}))
	if site, callee := stacks.Site(alone).Function, stacks.Callee(alone); site != "exit" || callee != "" {
		t.Errorf("with no frame of the user's, the site is %s, calling %s", site, callee)
	}
}
