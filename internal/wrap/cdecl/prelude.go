package cdecl

import (
	"regexp"
	"slices"
	"strings"
)

// standardTypes lets a prototype do without headers.
const standardTypes = `
#define __SIZE_TYPE__ unsigned long
#define __PTRDIFF_TYPE__ long
#define __WCHAR_TYPE__ int
#define NULL ((void *)0)
#define bool _Bool
#define true 1
#define false 0
int __predefined_declarator;
typedef __SIZE_TYPE__ __predefined_size_t;
typedef __PTRDIFF_TYPE__ __predefined_ptrdiff_t;
typedef __WCHAR_TYPE__ __predefined_wchar_t;
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t, pid_t, wchar_t;
typedef unsigned uint32_t, mode_t, uid_t, gid_t;
typedef long int64_t, intptr_t, ptrdiff_t, ssize_t, off_t, time_t;
typedef unsigned long uint64_t, uintptr_t, size_t, pthread_t;
`

var (
	word    = regexp.MustCompile(`\w+`)
	pointee = regexp.MustCompile(`\b([A-Za-z_]\w*)\s*(?:const\s*)?\*`)
	known   = append(word.FindAllString(standardTypes, -1), "float", "double", "const", "volatile", "restrict", "_Complex", "__int128")
)

// opaqueTypes declares the types that prototypes only point to.
func opaqueTypes(prototypes []Text) string {
	var declarations strings.Builder
	for _, prototype := range prototypes {
		for _, match := range pointee.FindAllStringSubmatch(prototype.Source, -1) {
			if name := match[1]; !slices.Contains(known, name) {
				declarations.WriteString("typedef struct holdup_opaque " + name + ";\n")
			}
		}
	}
	return declarations.String()
}
