"""How far a condition is from holding. A search can then be led towards it."""

from .elementwise import apply
from .expression import Expression

# A strict comparison of reals that fails by nothing must still count as broken.
_LEAST_VIOLATION = 1e-6


def violation(condition: Expression, holds: bool = True) -> Expression:
    """Zero where the condition's truth is `holds`, and positive elsewhere."""
    op, args = condition.op, condition.args
    if op == "logical_not":
        return violation(args[0], not holds)
    if op in ("logical_and", "logical_or"):
        parts = [violation(arg, holds) for arg in _operands(condition)]
        while len(parts) > 1:
            joined = "add" if (op == "logical_and") == holds else "minimum"
            parts = [*parts[2:], apply(joined, parts[0], parts[1])]
        return parts[0]
    if op == "where" and condition.kind == "bool":
        return apply("where", args[0], violation(args[1], holds), violation(args[2], holds))
    if op in ("less", "less_equal"):
        small, large = args if holds else args[::-1]
        return _strict_excess(small, large) if (op == "less") == holds else _excess(small, large)
    if op in ("equal", "not_equal"):
        if (op == "equal") != holds:
            return apply("equal", *args)
        return _excess(*args) + _excess(*args[::-1]) if _real(*args) else abs(args[0] - args[1])
    return apply("logical_not", condition) if holds else condition


def _operands(condition: Expression) -> list[Expression]:
    """The operands of a chain of one operator, which a loop can make too deep for recursion."""
    pending, operands = [condition], []
    while pending:
        node = pending.pop()
        if node.op == condition.op:
            pending += node.args[::-1]
        else:
            operands.append(node)
    return operands


def _real(*operands: Expression) -> bool:
    return any(operand.kind == "real" for operand in operands)


def _excess(value: Expression, limit: Expression) -> Expression:
    return apply("real_excess" if _real(value, limit) else "excess", value, limit)


def _strict_excess(value: Expression, limit: Expression) -> Expression:
    if not _real(value, limit):
        return _excess(value + 1, limit)
    return apply("where", value < limit, 0.0, apply("maximum", _excess(value, limit), _LEAST_VIOLATION))
