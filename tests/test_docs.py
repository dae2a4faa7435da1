import re
import tomllib

import click

from tests.references import DOCS, command_contexts, pages
from vaulttui import Workspace
from vaulttui.tui.keyboard.keys import KEYS


def test_the_generated_references_are_current():
    assert {name: (DOCS / name).read_text("utf-8") for name in pages()} == pages()


def test_every_command_has_an_example():
    assert [each.command_path for each in command_contexts() if "Example" not in each.command.help] == []


def test_every_flag_is_on_the_commands_page():
    _, shared, *sections = re.split(r"(?m)^## ", pages()["commands.md"])
    for context, section in zip(command_contexts(), sections, strict=True):
        if "[APPROVAL]" in section:
            section += re.search("APPROVAL stands for .*", shared)[0]
        options = [each for each in context.command.params if isinstance(each, click.Option) and not each.hidden]
        assert [each.opts for each in options if max(each.opts, key=len) not in section] == []


def test_no_key_has_two_meanings():
    keys = [key for keys, _, _ in KEYS.values() for key in keys.split(",")]
    assert len(keys) == len(set(keys))


def test_the_manual_has_no_broken_link():
    findings = Workspace(DOCS.parent).report(codes={"E4", "V2"}, activity_days=0).findings
    assert [finding for finding in findings if finding.path.startswith(("docs/", "README"))] == []


def test_the_readme_leads_to_every_page():
    readme = (DOCS.parent / "README.md").read_text("utf-8")
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name}" not in readme] == []


def test_the_architecture_names_every_layer_and_only_files_that_exist():
    project = DOCS.parent
    named = set(re.findall(r"`([a-z_0-9/]+(?:/|\.py))`", (DOCS / "architecture.md").read_text("utf-8")))
    present = [
        f"/{path.relative_to(project).as_posix()}/"
        for top in ("vaulttui", "tests")
        for path in (project / top).rglob("*")
    ]
    assert [name for name in named if not any(f"/{name.rstrip('/')}/" in path for path in present)] == []

    contracts = tomllib.loads((project / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    layers = " | ".join(contracts[0]["layers"]).split(" | ")
    assert [layer for layer in layers if not {f"{layer}/", f"{layer}.py"} & named] == []
