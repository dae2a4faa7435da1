"""Find the text that a reader sees of a link."""

from vaulttui.syntax.document import Reference


def has_own_text(link: Reference) -> bool:
    """Tell whether a link may have a display text, from its spans alone, without its file's bytes."""
    if link.form == "wikilink":
        return link.end - max(link.target_end, link.subpath_end) > len("]]")
    return link.form == "markdown"


def own_text(link: Reference, data: bytes) -> str:
    """Return a link's display text: what follows a wikilink's pipe, or stands in a Markdown link's brackets."""
    if link.form == "wikilink":
        _, _, text = data[link.target_end : link.end - len("]]")].partition(b"|")
    else:
        text, _, _ = data[link.start + len("[") : link.target_start].rpartition(b"](")
    return text.decode("utf-8", "replace").strip()


def address_as_shown(link: Reference) -> str:
    """Return what Obsidian shows of a wikilink that has no display text: `Note > Heading`."""
    return " > ".join(filter(None, map(str.strip, [link.target, *link.subpath.split("#")])))
