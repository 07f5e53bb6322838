"""The notation of formulas: `balance = gain - emissions`, `stock = sum([area] * [mean])`.

A plain name is a field, and a name in square brackets is a column of a table. Python's own parser
reads each side, and only arithmetic and a few functions are let through. There are no powers,
loops or texts, so the time that a formula takes is bounded by its length.
"""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

LONGEST_FORMULA = 500  # Characters.
DEEPEST_NESTING = 40
# Each with the fewest and the most arguments that it takes.
FUNCTIONS = {
    "abs": (1, 1),
    "floor": (1, 1),
    "ceil": (1, 1),
    "round": (1, 2),
    "min": (2, 9),
    "max": (2, 9),
}
AGGREGATES = ("sum", "mean", "count", "min", "max", "total")
PREVIOUS = "previous"

SIGN_WORDS = {
    "=": "equal",
    "<": "be under",
    "<=": "be at most",
    ">": "be over",
    ">=": "be at least",
}

_AGGREGATE_WORDS = {
    "sum": "sum of",
    "mean": "mean of",
    "count": "number of rows with a",
    "min": "lowest",
    "max": "highest",
    "total": "table's own total of",
}
_AS_PRINTED = str.maketrans("*/-", "×÷−")
_AS_TYPED = str.maketrans("×·÷−–\u00a0\n\r\t", "**/--    ")
_SIGNS = {"==": "=", "≤": "<=", "≥": ">="}
_SIGN = re.compile(r"<=|>=|==|[=<>≤≥]")
_COLUMN = re.compile(r"\[[^\[\]]*\]")
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.UAdd, ast.USub)


class FormulaError(ValueError):
    def __init__(self, problem: str, formula: str, at: int) -> None:
        rest = formula[at : at + 20].strip()
        place = f"At character {at + 1} (“{rest}”)" if rest else "At the end"
        super().__init__(f"{place}: {problem}.")


@dataclass(frozen=True)
class Term:
    """An input: a field, a cell of the row at hand, or a figure for a whole table."""

    text: str  # As written.
    at: int
    field: str = ""
    columns: tuple[str, ...] = ()
    aggregate: str = ""
    of_row: "Expression | None" = None  # What the aggregate takes from each row.
    previous: bool = False  # Of the period before.

    @property
    def is_cell(self) -> bool:
        return bool(self.columns) and not self.aggregate


@dataclass(frozen=True)
class Expression:
    text: str
    tree: ast.expr  # Each term stands in it as a name, which is the term's text.
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Comparison:
    left: Expression
    sign: str
    right: Expression

    @property
    def text(self) -> str:
        return f"{self.left.text} {self.sign} {self.right.text}"

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple({term.text: term for term in (*self.left.terms, *self.right.terms)}.values())


def column_name(words: str) -> str:
    """“Bulk density” and “bulk_density” are one column."""
    return re.sub(r"[\W_]+", "_", words.casefold()).strip("_")


@lru_cache(maxsize=512)
def parse_formula(formula: str) -> tuple[Comparison, ...]:
    """The comparisons that `or` joins. The formula holds if any of them does."""
    if len(formula) > LONGEST_FORMULA:
        problem = f"a formula may have at most {LONGEST_FORMULA} characters"
        raise FormulaError(problem, formula, LONGEST_FORMULA)
    # Every character keeps its place, so that a fault can be pointed at.
    plain = _COLUMN.sub(lambda match: "_" * len(match[0]), formula.translate(_AS_TYPED))
    if stray := re.search(r"[^\w .,+*/()=<>≤≥-]", plain, re.ASCII):
        raise FormulaError(f"“{stray[0]}” has no meaning here", formula, stray.start())
    joints = [(0, 0), *(match.span() for match in re.finditer(r"\bor\b", plain))]
    ends = [*(start for start, _ in joints[1:]), len(plain)]
    return tuple(
        _comparison(formula, plain, start, end)
        for (_, start), end in zip(joints, ends, strict=True)
    )


def terms_of(formula: str) -> list[Term]:
    """Empty for a formula that does not parse: `rule_problems` reports that."""
    try:
        return [term for comparison in parse_formula(formula) for term in comparison.terms]
    except FormulaError:
        return []


def in_words(formula: str, title_of: Callable[[str], str]) -> str:
    """As a demand: "the balance must equal gain − emissions"."""

    def words(side: Expression) -> str:
        said = side_in_words(side, lambda term: term_in_words(term, title_of))
        return f"the {said}" if isinstance(side.tree, ast.Name) else said

    return ", or else ".join(
        f"{words(each.left)} must {SIGN_WORDS[each.sign]} {words(each.right)}"
        for each in parse_formula(formula)
    )


def term_in_words(term: Term, title_of: Callable[[str], str]) -> str:
    if term.of_row:
        of_row = side_in_words(term.of_row, lambda cell: title_of(cell.columns[0]))
        of_row = of_row if isinstance(term.of_row.tree, ast.Name) else f"({of_row})"
        said = f"{_AGGREGATE_WORDS[term.aggregate]} {of_row}"
    else:
        said = title_of(term.field or term.columns[0])
    return f"previous {said}" if term.previous else said


def side_in_words(side: Expression, words_for: Callable[[Term], str]) -> str:
    """As written, with other words, or figures, for its terms."""
    words = {term.text: words_for(term) for term in side.terms}
    pieces = [*map(re.escape, sorted(words, key=len, reverse=True)), r"\w+", "."]
    return re.sub(
        "|".join(pieces), lambda piece: words.get(piece[0]) or typeset(piece[0]), side.text
    )


