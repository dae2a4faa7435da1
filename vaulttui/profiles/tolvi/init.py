"""Make a repository vault."""

import re

import msgspec

from vaulttui.common.errors import Exists, Invalid
from vaulttui.common.paths import slugify
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.profiles.tolvi import documents
from vaulttui.requests.request import Request


class InitVault(Request, tag="init", frozen=True):
    workspace: str

    def title(self) -> str:
        """Word the request for the history and for review, by the workspace's name."""
        return tr("Make the vault of {workspace}", workspace=self.workspace)

    def stage(self, draft: Draft) -> None:
        """Add `.vault-meta.json` and the three document folders to the draft.

        Raise `Exists` if it is a vault already.
        """
        if draft.exists(documents.META_FILE):
            raise Exists(tr("{folder} is a vault already.", folder=draft.root), tr("Nothing was changed."))
        meta = documents.Meta(self.workspace, documents.EMBEDDING_MODEL, documents.SCHEMA_VERSION)
        draft.write(documents.META_FILE, msgspec.json.format(msgspec.json.encode(meta), indent=2) + b"\n")
        draft.log.new_folders += documents.FOLDERS.values()
        draft.report |= {"vault": str(draft.root), "workspace": self.workspace}


def workspace_name(given: str | None, origin: str, folder: str) -> str:
    """Make the slug that is each decision's `repo`: from the name given, else git's remote, else the folder."""
    remote = re.split(r"[/:\\]", origin.strip().rstrip("/\\").removesuffix(".git").rstrip("/"))[-1]
    if given is not None:
        source = given
    elif slugify(remote):
        source = remote
    else:
        source = folder
    name = slugify(source)
    if not name:
        hint = tr("Give one with --workspace: {rule}.", rule=documents.slug_rule())
        raise Invalid(tr("No workspace name can be made of {source!r}.", source=source), hint)
    return name
