#include "textflag.h"

#define PADDING WORD $0; WORD $0; WORD $0; WORD $0; WORD $0; WORD $0; WORD $0; WORD $0

// Without cgo, no code of a program's runs before the runtime has changed its signals and descriptors. But the
// runtime's entry code calls runtime.check, a self-test of the compiler, through a generated wrapper that may be
// defined more than once. The linker keeps the largest definition, which is this one.
// TestOriginalStateIsRestored fails if a release of Go ends that.
TEXT runtime·check(SB), DUPOK|NOSPLIT|NOFRAME, $0-0
	JMP ·capture(SB)
	PADDING; PADDING; PADDING; PADDING; PADDING; PADDING; PADDING; PADDING
