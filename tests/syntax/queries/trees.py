"""Generate expression trees, write them as text, and compare them without their spans."""

import random

from msgspec import structs

from vaulttui.syntax.queries.expressions import (
    BinaryOperations,
    BooleanLiteral,
    Call,
    Chain,
    DateLiteral,
    DurationLiteral,
    DurationPart,
    Identifier,
    Lambda,
    LinkLiteral,
    ListLiteral,
    Member,
    Node,
    NullLiteral,
    NumberLiteral,
    ObjectEntry,
    ObjectLiteral,
    Operator,
    RegexLiteral,
    RelativeDateLiteral,
    StringLiteral,
    Subscript,
    UnaryOperation,
)

NO_SPAN = (0, 0)
ARITHMETIC = [["+", "-"], ["*", "/", "%"]]
LEVELS = {
    "dataview": [["and", "or"], ["==", "!=", "<", "<=", ">", ">="], *ARITHMETIC],
    "bases": [["or"], ["and"], ["==", "!="], ["<", "<=", ">", ">="], *ARITHMETIC],
}
SPELLINGS = {
    "dataview": {"and": ["and", "AND", "&"], "or": ["or", "Or", "|"], "==": ["="]},
    "bases": {"and": ["&&"], "or": ["||"]},
}
NAMES = ["x", "cone", "file", "유약", "due_date"]
TEXTS = ["", "ash", 'a "b"', "it's", "back\\slash", "흙 🔥", "[[Kiln]]", "a // b"]


def without_spans(value):
    if isinstance(value, tuple):
        return tuple(map(without_spans, value))
    if not isinstance(value, Node):
        return value
    fields = structs.asdict(value).items()
    return type(value)(**{name: 0 if name in ("start", "end") else without_spans(field) for name, field in fields})


def nodes_in(value):
    """Yield every node of a tree."""
    if isinstance(value, Node):
        yield value
        value = structs.astuple(value)
    if isinstance(value, tuple):
        for item in value:
            yield from nodes_in(item)


