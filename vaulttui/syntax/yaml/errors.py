"""Why a text does not parse, in words. A report of cached findings needs these, and no parser."""

from vaulttui.common.translation import phrase, tr

DUPLICATE, _UNEXPECTED = "duplicate key ", "unexpected character: "
# The commonest of the parser's own causes.
PARSER_CAUSES = (
    phrase("mapping values are not allowed in this context"),
    phrase("while parsing a block mapping, did not find expected key"),
)


def worded_cause(cause: str) -> str:
    """Why a file does not parse, in the user's language. A rare cause stays in the parser's own words."""
    if cause.startswith(DUPLICATE):
        return tr("duplicate key {key}", key=cause.removeprefix(DUPLICATE))
    if cause.startswith(_UNEXPECTED):
        return tr("unexpected character: {character}", character=cause.removeprefix(_UNEXPECTED))
    return tr(cause)
