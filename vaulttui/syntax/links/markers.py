"""Define the patterns for the start of a link.

They stand apart since reading a note's structure needs no more, and the rest of `links` is slow to compile.
"""

import re

# `[[…]]` on one line. It may hold single brackets.
WIKILINK = re.compile(rb"\[\[(?!\[)((?:[^\[\]\n]++|\[(?!\[)|\](?!\]))++)\]\]")

# A `](` with no scheme such as `https:` after it.
LOCAL_TAIL = re.compile(rb"\]\((?!<?[a-zA-Z][a-zA-Z0-9+.-]{0,31}:)")