class RandomExpressions:
    """Make random trees of one language, and write them with only the parentheses that they need."""

    def __init__(self, language, seed):
        self.language, self.chance = language, random.Random(seed)

    def tree(self, depth):
        if depth == 0:
            return self._leaf()
        chance, is_dataview = self.chance, self.language == "dataview"
        children = tuple(self.tree(chance.randrange(depth)) for _ in range(chance.randint(2, 4)))
        first, *others = children
        match chance.choice(["binary"] * 5 + ["unary", "chain", "list", "object"] + ["lambda"] * is_dataview):
            case "binary":
                level = chance.choice(LEVELS[self.language])
                operators = tuple(Operator(chance.choice(level), *NO_SPAN) for _ in others)
                return BinaryOperations(children, operators, *NO_SPAN)
            case "unary":
                return UnaryOperation("!" if is_dataview else chance.choice("!-+"), first, *NO_SPAN)
            case "chain":
                return Chain(first, tuple(map(self._step, others)), *NO_SPAN)
            case "list":
                return ListLiteral(children[: chance.randint(0, 3)], *NO_SPAN)
            case "object":
                keys = [self._name(), StringLiteral("a key", *NO_SPAN)]
                return ObjectLiteral(tuple(map(ObjectEntry, keys, children)), *NO_SPAN)
        return Lambda(tuple(self._name() for _ in range(chance.randint(0, 2))), first, *NO_SPAN)

    def _name(self):
        return Identifier(self.chance.choice(NAMES), *NO_SPAN)

    def _step(self, inner):
        member = Member(self.chance.choice(NAMES), *NO_SPAN)
        call = Call((inner,) * self.chance.randint(0, 2), *NO_SPAN)
        return self.chance.choice([member, call, Subscript(inner, *NO_SPAN)])

    def _leaf(self):
        chance = self.chance
        leaves = [
            self._name(),
            NullLiteral(*NO_SPAN),
            BooleanLiteral(chance.random() < 0.5, *NO_SPAN),
            NumberLiteral(chance.randrange(4000) / 8, *NO_SPAN),
            StringLiteral(chance.choice(TEXTS), *NO_SPAN),
        ]
        if self.language == "bases":
            return chance.choice([*leaves, RegexLiteral(chance.choice([r"\d+", "[/']", r"a\/"]), "gi", *NO_SPAN)])
        unit = chance.choice(["years", "months", "weeks", "days", "hours", "minutes", "seconds"])
        leaves += [
            NumberLiteral(-chance.randint(1, 9), *NO_SPAN),
            LinkLiteral("가마#Top", chance.choice([None, "shown"]), chance.random() < 0.5, *NO_SPAN),
            DateLiteral(2026, chance.randint(1, 12), chance.randint(1, 28), 9, 5, 7, 250, "UTC+9", *NO_SPAN),
            RelativeDateLiteral(chance.choice(["today", "end-of-month"]), *NO_SPAN),
            DurationLiteral((DurationPart(chance.randint(1, 9), unit),), *NO_SPAN),
        ]
        return chance.choice(leaves)

    def _tightness(self, node):
        if isinstance(node, BinaryOperations):
            symbol = node.operators[0].symbol
            return next(number for number, level in enumerate(LEVELS[self.language]) if symbol in level)
        return {Lambda: -1, UnaryOperation: 10, Chain: 11}.get(type(node), 12)

    def _operand(self, node, parent):
        text = self.write(node)
        return f"({text})" if self._tightness(node) <= self._tightness(parent) else text

    def _joined(self, nodes):
        return self.chance.choice([",", ", ", " ,\r\n"]).join(map(self.write, nodes))

    def write(self, node):
        match node:
            case BinaryOperations([first, *others], operators):
                words = [self._operand(first, node)]
                for operator, operand in zip(operators, others, strict=True):
                    spellings = SPELLINGS[self.language].get(operator.symbol, [operator.symbol])
                    words += self.chance.choice(spellings), self._operand(operand, node)
                return self.chance.choice([" ", "\n\t"]).join(words)
            case UnaryOperation(symbol, operand):
                text = self._operand(operand, node)
                return f"{symbol}({text})" if text.startswith("[[") else symbol + text  # `![[a]]` is an embed.
            case Chain(root, steps):
                return self._operand(root, node) + "".join(map(self.write, steps))
            case Member(name):
                return f".{name}"
            case Subscript(index):
                return f"[ {self.write(index)} ]"
            case Call(arguments):
                return f"({self._joined(arguments)})"
            case ListLiteral(items):
                return f"[ {self._joined(items)} ]"
            case ObjectLiteral(entries):
                return f"{{{self._joined(entries)}}}"
            case ObjectEntry(key, value):
                return f"{self.write(key)}: {self.write(value)}"
            case Lambda(parameters, body):
                return f"({self._joined(parameters)}) => {self.write(body)}"
        return _write_leaf(node)


def _write_leaf(node):
    match node:
        case Identifier(text):
            return text
        case NullLiteral():
            return "null"
        case BooleanLiteral(value) | NumberLiteral(value):
            return str(value).lower()
        case StringLiteral(value):
            return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
        case RegexLiteral(pattern, flags):
            return f"/{pattern}/{flags}"
        case LinkLiteral(target, display, is_embed):
            return "!" * is_embed + "[[" + "|".join(filter(None, (target, display))) + "]]"
        case DateLiteral(year, month, day, hour, minute, second, millisecond, zone):
            time = f"{hour:02}:{minute:02}:{second:02}.{millisecond:03}"
            return f"date({year}-{month:02}-{day:02}T{time}{zone.removeprefix('UTC')})"
        case RelativeDateLiteral(name):
            return f"date({name})"
        case DurationLiteral(parts):
            return "dur(" + ", ".join(f"{part.amount} {part.unit}" for part in parts) + ")"
    raise TypeError(node)
