import re
from pathlib import Path

import textual.widgets

import vaulttui
from vaulttui.tui.base_app import STYLES


def test_every_style_is_for_a_widget_that_exists():
    source = "".join(file.read_text("utf-8") for file in (Path(vaulttui.__file__).parent / "tui").rglob("*.py"))
    known = {*re.findall(r"class (\w+)", source), *textual.widgets.__all__}
    known |= {"ModalScreen", "SelectCurrent", "Toast", "ToastRack"}
    selectors = [line for file in STYLES.glob("*.tcss") for line in re.findall(r".*\{", file.read_text("utf-8"))]
    assert set(re.findall(r"\b[A-Z]\w+", " ".join(selectors))) <= known
