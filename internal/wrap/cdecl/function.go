package cdecl

import (
	"cmp"
	"fmt"
	"strings"

	"modernc.org/cc/v4"
)

// Result stands for a call's result in an expression. No argument can have this name.
const Result = "return"

// Function is a declared function.
type Function struct {
	declarator *cc.Declarator
	signature  *cc.FunctionType
}

// parameters leaves out the one of f(void).
func (f *Function) parameters() []*cc.Parameter {
	parameters := f.signature.Parameters()
	if len(parameters) == 1 && parameters[0].Type().Kind() == cc.Void {
		return nil
	}
	return parameters
}

func positional(index int) string { return fmt.Sprint("arg", index+1) }

// names has each argument's own name, or else argN.
func (f *Function) names() (names []string) {
	for i, parameter := range f.parameters() {
		names = append(names, cmp.Or(parameter.Name(), positional(i)))
	}
	return names
}

// Recordable lists the arguments, and the result, that are numbers or pointers.
func (f *Function) Recordable() (names []string) {
	for i, name := range f.names() {
		if isReadable(f.parameters()[i].Type().Decay()) {
			names = append(names, name)
		}
	}
	if isReadable(f.signature.Result()) {
		names = append(names, Result)
	}
	return names
}

// declarations returns the parameters as C, each with a name.
func (f *Function) declarations() (string, bool) {
	var declarations []string
	for list := parameterList(f.declarator.DirectDeclarator); list != nil && len(declarations) < len(f.parameters()); list = list.ParameterList {
		declaration, index := cc.NodeSource(list.ParameterDeclaration), len(declarations)
		if f.parameters()[index].Name() == "" {
			if strings.ContainsAny(declaration, "([") { // The name would go inside.
				declaration = "void *"
			}
			declaration += " " + positional(index)
		}
		declarations = append(declarations, declaration)
	}
	return cmp.Or(strings.Join(declarations, ", "), "void"), len(declarations) == len(f.parameters())
}

// parameterList finds the list that is nearest to the name. Any others belong to the result's type.
func parameterList(declarator *cc.DirectDeclarator) *cc.ParameterList {
	if declarator == nil {
		return nil
	}
	inner := declarator.DirectDeclarator
	if declarator.Declarator != nil {
		inner = declarator.Declarator.DirectDeclarator
	}
	if list := parameterList(inner); list != nil || declarator.ParameterTypeList == nil {
		return list
	}
	return declarator.ParameterTypeList.ParameterList
}
