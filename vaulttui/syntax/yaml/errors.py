"""Word the cause of a YAML error. It stands apart so that a report of cached findings loads no parser."""

from vaulttui.common.translation import phrase, tr

DUPLICATE, _UNEXPECTED = "duplicate key ", "unexpected character: "
# The commonest of the parser's own causes.
PARSER_CAUSES = (
    phrase("mapping values are not allowed in this context"),
    phrase("while parsing a block mapping, did not find expected key"),
)


def describe_yaml_error(cause: str) -> str:
    """Translate why a file does not parse. A rare cause stays in the parser's own words."""
    if cause.startswith(DUPLICATE):
        return tr("duplicate key {key}", key=cause.removeprefix(DUPLICATE))
    if cause.startswith(_UNEXPECTED):
        return tr("unexpected character: {character}", character=cause.removeprefix(_UNEXPECTED))
    return tr(cause)
