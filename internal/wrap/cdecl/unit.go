// Package cdecl reads C declarations, and compiles C expressions over a call's arguments and result into the
// instructions that probe/wrap/expression.c runs.
package cdecl

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"
)

// Text is a piece of C, with the place that errors name.
type Text struct{ Source, Place string }

// Headers is what declarations may refer to.
type Headers struct {
	// Includes is C text, usually #include lines. Without it no C compiler is needed.
	Includes Text
	// Flags are a compiler's -I, -isystem, -D and -U flags. Dir is where relative paths start.
	Flags []string
	Dir   string
}

// Unit is some headers and prototypes, and the expressions that are to be compiled against them.
type Unit struct {
	config  *cc.Config
	sources []cc.Source
	// places has the place of each source from a Text, whose name is its index.
	places   []string
	ast      *cc.AST
	requests []*request
}

const (
	pieceName     = "holdup-piece-"
	prototypeName = "holdup_prototype_"
)

// Parse reads the headers, and then the prototypes.
func Parse(headers Headers, prototypes []Text) (*Unit, error) {
	u := &Unit{}
	if err := u.configure(headers); err != nil {
		return nil, fmt.Errorf("%s: %w", headers.Includes.Place, err)
	}
	if headers.Includes.Source == "" {
		u.sources = append(u.sources, cc.Source{Name: "<types>", Value: standardTypes + opaqueTypes(prototypes)})
	} else {
		u.add(headers.Includes)
	}
	for i, prototype := range prototypes {
		if err := CheckPrototype(prototype); err != nil {
			return nil, err
		}
		source := withoutComments(prototype.Source)
		at := functionName.FindStringSubmatchIndex(source)
		// Under a name of its own it may differ from the header's, or from another of the same function.
		renamed := source[:at[2]] + prototypeName + strconv.Itoa(i) + source[at[3]:]
		u.add(Text{strings.TrimRight(renamed, "; \t\n") + ";", prototype.Place})
	}
	return u, u.translate()
}

func (u *Unit) configure(headers Headers) (err error) {
	if headers.Includes.Source == "" {
		abi, err := cc.NewABI("linux", runtime.GOARCH)
		u.config = &cc.Config{ABI: abi}
		return err
	}
	if u.config, err = cc.NewConfig("linux", runtime.GOARCH, absolute(headers.Flags, headers.Dir)...); err != nil {
		return errors.New("a header needs a C compiler that accepts its flags: install gcc, name another in CC, or give prototypes instead")
	}
	// The parser has no sizes for these, and <immintrin.h> uses them.
	sizes := u.config.ABI.Types
	sizes[cc.Float16], sizes[cc.ComplexFloat16] = sizes[cc.Short], sizes[cc.Int]
	u.config.IncludePaths = slices.Insert(u.config.IncludePaths, 0, headers.Dir)
	u.sources = []cc.Source{{Name: "<predefined>", Value: u.config.Predefined}, {Name: "<builtin>", Value: cc.Builtin}}
	return nil
}

// absolute keeps the flags that the preprocessor reads. No other reaches the compiler, so a module runs no code.
func absolute(flags []string, dir string) (kept []string) {
	for i := 0; i < len(flags); i++ {
		for _, option := range []string{"-I", "-isystem", "-D", "-U"} {
			value, found := strings.CutPrefix(flags[i], option)
			if !found {
				continue
			}
			if value == "" && i+1 < len(flags) {
				i++
				value = flags[i]
			}
			if strings.EqualFold(option[:2], "-i") && !filepath.IsAbs(value) {
				value = filepath.Join(dir, value)
			}
			kept = append(kept, option+value)
			break
		}
	}
	return kept
}

func (u *Unit) add(text Text) {
	u.sources = append(u.sources, cc.Source{Name: pieceName + strconv.Itoa(len(u.places)), Value: text.Source + "\n"})
	u.places = append(u.places, text.Place)
}

var (
	inPiece  = regexp.MustCompile(`^` + pieceName + `(\d+):\d+:\d+: `)
	internal = regexp.MustCompile(`\s*\(\w+\.go:\d+:.*$`)
)

// backstop comes last. After a stray `*` the parser skips to the next name, and never stops if there is none.
var backstop = cc.Source{Name: "<end>", Value: "int holdup_end;\n"}

func (u *Unit) translate() (err error) {
	defer func() {
		if failure := recover(); failure != nil { // the parser panics on some constructs that it lacks
			err = fmt.Errorf("%s: this C cannot be read (%.80v): simplify it", u.places[len(u.places)-1], failure)
		}
	}()
	if u.ast, err = cc.Translate(u.config, append(slices.Clip(u.sources), backstop)); err == nil {
		return nil
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	cause = strings.ReplaceAll(internal.ReplaceAllString(cause, ""), resultName, "return")
	place := u.places[0]
	if match := inPiece.FindStringSubmatch(cause); match != nil {
		index, _ := strconv.Atoi(match[1])
		place, cause = u.places[index], cause[len(match[0]):]
	}
	return fmt.Errorf("%s: this is not valid C here (%s): correct it, or name the header that declares what it uses", place, cause)
}

// Prototype returns the function of the prototype with this index.
func (u *Unit) Prototype(index int) *Function { return u.Function(prototypeName + strconv.Itoa(index)) }

// Function returns the function that the headers declare under a name, or nil.
func (u *Unit) Function(name string) *Function {
	for _, node := range u.ast.Scope.Nodes[name] {
		if declarator, ok := node.(*cc.Declarator); ok && !declarator.IsTypename() {
			if signature, ok := declarator.Type().(*cc.FunctionType); ok {
				return &Function{declarator, signature}
			}
		}
	}
	return nil
}

// Names lists the external functions of the included headers, and of the headers that belong with those.
func (u *Unit) Names(headers []string) (names []string) {
	for name := range u.ast.Scope.Nodes {
		function := u.Function(name)
		if function == nil || function.declarator.IsStatic() {
			continue
		}
		file := function.declarator.Position().Filename
		if slices.ContainsFunc(headers, func(header string) bool { return u.belongs(file, header) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// belongs takes in what lies beside or below a header, unless that is all of the system's.
func (u *Unit) belongs(file, header string) bool {
	for _, dir := range u.config.IncludePaths {
		path := header
		if !filepath.IsAbs(header) {
			path = filepath.Join(dir, header)
		}
		if _, err := os.Stat(path); dir != "" && err == nil {
			home := filepath.Dir(path)
			system := strings.HasPrefix(home, "/usr/") && slices.Contains(u.config.SysIncludePaths, home)
			file = filepath.Clean(file)
			return file == path || isPartOf(file, path) || !system && strings.HasPrefix(file, home+"/")
		}
	}
	return false
}

// isPartOf goes by name: lzma.h has lzma/base.h, and glibc's math.h has bits/mathcalls.h.
func isPartOf(file, header string) bool {
	stem := strings.TrimSuffix(header, filepath.Ext(header))
	return strings.HasPrefix(file, stem+"/") || strings.Contains(file, "/bits/"+filepath.Base(stem))
}
