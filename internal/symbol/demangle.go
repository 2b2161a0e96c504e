package symbol

import (
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// lambdaName has no number, because compilers count lambdas differently and DWARF does not count
// them at all: a number would give one lambda two names.
const lambdaName = "{lambda}"

// lengthLimit keeps a corrupt name from expanding without bound.
var lengthLimit = demangle.MaxLength(14)

var (
	// Only known suffixes are cut, since other languages put dots in their names.
	cloneSuffix = regexp.MustCompile(`\.(constprop|isra|part|cold|llvm|lto_priv|localalias|clone|` +
		`specialized|__uniq|__part|simdclone|resolver|default|arch_\w+|avx\w*|sse\w*|` +
		`_omp_\w+|omp_outlined\w*|_loopfn|\d+)(\..*)?$`)
	fortranModuleSymbol = regexp.MustCompile(`^__([a-z]\w*?)_MOD_(\w+)$`)
	clangLambdaType     = regexp.MustCompile(`^\$_\d+$`)
)

func isMangled(symbol string) bool {
	return strings.HasPrefix(symbol, "_Z") || strings.HasPrefix(symbol, "_R")
}

// sourceName turns a linker's symbol into the short name that all copies of a function share.
func sourceName(symbol string) string {
	symbol = withoutVersion(symbol)
	if isMangled(symbol) {
		var name string
		ignorePanic(func() {
			if name = demangleRust(symbol); name == "" {
				name = demangleCxx(symbol)
			}
		})
		if name != "" {
			return name
		}
	}
	if strings.HasPrefix(symbol, clangOutlined) {
		return clangOutlined
	}
	if at := cloneSuffix.FindStringIndex(symbol); at != nil && at[0] > 0 {
		symbol = symbol[:at[0]]
	}
	return fortranModuleSymbol.ReplaceAllString(symbol, "$1::$2")
}

func demangleCxx(symbol string) string {
	symbol, _, _ = strings.Cut(symbol, ".")
	tree, err := demangle.ToAST(symbol, demangle.NoParams, demangle.NoABITags)
	if err != nil {
		return ""
	}
	return shortCxxName(tree)
}

func shortCxxName(tree demangle.AST) string {
	switch node := tree.(type) {
	case *demangle.Qualified:
		return qualify(shortCxxName(node.Scope), shortCxxName(node.Name))
	case *demangle.Typed:
		return shortCxxName(node.Name)
	case *demangle.Template:
		return shortCxxName(node.Name)
	case *demangle.MethodWithQualifiers:
		return shortCxxName(node.Method)
	case *demangle.Closure:
		return lambdaName
	case *demangle.UnnamedType:
		return ""
	case *demangle.Special:
		if strings.Contains(node.Prefix, "thunk") {
			return shortCxxName(node.Val)
		}
		return node.Prefix + shortCxxName(node.Val)
	case *demangle.Name:
		if node.Name == "(anonymous namespace)" {
			return ""
		}
		if clangLambdaType.MatchString(node.Name) {
			return lambdaName
		}
		return node.Name
	}
	return demangle.ASTToString(tree, demangle.NoTemplateParams, demangle.NoEnclosingParams, lengthLimit)
}

// qualify joins a scope and a name. It leaves out anonymous scopes and a lambda's call operator.
func qualify(scope, name string) string {
	switch {
	case scope == "":
		return name
	case name == "", name == "operator()" && strings.HasSuffix(scope, lambdaName):
		return scope
	}
	return scope + "::" + name
}
