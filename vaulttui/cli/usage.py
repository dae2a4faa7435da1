"""A usage error in the user's language. Click words its own in English only."""

import re

import click

from vaulttui.cli.output import print_error, print_remark
from vaulttui.common.translation import tr


def print_usage_error(error: click.UsageError) -> None:
    if context := error.ctx:
        usage = " ".join([context.command_path, *context.command.collect_usage_pieces(context)])
        print_remark(tr("Usage: {usage}", usage=usage))
        print_remark(tr("`{command} --help` says more.", command=context.command_path) + "\n")
    print_error(_cause(error))


def _cause(error: click.UsageError) -> str:
    if isinstance(error, click.NoSuchOption):
        cause = tr("There is no option {name}.", name=error.option_name)
        if error.possibilities:
            cause += " " + tr("Did you mean {name}?", name=error.possibilities[0])
        return cause
    if isinstance(error, click.BadOptionUsage):
        return tr("{name} lacks its value, or has one that it does not take.", name=error.option_name)
    if isinstance(error, click.BadParameter) and error.param and error.ctx:
        return _parameter_fault(error, error.param.get_error_hint(error.ctx), error.param.type)
    if extra := re.fullmatch(r"Got unexpected extra arguments? \((.*)\)", error.message):  # It has no class of its own.
        return tr("It takes no more arguments: {words}", words=extra[1])
    return error.format_message()


def _parameter_fault(error: click.BadParameter, name: str, kind: object) -> str:
    if isinstance(error, click.MissingParameter):
        return tr("{name} is missing.", name=name)
    if isinstance(kind, click.Choice):
        return tr("{name} takes one of {names}.", name=name, names=", ".join(kind.choices))
    if isinstance(kind, click.IntRange):
        return tr("{name} takes a whole number from {least:,} to {most:,}.", name=name, least=kind.min, most=kind.max)
    return tr("{name} is not valid: {cause}", name=name, cause=error.message)
