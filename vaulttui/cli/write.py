"""`vaulttui write` and `vaulttui schema`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from vaulttui.cli.approval import Approval, approval_options, name_vault, run_at_once
from vaulttui.cli.options import json_option, read_request, vault_option
from vaulttui.cli.output import say, say_json, tell
from vaulttui.errors import Conflict, Invalid, VaultError
from vaulttui.text import decode, one_line
from vaulttui.vault.locate import existing_folder, find_vault

if TYPE_CHECKING:
    from vaulttui.vault.schema import Field

_PARTLY_DONE = 6


@click.command()
@click.argument("file", required=False)
@click.option("--type", "target_type", metavar="TYPE", help="One of the schema's types.")
@click.option("--domain", "target_domain", metavar="DOMAIN", help="One of the schema's domains.")
@click.option("--slug", metavar="SLUG", help="The file's name: a-z, 0-9 and hyphens.")
@click.option("--folder", "target_folder", metavar="FOLDER", help="An existing folder, if not the type's default.")
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="A tag. Give one or more.")
@click.option("--set", "extra", metavar="KEY=VALUE", multiple=True, help="Another property. VALUE is YAML.")
@click.option("--body", "artifact_body", metavar="TEXT", help="The note's Markdown, without frontmatter.")
@click.option("--body-file", metavar="FILE", help="Read the body from FILE, or from standard input for -.")
@click.option("--companion-path", "companion_source_path", metavar="PATH", help="The raw file that a companion is of.")
@click.option("--companion-body", metavar="TEXT", help="The companion's Markdown.")
@click.option("--log-op", metavar="OP", help="What the log calls it, such as ingest or query.")
@click.option("--log-details", metavar="TEXT", help="One line for the log.")
@click.option("--index-section", metavar="HEADING", help="The heading of index.md to add a bullet under.")
@click.option("--index-subsection", metavar="TEXT", help='The bullet to nest it under, or "" for none.')
@click.option("--index-text", "index_entry_text", metavar="TEXT", help="The bullet's text.")
@click.option("--overwrite-policy", metavar="POLICY", help="If the note exists: fail (default), overwrite or append.")
@click.option("--skill-ref", "known_skill_refs", metavar="NAME", multiple=True, help="A link that need not resolve.")
@click.option("--allow-partial", is_flag=True, default=None, help="Skip a companion or a bullet that has no place.")
@vault_option
@approval_options
def write(file: str | None, vault: str | None, approval: Approval, **flags: Any) -> None:
    """Write a note that the vault's schema accepts, and log it.

    The request is a JSON FILE (- for standard input), or flags, or both.

    \b
    Examples:
      vaulttui write request.json
      vaulttui write --type note --domain baking --slug rye --tag bread \\
        --body-file draft.md --log-op ingest --log-details 'first loaf'
    """
    from vaulttui.changes.seal import check_seal
    from vaulttui.planners.schema_note import note_request
    from vaulttui.planners.schema_note_report import failed_report, outcome_report, report_lines
    from vaulttui.workspace import Workspace

    context = click.get_current_context()
    flags = {name: value for name, value in flags.items() if value not in (None, ())}
    if file is None and not flags:
        raise click.UsageError("Give a JSON file, - for standard input, or the note's fields as flags.")
    try:
        fields = _with_flags({"index_entry": False} if file is None else _read_fields(file), flags)
        workspace = Workspace(_root(vault, fields.get("vault_path")))
        request = note_request(fields, workspace.root)
        if approval.preview or approval.propose:
            context.exit(run_at_once(workspace, request, approval))
        name_vault(workspace)
        workspace.store.check_writable()
        plan = workspace.plan(request)
        if approval.seal is not None:
            check_seal(plan, approval.seal)
        outcome = workspace.apply(plan)
        workspace.save()
        report = outcome_report(outcome)
        exit_code = _PARTLY_DONE if report["status"] == "partial" else outcome.exit_code
    except VaultError as error:
        report, exit_code = failed_report(error), error.exit_code
    if approval.as_json:
        say_json(report)
    else:
        say("\n".join(report_lines(report)))
    if report["errors"] and (approval.as_json or not sys.stdout.isatty()):
        tell(f"error: {one_line(' '.join(error['message'] for error in report['errors']))}", colour="red")
    context.exit(exit_code)


def _read_fields(file: str) -> dict[str, object]:
    try:
        return msgspec.json.decode(read_request(file), type=dict[str, object])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Invalid(f"The request is not a JSON object: {error}.", "See `vaulttui write --help`.") from error


def _with_flags(fields: dict[str, object], flags: dict[str, Any]) -> dict[str, object]:
    from vaulttui.syntax.values import typed_value

    if "body_file" in flags:
        if "artifact_body" in flags:
            raise Invalid("Both --body and --body-file were given.", "Give one of them.")
        flags["artifact_body"] = decode(read_request(flags.pop("body_file")))
    for setting in flags.pop("extra", ()):
        key, equals, value = setting.partition("=")
        if not equals:
            raise Invalid(f"--set {setting} has no value.", "Write --set KEY=VALUE.")
        if isinstance(extra := fields.get("frontmatter_extra") or {}, dict):
            fields["frontmatter_extra"] = extra | {key: typed_value(value) if value else ""}
    if any(name.startswith("index_") for name in flags):
        flags["index_entry"] = True
    return fields | flags


def _root(by_flag: str | None, by_request: object) -> Path:
    if by_request in (None, ""):
        return find_vault(by_flag, writing=True)
    root = existing_folder(str(by_request), "vault_path")
    if by_flag is not None and find_vault(by_flag) != root:
        raise Conflict(f"--vault names {by_flag}, but vault_path names {root}.", "Give only one of them.")
    return root


@click.command()
@vault_option
@json_option
def schema(vault: str | None, as_json: bool) -> None:
    """Print what is understood of the vault's schema document.

    \b
    Example:
      vaulttui schema --vault ~/notes
    """
    from vaulttui.vault.conventions import SCHEMA_FILE
    from vaulttui.vault.schema import load_schema

    understood = load_schema(find_vault(vault))
    universal = list(understood.universal.values())
    by_type = {name: understood.fields_for(name) for name in understood.types}
    if as_json:
        lists = {"types": understood.types, "domains": understood.domains, "universal": universal, "fields": by_type}
        say_json(msgspec.to_builtins({"path": SCHEMA_FILE, **lists}))
        return
    say(f"Schema: {SCHEMA_FILE}")
    _say_fields("Every note", universal)
    for name, fields in by_type.items():
        _say_fields(f"Type {name}", [field for field in fields if field.name == "status" or field not in universal])


def _say_fields(title: str, fields: "list[Field]") -> None:
    say(f"\n{title}", bold=True)
    width = max(len(field.name) for field in fields)
    for field in fields:
        need = "optional" if not field.required else "required, may be empty" if field.may_be_empty else "required"
        say(f"  {field.name:<{width}}  {need}  {' | '.join(field.choices)}".rstrip())
