"""Works out a formula's sides, and compares them."""

import math
from collections.abc import Callable, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal

from simpleeval import SimpleEval

from checklists.spec.formulas import Expression
from checklists.spec.rules import CalculatingRule

# 0.1 + 0.2 is not 0.3 in binary. Decimals beyond these are such noise.
SIGNIFICANT_DECIMALS = 9


class Incalculable(ArithmeticError):
    """The message says why, such as that the formula divides by zero."""


def _settled(value: float) -> float:
    return round(value, SIGNIFICANT_DECIMALS)


def _round(value: float, places: float = 0) -> float:
    """Halves go up, as in a spreadsheet."""
    step = Decimal(10) ** -int(min(max(places, -SIGNIFICANT_DECIMALS), SIGNIFICANT_DECIMALS))
    return float((Decimal(repr(_settled(value))) / step).to_integral_value(ROUND_HALF_UP) * step)


_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "round": _round,
    "floor": lambda value: float(math.floor(_settled(value))),
    "ceil": lambda value: float(math.ceil(_settled(value))),
}
AGGREGATES: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": math.fsum,
    "mean": lambda values: math.fsum(values) / len(values),
    "min": min,
    "max": max,
}


class Calculator:
    """Make one for many rows. It is not for sharing between threads."""

    def __init__(self) -> None:
        self._evaluator = SimpleEval(functions=_FUNCTIONS)

    def value(self, expression: Expression, inputs: Mapping[str, float]) -> float:
        """`inputs` go by the texts of the expression's terms."""
        self._evaluator.names = inputs
        try:
            result = float(self._evaluator.eval(expression.text, expression.tree))
        except ZeroDivisionError as error:
            raise Incalculable("it divides by zero") from error
        except (ArithmeticError, ValueError) as error:
            raise Incalculable("the result is too large") from error
        if not math.isfinite(result):
            raise Incalculable("the result is too large")
        return result


def holds(left: float, sign: str, right: float, rule: CalculatingRule) -> bool:
    """The tolerance favours the submission, except where a bound excludes its own value."""
    margin = max(rule.tolerance, abs(right) * rule.tolerance_percent / 100)
    excess = _settled(left - right)
    outcomes = {
        "=": abs(excess) <= margin,
        "<=": excess <= margin,
        ">=": excess >= -margin,
        "<": excess < 0,
        ">": excess > 0,
    }
    return outcomes[sign]
