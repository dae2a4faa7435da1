"""Decode a file into the text that a person searches, and map its characters back to the file's bytes."""

from vaulttui.common.text import decode, encode
from vaulttui.syntax.lines import with_line_feeds
from vaulttui.syntax.spans import text_start


class SearchedText:
    """Hold a file's text with no BOM and only line feeds, so that `$` and `.` mean the same in every file."""

    def __init__(self, data: bytes) -> None:
        data = with_line_feeds(data)
        self._data, self._offset, self._index = data, text_start(data), 0
        self.text = decode(data[self._offset :]).replace("\r\n", "\n")
        self._has_crlf = b"\r\n" in data

    def offset(self, index: int) -> int:
        """Convert an index in `text` to a byte offset in the file. Ask in rising order: all then cost one pass."""
        passed = self.text[self._index : index]
        if not self._has_crlf:
            self._offset += len(encode(passed))
        else:
            *lines, last = passed.split("\n")
            for _ in lines:
                self._offset = self._data.index(b"\n", self._offset) + 1
            self._offset += len(encode(last))
        self._index = index
        return self._offset
