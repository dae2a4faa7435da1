"""`--profile`, apart from the other options since its choices cost an import."""

import click

from vaulttui import profile_names

profile_option = click.option(
    "--profile",
    type=click.Choice(profile_names()),
    help="The conventions to hold the vault to, in place of those detected.",
)
