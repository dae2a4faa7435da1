"""A file as the text that a person searches, and the way back from its characters to the file's bytes."""

from vaulttui.common.text import decode, encode
from vaulttui.syntax.lines import with_line_feeds
from vaulttui.syntax.spans import text_start


class SearchedText:
    """It has no BOM, and each line ends in a line feed alone, so that `$` and `.` mean the same in every file."""

    def __init__(self, data: bytes) -> None:
        data = with_line_feeds(data)
        self._data, self._offset, self._index = data, text_start(data), 0
        self.text = decode(data[self._offset :]).replace("\r\n", "\n")
        self._has_crlf = b"\r\n" in data

    def offset(self, index: int) -> int:
        """Ask in rising order, and all cost one pass."""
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
