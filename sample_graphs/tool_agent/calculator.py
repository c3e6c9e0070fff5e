"""Arithmetic without `eval`: only numbers and the operators listed here are evaluated."""

import ast
import math
import operator
from collections.abc import Callable

LONGEST_EXPRESSION = 200


def _power(base: float, exponent: float) -> float:
    # math.pow refuses a huge result at once, where ** would spend hours on its digits.
    rounded = math.pow(base, exponent)
    return base**exponent if isinstance(exponent, int) else rounded


OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def evaluate(expression: str) -> float:
    """The value of `expression`. Raises ValueError, with the reason, if it has none."""
    if len(expression) > LONGEST_EXPRESSION:
        raise ValueError(f"The expression is longer than {LONGEST_EXPRESSION} characters.")
    try:
        value = _value(ast.parse(expression.strip().replace("^", "**"), mode="eval").body)
        if not math.isfinite(value):
            raise OverflowError
    except SyntaxError:
        raise ValueError(f"{expression!r} is not an arithmetic expression.") from None
    except ZeroDivisionError:
        raise ValueError("Division by zero has no result.") from None
    except OverflowError:
        raise ValueError("The result is too large.") from None
    return value


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int() | float() as number):
            return number
        case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_value(operand))
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_value(left), _value(right))
    raise ValueError("Only numbers, brackets and + - * / // % ** are allowed.")
