"""What the rules about a missing file share: their suggestions and their fixes."""

from collections.abc import Callable, Iterator
from datetime import date
from typing import ClassVar

from vaulttui.audit import fixes
from vaulttui.audit.finding import Finding, by_cause, identities
from vaulttui.audit.rules.links._keeping_text import group_by_keep_text
from vaulttui.audit.rules.links._suggestions import SuggestingDetail, SuggestingRule
from vaulttui.audit.suggestions.ranking import Suggestion
from vaulttui.common.paths import fold, folder_of, is_hidden, is_media, name_of, stem_of, telling_endings, without_md
from vaulttui.common.translation import tr
from vaulttui.requests.offers import Offer, Option, Question
from vaulttui.requests.options import file_option, file_options
from vaulttui.requests.request import Request


class MissingFile(SuggestingDetail, frozen=True):
    in_json: ClassVar[tuple[str, ...]] = ("target",)
    target: str

    def sentence(self) -> str:
        return tr('No file is named "{target}"', target=self.target)

    def label(self) -> str:
        return self.target


def _target(finding: Finding) -> str:
    return finding.detail_as(MissingFile).target


def _name(finding: Finding) -> str:
    return stem_of(_target(finding))


class MissingTargetRule(SuggestingRule):
    """A rule whose findings have a `MissingFile`."""

    def suggestions(self, finding: Finding) -> list[Suggestion]:
        return self.scope.suggester.files_for(_target(finding), with_templates=self.may_mean_a_template(finding))

    def may_mean_a_template(self, finding: Finding) -> bool:
        """Tell whether a setting names the file, or a query looks for it among the templates."""
        return is_hidden(finding.path) or self.model.conventions.obsidian.is_among_templates(_target(finding))

    def repointing(self, findings: list[Finding], suggestion: Suggestion) -> Request:
        if suggestion.path.endswith("/"):
            return fixes.RepointAtFolder(identities(findings), suggestion.path)
        groups = group_by_keep_text(findings, _name, suggestion, self.scope.suggester.index.prose)
        return fixes.together(
            [fixes.Repoint(identities(group), suggestion.path, keep_text) for keep_text, group in groups.items()]
        )

    def name_of(self, suggestion: Suggestion, finding: Finding) -> str:
        folder = name_of(folder_of(suggestion.path))
        if folder and fold(suggestion.name) == fold(stem_of(_target(finding))):
            return f"{folder}/{suggestion.name}"
        return suggestion.name

    def what_to_pick(self, findings: list[Finding], likely: list[Option]) -> tuple[str, Question]:
        question = Question(tr("Which file was meant?"), lambda: file_options(self.model, first=likely))
        return tr("Pick a file…"), question

    def creating(self, findings: list[Finding]) -> Iterator[Offer]:
        if self.profile.takes_blank_notes:
            yield from _creating(findings)

    def offers(self, findings: list[Finding]) -> Iterator[Offer]:
        yield from self.mending(findings)
        yield self._picking(findings, self.shared_suggestions(findings))
        yield from self.creating(findings)

    def urgent_offer(self, open_findings: Callable[[str], list[Finding]]) -> Offer | None:
        """For the links that a rename outside the app has left behind."""
        model = self.model
        if not model.renames:
            return None
        sources = model.graph.naming(key for old in model.renames for key in model.resolver.keys_of(old))
        broken = [finding for source in sorted(sources) for finding in open_findings(source)]
        repairs = []
        for group in by_cause(broken):
            paths = self.scope.suggester.history.seen_renamed(_target(group[0]))
            if len(paths) == 1 and self.may_mean_a_file(group[0]):
                repairs.append((group, Suggestion(paths[0])))
        if not repairs:
            return None
        label = tr(
            "A rename outside left {count:,} link behind|A rename outside left {count:,} links behind",
            count=sum(len(group) for group, _ in repairs),
        )
        return Offer("fix", label, lambda: self.repaired(repairs))

    def may_mean_a_file(self, finding: Finding) -> bool:
        return True

    def _picking(self, findings: list[Finding], suggestions: list[Suggestion]) -> Offer:
        def picked(path: str) -> Request:
            suggested = (each for each in suggestions if each.path == path)
            return self.repointing(findings, next(suggested, Suggestion(path)))

        likely = [file_option(self.model, each.path, each.why()) for each in suggestions]
        if len({option.label for option in likely}) < len(likely):
            endings = telling_endings(option.value for option in likely)
            likely = [option._replace(label=without_md(endings[option.value])) for option in likely]
        label, question = self.what_to_pick(findings, likely)
        return Offer("pick", label, picked, [question])


def _creating(findings: list[Finding]) -> Iterator[Offer]:
    notes = {target for target in {finding.cause for finding in findings} if not is_media(target)}
    waiting = [finding for finding in findings if finding.cause in notes]
    if not waiting:
        return
    name = _target(waiting[0]) if len(notes) == 1 else ""
    yield Offer(
        "create",
        tr("Create it|Create all {count:,} notes", count=len(notes)),
        lambda: fixes.CreateTargets(identities(waiting), str(date.today()), name),
        covers=identities(waiting) if len(waiting) < len(findings) else None,
    )
