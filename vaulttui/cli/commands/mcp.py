"""Define `vaulttui mcp`."""

import gc
from importlib.util import find_spec

import click

from vaulttui import SettingsError, find_vault
from vaulttui.cli.options import vault_option
from vaulttui.cli.output import print_remark
from vaulttui.common.text import one_line
from vaulttui.common.translation import tr, use_language


@click.command()
@click.option("--allow-writes", is_flag=True, help="Apply the tools' writes at once, instead of proposing them.")
@vault_option
def mcp(allow_writes: bool, vault: str | None) -> None:
    """Serve the vault to an agent, over MCP on standard input and output.

    \b
    Example:
      claude mcp add vaulttui -- vaulttui mcp --vault ~/notes
    """
    if find_spec("mcp") is None:
        raise SettingsError(
            tr("The MCP server needs the `mcp` extra, which is not installed."),
            tr("In vaulttui's source folder, run: pip install '.[mcp]'"),
        )
    root = find_vault(vault, writing=True)
    from vaulttui.mcp.server import serve

    if allow_writes:
        print_remark(tr("Serving {root}. Writes are applied at once.", root=one_line(str(root))))
    else:
        print_remark(tr("Serving {root}. Writes are proposed for review.", root=one_line(str(root))))
    use_language("en")  # An agent reads the rest.
    gc.enable()
    serve(root, allow_writes=allow_writes)
