"""Offer to set properties in the notes of some findings."""

from collections.abc import Iterator, Sequence

from vaulttui.audit.finding import Finding, exact_paths
from vaulttui.audit.fixes.missing_properties import FillIn, check_given
from vaulttui.common.errors import Invalid
from vaulttui.common.translation import tr
from vaulttui.refactorings.set_property import SetProperty
from vaulttui.requests.offers import Offer, Question
from vaulttui.requests.options import word_options
from vaulttui.requests.request import Request
from vaulttui.syntax.yaml.values import parse_date
from vaulttui.vault.model import Model
from vaulttui.vault.profile.profile import Profile

_LOOKED_AT = 200  # Of more notes than this, the first tell what to ask.


def value_question(key: str, choices: Sequence[str], *, is_free: bool) -> Question:
    """Ask for a property's value. With `is_free`, or with no choices, any text will do."""
    prompt = tr("A value for {key}", key=key)
    if not choices:
        return Question(prompt, is_free=True)
    return Question(prompt, lambda *_: word_options(choices), is_free)


def offer_to_set_date(key: str, findings: list[Finding], question: Question) -> Offer:
    """Offer to set a property to the date that the user answers."""

    def dated(text: str) -> Request:
        """Make the request that sets the property to the typed date, or raise `Invalid` if it is no date."""
        if not (day := parse_date(text)):
            raise Invalid(tr("Write the date as YYYY-MM-DD."))
        return SetProperty(key, str(day), exact_paths(findings))

    return Offer("pick", tr("Set {key}…", key=key), dated, [question])


def offer_to_set_status(profile: Profile, findings: list[Finding], suggested: str) -> Iterator[Offer]:
    """Offer to set the suggested status, or one that the user picks."""

    def with_status(status: str = suggested) -> Request:
        """Make the request that sets `status` in the findings' notes. A blank one is refused."""
        check_given("status", status)
        return SetProperty("status", status, exact_paths(findings))

    yield Offer("fix", tr("Set status to {status}", status=suggested), with_status)
    question = value_question("status", profile.choices("status", {}), is_free=True)
    yield Offer("pick", tr("Set {key}…", key="status"), with_status, [question])


def offer_to_fill_in(model: Model, findings: list[Finding]) -> Offer:
    """Offer to add the missing properties, asking for those that cannot be inferred."""
    profile = model.profile
    asked: dict[str, list[str]] = {}
    guessed: dict[str, object] = {}
    for finding in findings[:_LOOKED_AT]:
        properties = model.document(finding.path).properties
        guessed = profile.inferred(finding.path, properties, profile.missing(finding.path, properties))
        with_guesses = properties | {key: value or "?" for key, value in guessed.items()}
        for key in profile.missing(finding.path, with_guesses):
            asked.setdefault(key, profile.choices(key, properties | guessed))
    paths = tuple(finding.path for finding in findings)
    inferred_keys = ", ".join(guessed) if len(paths) == 1 else ""

    def filled(*answers: str) -> Request:
        """Make the request that adds the missing properties, given the user's value for each that was asked."""
        return FillIn(paths, dict(zip(asked, answers, strict=True)), profile.name)

    if not asked:
        return Offer("fix", tr("Add the inferred properties"), filled, note=inferred_keys)
    questions = [value_question(key, choices, is_free=profile.takes_any_value) for key, choices in asked.items()]
    note = tr("{keys} inferred", keys=inferred_keys) if inferred_keys else ""
    return Offer("fix", tr("Add them, choosing {keys}…", keys=", ".join(asked)), filled, questions, note)
