"""Define `vaulttui demo`."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from vaulttui import UserSettings, forget_cache
from vaulttui.cli.options import lang_option
from vaulttui.cli.output import print_result
from vaulttui.demo import make_demo


def run_demo(settings: UserSettings) -> None:
    """Run the app on a sample vault in a temporary folder, and leave nothing behind."""
    from vaulttui.cli.launch import run_app  # It loads Textual, which `--help` and `--into` do without.

    with TemporaryDirectory(prefix="vaulttui-") as scratch:
        root = make_demo(Path(scratch) / "pottery")
        run_app(root, settings, keep_cache=False)
        forget_cache(root)


@click.command()
@click.option("--into", metavar="DIR", type=click.Path(path_type=Path), help="Only make the vault, in this new folder.")
@lang_option
def demo(into: Path | None, lang: str | None) -> None:
    """Try the app on a small, messy sample vault, which is removed afterwards.

    \b
    Example:
      vaulttui demo --into /tmp/pottery
    """
    if into is None:
        from vaulttui.cli.launch import settings_for_the_app

        run_demo(settings_for_the_app(lang))
        return

    print_result(str(make_demo(Path(os.path.expanduser(into)))))
