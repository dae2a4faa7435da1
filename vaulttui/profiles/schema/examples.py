"""Read the fields of a type from its YAML example.

It is read by line, since comments count and placeholders need not be YAML.
"""

import re

from vaulttui.profiles.schema.model import Field
from vaulttui.profiles.schema.sections import NAME, SchemaSection, strip_markup

_KEY_LINE = re.compile(rf"(#+ ?|#+ +(?=\w+: ))?[\"']?({NAME})[\"']?:(?:\s+(.*))?")
_VALUE_AND_COMMENT = re.compile(r"""((?:"[^"]*"|'[^']*'|\S#|[^#])*)#?(.*)""")
_PLACEHOLDER = re.compile(r"YYYY|\.\.\.|…|^etc\b|[<>\[\]{}]", re.IGNORECASE)
_LABELS = {"optional", "required", "note", "todo", "example", "or", "see"}  # `# optional: ...` is a remark.
_EMPTY = ("", '""', "''", "[]", "null", "~")
_REQUIRED = re.compile(r"\b(?:required|mandatory|must (?:have|carry|include|set|be (?:set|present)))\b", re.IGNORECASE)
_OPTIONAL = re.compile(
    r"\boptional|(?:\b(?:not|never|no|none|neither|nothing)|n't)\b[^,]{0,40}\b(?:required|mandatory)"
    r"|\brequired,? (?:only|if|when|unless)\b|\bonly required",
    re.IGNORECASE,
)


def says_required(text: str) -> bool | None:
    """Tell whether prose calls something required (True) or optional (False). Return None if it says neither."""
    if _OPTIONAL.search(text):
        return False
    if _REQUIRED.search(text):
        return True
    return None


def example_fields(section: SchemaSection, is_addition: bool) -> list[Field]:
    """Read the fields that a section's examples show.

    A section that adds to a type has optional fields, unless its heading or prose says otherwise.
    """
    lines = _key_lines(section.examples)
    names = {name for _, name, _ in lines}
    plain_keys_required = not is_addition and says_required(section.title) is not False
    singled_out: dict[str, bool] = {}
    remarks = [section.title, " ".join(section.prose), *(bullet.text for bullet in section.bullets)]
    for clause in re.split(r"[.;](?:\s|$)", ". ".join(remarks)):
        if (required := says_required(strip_markup(clause))) is None:
            continue
        if named := names.intersection(re.findall(rf"`({NAME}):?`", clause)) - {"type"}:
            singled_out |= dict.fromkeys(named, required)
        elif is_addition and required:
            plain_keys_required = True
    fields: dict[str, Field] = {}
    for commented_out, name, rest in lines:
        parts = _VALUE_AND_COMMENT.fullmatch(rest)
        assert parts
        value, comment = parts[1].strip(), parts[2].strip()
        required = says_required(comment)
        if required is None:
            required = singled_out.get(name, plain_keys_required)
        choices = _choices(value) or _choices_in_remark(comment)
        may_be_empty = value in _EMPTY or '""' in rest
        is_list = value.startswith("[") and not value.startswith("[[")
        fields.setdefault(name, Field(name, required and not commented_out, choices, may_be_empty, is_list))
    return list(fields.values())


def _key_lines(examples: list[str]) -> list[tuple[bool, str, str]]:
    """List each top-level key of the YAML examples: whether it is commented out, its name, and the rest of its line."""
    found = []
    for example in examples:
        example = re.split(r"(?m)^---\s*$", example.strip("\n").removeprefix("---"))[0]
        example = re.sub(r"\|[ \t]*\n[ \t]+#|\n[ \t]*#?[ \t]*\|", "|", example)  # An enum that goes on below.
        lines = [line[:2000] for line in example.split("\n") if line.strip()]
        margin = min((len(line) - len(line.lstrip()) for line in lines), default=0)
        holds_nested = False
        for line in lines:
            if line.lstrip().startswith("#") and not holds_nested:
                match = _KEY_LINE.fullmatch(line.strip())
            else:
                match = _KEY_LINE.fullmatch(line[margin:].rstrip())
            if not match:
                continue
            mark, name, rest = match[1] or "", match[2], match[3] or ""
            is_nested = holds_nested and mark.endswith("  ")
            if mark and (is_nested or _is_remark(name, rest)):
                continue
            found.append((bool(mark), name, rest))
            holds_nested = not rest
    return found


def _is_remark(name: str, rest: str) -> bool:
    """Tell whether the comment `# name: rest` is prose, and not a key that is commented out."""
    starts_a_sentence = name.istitle() and (not rest or " " in rest)
    return name.lower() in _LABELS or starts_a_sentence or name.isupper()


def _choices(text: str) -> list[str]:
    """Read `a | b | c` as the values of an enum. Return none if it is only a placeholder."""
    if text[:1] + text[-1:] in ("[]", "<>", "{}") and not text.startswith(("[[", "{{")):
        text = text[1:-1]
    options = [option.strip().strip("\"'`") for option in text.split("|")]
    choices = list(dict.fromkeys(filter(None, options)))
    if len(choices) < 2 or any(_PLACEHOLDER.search(choice) for choice in choices):
        return []
    return choices


def _choices_in_remark(remark: str) -> list[str]:
    """Pick the `a | b | c` out of a remark such as `one of: a | b | c (default b)`."""
    if "|" not in remark:
        return []
    first, *middle, last = (re.sub(r"\([^()|]*\)", "", part).strip() for part in remark.split("|"))
    first = re.split(r"[:;,(#—–]|\s--?\s|\. |\bone of\b", first)[-1].strip()
    last = re.split(r"[:;,()#—–]|\s--?\s|(?<!\.)\.(?: |$)|  ", last)[0].strip()
    if not any(" " in option for option in middle):
        first, last = first.rpartition(" ")[2], last.partition(" ")[0]
    return _choices("|".join([first, *middle, last]))


def remark_choices(remark: str) -> list[str]:
    """Read the values of an enum from a remark that may hold Markdown."""
    return _choices_in_remark(strip_markup(remark))
