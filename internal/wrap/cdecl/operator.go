package cdecl

import "modernc.org/cc/v4"

var not = op('K', 0) + op('=', 0)

func (c *compiler) truth(node cc.ExpressionNode) string {
	return c.value(node) + op('K', 0) + op('=', arithmetic(node.Type().Decay())) + not
}

// choice skips what is not chosen, so that `p && p->size` never reads through NULL.
func choice(condition, yes, no string) string {
	yes += op(':', int64(len(no)))
	return condition + op('?', int64(len(yes))) + yes + no
}

// second compiles an operand while another lies on the stack.
func (c *compiler) second(compile func() string) string {
	c.depth++
	defer func() { c.depth-- }()
	if c.depth > maxDepth {
		return c.fail("nests too deeply: simplify it")
	}
	return compile()
}

func (c *compiler) unary(node *cc.UnaryExpression) string {
	t, operand := node.Type().Decay(), node.CastExpression
	switch node.Case {
	case cc.UnaryExpressionAddrof:
		return c.address(operand)
	case cc.UnaryExpressionDeref:
		return c.value(operand) + op('L', t.Size()) + fromBits(t)
	case cc.UnaryExpressionPlus:
		return c.converted(operand, t)
	case cc.UnaryExpressionMinus:
		return op('K', 0) + c.second(func() string { return c.converted(operand, t) }) + op('-', arithmetic(t)) + extend(t)
	case cc.UnaryExpressionCpl:
		return c.converted(operand, t) + op('K', -1) + op('^', 0) + extend(t)
	case cc.UnaryExpressionNot:
		return c.truth(operand) + not
	default:
		return c.unsupported(node)
	}
}

func operands(node cc.ExpressionNode) (left cc.ExpressionNode, operator string, right cc.ExpressionNode) {
	switch n := node.(type) {
	case *cc.MultiplicativeExpression:
		return n.MultiplicativeExpression, n.Token.SrcStr(), n.CastExpression
	case *cc.AdditiveExpression:
		return n.AdditiveExpression, n.Token.SrcStr(), n.MultiplicativeExpression
	case *cc.ShiftExpression:
		return n.ShiftExpression, n.Token.SrcStr(), n.AdditiveExpression
	case *cc.RelationalExpression:
		return n.RelationalExpression, n.Token.SrcStr(), n.ShiftExpression
	case *cc.EqualityExpression:
		return n.EqualityExpression, n.Token.SrcStr(), n.RelationalExpression
	case *cc.AndExpression:
		return n.AndExpression, "&", n.EqualityExpression
	case *cc.ExclusiveOrExpression:
		return n.ExclusiveOrExpression, "^", n.AndExpression
	case *cc.InclusiveOrExpression:
		return n.InclusiveOrExpression, "|", n.ExclusiveOrExpression
	}
	return nil, "", nil
}

func (c *compiler) binary(node cc.ExpressionNode) string {
	left, operator, right := operands(node)
	t := node.Type().Decay()
	switch operator {
	case "":
		return c.unsupported(node)
	case "==":
		return c.compare(left, '=', right)
	case "!=":
		return c.compare(left, '=', right) + not
	case "<":
		return c.compare(left, '<', right)
	case "<=":
		return c.compare(left, '[', right)
	case ">":
		return c.compare(right, '<', left)
	case ">=":
		return c.compare(right, '[', left)
	case "<<":
		operator = "{"
	case ">>":
		operator = "}"
	}
	if t.Kind() == cc.Ptr {
		return c.offset(left, right, operator[0])
	}
	code := c.combine(left, operator[0], right, t) + extend(t)
	if pointer, ok := left.Type().Decay().(*cc.PointerType); ok {
		code += op('K', max(pointer.Elem().Size(), 1)) + op('/', int64(Signed))
	}
	return code
}

func (c *compiler) combine(left cc.ExpressionNode, operation byte, right cc.ExpressionNode, in cc.Type) string {
	return c.converted(left, in) + c.second(func() string { return c.converted(right, in) }) + op(operation, arithmetic(in))
}

func (c *compiler) compare(left cc.ExpressionNode, operation byte, right cc.ExpressionNode) string {
	in, other := left.Type().Decay(), right.Type().Decay()
	if cc.IsArithmeticType(in) && cc.IsArithmeticType(other) {
		in = cc.UsualArithmeticConversions(in, other)
	} else if other.Kind() == cc.Ptr {
		in = other
	}
	return c.combine(left, operation, right, in)
}

// offset moves a pointer by a count of what it points to.
func (c *compiler) offset(base, count cc.ExpressionNode, operation byte) string {
	if count.Type().Decay().Kind() == cc.Ptr {
		base, count = count, base
	}
	pointer, ok := base.Type().Decay().(*cc.PointerType)
	if !ok {
		return c.unsupported(base)
	}
	scaled := c.second(func() string { return c.value(count) }) + op('K', max(pointer.Elem().Size(), 1)) + op('*', 0)
	return c.value(base) + scaled + op(operation, 0)
}