def with_name_replaced(formula: str, old: str, new: str) -> str:
    """For a field that is renamed. A column of its name follows it."""

    def replaced(piece: re.Match[str]) -> str:
        if column_name(piece[0]) != old:
            return piece[0]
        return f"[{new}]" if piece[0].startswith("[") else new

    return re.sub(rf"{_COLUMN.pattern}|\b\w+\b(?! *\()", replaced, formula)


def typeset(text: str) -> str:
    return text.translate(_AS_PRINTED).replace("<=", "≤").replace(">=", "≥")


def _comparison(formula: str, plain: str, start: int, end: int) -> Comparison:
    signs = list(_SIGN.finditer(plain, start, end))
    if not signs:
        raise FormulaError("nothing is compared; use =, <, <=, > or >=", formula, start)
    if len(signs) > 1:
        raise FormulaError("a formula makes one comparison", formula, signs[1].start())
    [sign] = signs
    comparison = Comparison(
        _Parser(formula, plain, start, sign.start()).parse(),
        _SIGNS.get(sign[0], sign[0]),
        _Parser(formula, plain, sign.end(), end).parse(),
    )
    if not comparison.terms:
        raise FormulaError("no field or column is named", formula, start)
    return comparison


class _Parser:
    """Reads one side of a comparison."""

    def __init__(self, formula: str, plain: str, start: int, end: int) -> None:
        side = plain[start:end]
        self._formula, self._side = formula, side.strip()
        self._start = start + len(side) - len(side.lstrip())

    def parse(self) -> Expression:
        if not self._side:
            raise FormulaError("a figure or a name is missing", self._formula, self._start)
        try:
            return self._expression(ast.parse(self._side, mode="eval").body)
        except SyntaxError as error:
            at = min(error.offset or len(self._side) + 1, len(self._side) + 1) - 1
            unpaired = self._side.count("(") != self._side.count(")")
            problem = "a bracket has no partner" if unpaired else "this cannot be read as a sum"
            raise FormulaError(problem, self._formula, self._start + at) from error

    def _expression(self, node: ast.expr) -> Expression:
        terms: list[Term] = []
        return Expression(self._text(node), self._checked(node, terms, 0), tuple(terms))

    def _checked(self, node: ast.expr, terms: list[Term], depth: int) -> ast.expr:
        def inner(*nodes: ast.expr) -> Iterator[ast.expr]:
            return (self._checked(each, terms, depth + 1) for each in nodes)

        if depth > DEEPEST_NESTING:
            raise self._error("this is too long a chain of operations", node)
        if term := self._term(node):
            terms.append(term)
            return ast.Name(term.text)
        match node:
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                if value > 1e100:
                    raise self._error("this number is too large", node)
                return ast.Constant(float(value))
            case ast.BinOp() if isinstance(node.op, _OPERATORS):
                left, right = inner(node.left, node.right)
                return ast.BinOp(left, node.op, right)
            case ast.UnaryOp() if isinstance(node.op, _OPERATORS):
                return ast.UnaryOp(node.op, next(inner(node.operand)))
            case ast.Call(func=ast.Name(id=name)):
                if name not in FUNCTIONS and name not in (*AGGREGATES, PREVIOUS):
                    known = ", ".join(dict.fromkeys([*FUNCTIONS, *AGGREGATES, PREVIOUS]))
                    raise self._error(f"there is no such function; use one of {known}", node)
                fewest, most = FUNCTIONS.get(name, (1, 0))
                if not fewest <= len(node.args) <= most or node.keywords:
                    raise self._error(f"{name} does not take {len(node.args)} figures", node)
                return ast.Call(ast.Name(name), list(inner(*node.args)), [])
            case ast.Tuple():
                raise self._error("write numbers with a decimal point and no commas", node)
        raise self._error("only numbers, names, functions and + - * / can be used", node)

    def _term(self, node: ast.expr) -> Term | None:
        text, at = self._text(node), self._start + node.col_offset
        match node:
            case ast.Name() if "[" in text:
                if not _COLUMN.fullmatch(text) or not column_name(text):
                    raise self._error("a column is a name in square brackets", node)
                return Term(text, at, columns=(column_name(text),))
            case ast.Name(id=name):
                return Term(text, at, field=name.lower())
            case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]):
                if name == PREVIOUS:
                    return self._previous(text, at, argument)
                if name in AGGREGATES:
                    return self._aggregate(text, at, name, argument)
        return None

    def _previous(self, text: str, at: int, argument: ast.expr) -> Term:
        term = self._term(argument)
        if term is None or term.previous or term.is_cell:
            raise self._error("previous takes one field, or one figure for a table", argument)
        return Term(text, at, term.field, term.columns, term.aggregate, term.of_row, previous=True)

    def _aggregate(self, text: str, at: int, name: str, argument: ast.expr) -> Term:
        of_row = self._expression(argument)
        if not of_row.terms or not all(term.is_cell for term in of_row.terms):
            raise self._error(f"{name} takes columns, such as {name}([area])", argument)
        if name in ("count", "total") and not isinstance(argument, ast.Name):
            raise self._error(f"{name} takes one column", argument)
        columns = tuple(dict.fromkeys(term.columns[0] for term in of_row.terms))
        return Term(text, at, columns=columns, aggregate=name, of_row=of_row)

    def _text(self, node: ast.expr) -> str:
        start, end = self._start + node.col_offset, self._start + (node.end_col_offset or 0)
        return " ".join(self._formula[start:end].split())

    def _error(self, problem: str, node: ast.expr) -> FormulaError:
        return FormulaError(problem, self._formula, self._start + node.col_offset)
