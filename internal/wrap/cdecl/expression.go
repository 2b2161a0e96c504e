package cdecl

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"modernc.org/cc/v4"
)

// maxDepth keeps within the probe's stack of values. Only a right operand makes that deeper.
const maxDepth = 13

// compiler turns a checked expression into code that leaves its value on the stack: an integer extended to 64 bits
// by its type, or a double.
type compiler struct {
	function *Function
	depth    int
	err      error
}

func op(operation byte, operand int64) string {
	return string(operation) + strconv.FormatUint(uint64(operand), 16)
}

func (c *compiler) fail(cause string) string {
	if c.err == nil {
		c.err = errors.New(cause)
	}
	return ""
}

func (c *compiler) unsupported(node cc.Node) string {
	return c.fail("cannot be worked out at `" + cc.NodeSource(node) + "`: use arguments, `return`, constants, casts and operators without side effects")
}

func isReadable(t cc.Type) bool {
	scalar := t.Kind() == cc.Ptr || t.Kind() == cc.Float || t.Kind() == cc.Double || cc.IsIntegerType(t)
	return scalar && t.Size() <= wordSize && t.VectorSize() <= 0
}

func kindOf(t cc.Type) Kind {
	pointer, isPointer := t.(*cc.PointerType)
	switch {
	case isPointer && pointer.Elem().Kind() == cc.Char && pointer.Elem().Attributes().IsConst():
		return String
	case isPointer:
		return Address
	case cc.IsFloatingPointType(t):
		return Real
	case cc.IsSignedInteger(t):
		return Signed
	}
	return Unsigned
}

// arithmetic is the operand that says how to combine values of a type.
func arithmetic(t cc.Type) int64 {
	if kind := kindOf(t); kind <= Real {
		return int64(kind)
	}
	return int64(Unsigned)
}

// extend drops the bits that a register, or a sum, has beyond its type.
func extend(t cc.Type) string {
	switch {
	case t.Size() == wordSize || kindOf(t) == Real:
		return ""
	case kindOf(t) == Signed:
		return op('X', 8*t.Size())
	}
	return op('Z', 8*t.Size())
}

func fromBits(t cc.Type) string {
	if t.Kind() == cc.Float {
		return op('W', 0)
	}
	return extend(t)
}

func constant(node cc.ExpressionNode) (bits int64, ok bool) {
	switch value := node.Value().(type) {
	case cc.Int64Value:
		return int64(value), kindOf(node.Type()) != Real
	case cc.UInt64Value:
		return int64(value), kindOf(node.Type()) != Real
	case cc.Float64Value:
		return int64(math.Float64bits(float64(value))), true
	}
	return 0, false
}

func (c *compiler) value(node cc.ExpressionNode) string {
	t := node.Type()
	if _, primary := node.(*cc.PrimaryExpression); !primary && t.Undecay().Kind() == cc.Array {
		return c.address(node)
	}
	if !isReadable(t.Decay()) {
		return c.fail("has a part of type " + t.String() + ": only integers, pointers, float and double can be read")
	}
	if bits, ok := constant(node); ok {
		return op('K', bits)
	}
	switch n := node.(type) {
	case *cc.ExpressionList:
		if n.ExpressionList == nil {
			return c.value(n.AssignmentExpression)
		}
	case *cc.PrimaryExpression:
		if n.Case == cc.PrimaryExpressionExpr {
			return c.value(n.ExpressionList)
		}
		return c.variable(n)
	case *cc.CastExpression:
		return c.converted(n.CastExpression, t)
	case *cc.PostfixExpression:
		return c.address(n) + op('L', t.Size()) + fromBits(t)
	case *cc.UnaryExpression:
		return c.unary(n)
	case *cc.ConditionalExpression:
		if n.ExpressionList != nil {
			return choice(c.truth(n.LogicalOrExpression), c.converted(n.ExpressionList, t), c.converted(n.ConditionalExpression, t))
		}
	case *cc.LogicalOrExpression:
		return choice(c.truth(n.LogicalOrExpression), op('K', 1), c.truth(n.LogicalAndExpression))
	case *cc.LogicalAndExpression:
		return choice(c.truth(n.LogicalAndExpression), c.truth(n.InclusiveOrExpression), op('K', 0))
	default:
		return c.binary(node)
	}
	return c.unsupported(node)
}

func (c *compiler) variable(node *cc.PrimaryExpression) string {
	t, name := node.Type().Decay(), node.Token.SrcStr()
	locations, _ := c.function.layout()
	switch index := slices.Index(c.function.names(), name); {
	case name == resultName && kindOf(t) == Real:
		return op('A', floatResultWord) + fromBits(t)
	case name == resultName:
		return op('A', resultWord) + fromBits(t)
	case index >= 0:
		return locations[index].code() + fromBits(t)
	}
	return c.unsupported(node)
}

func (c *compiler) address(node cc.ExpressionNode) string {
	switch n := node.(type) {
	case *cc.PrimaryExpression:
		if n.Case == cc.PrimaryExpressionExpr {
			return c.address(n.ExpressionList)
		}
	case *cc.UnaryExpression:
		if n.Case == cc.UnaryExpressionDeref {
			return c.value(n.CastExpression)
		}
	case *cc.PostfixExpression:
		switch field := n.Field(); {
		case n.Case == cc.PostfixExpressionIndex:
			return c.offset(n.PostfixExpression, n.ExpressionList, '+')
		case field == nil || field.IsBitfield():
		case n.Case == cc.PostfixExpressionSelect:
			return c.address(n.PostfixExpression) + op('K', field.Offset()) + op('+', 0)
		case n.Case == cc.PostfixExpressionPSelect:
			return c.value(n.PostfixExpression) + op('K', field.Offset()) + op('+', 0)
		}
	}
	return c.unsupported(node)
}

func (c *compiler) converted(node cc.ExpressionNode, to cc.Type) string {
	from := node.Type().Decay()
	switch fromReal, toReal := kindOf(from) == Real, kindOf(to) == Real; {
	case to.Kind() == cc.Bool:
		return c.truth(node)
	case fromReal && !toReal:
		return c.value(node) + op('I', 0) + extend(to)
	case toReal && !fromReal:
		return c.value(node) + op('F', arithmetic(from))
	}
	return c.value(node) + extend(to.Decay())
}
