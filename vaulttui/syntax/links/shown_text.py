"""The text that a reader sees of a link."""

from vaulttui.syntax.document import Reference


def has_own_text(link: Reference) -> bool:
    """Whether it may have one, which its spans tell without its file's bytes."""
    if link.form == "wikilink":
        return link.end - max(link.target_end, link.subpath_end) > len("]]")
    return link.form == "markdown"


def own_text(link: Reference, data: bytes) -> str:
    """What follows a wikilink's pipe, or stands in a Markdown link's brackets."""
    if link.form == "wikilink":
        text = data[link.target_end : link.end - len("]]")].partition(b"|")[2]
    else:
        text = data[link.start + len("[") : link.target_start].rpartition(b"](")[0]
    return text.decode("utf-8", "replace").strip()


def address_as_shown(link: Reference) -> str:
    """What Obsidian shows of a wikilink that has no text of its own."""
    return " > ".join(filter(None, map(str.strip, [link.target, *link.subpath.split("#")])))
