"""Explain each error of the Messages API, and what the user can do about it."""

from typing import TYPE_CHECKING, NamedTuple

from vaulttui.common.translation import tr
from vaulttui.profiles.tolvi.settings import key_setting

if TYPE_CHECKING:
    from anthropic import APIStatusError

# An error in mid-stream comes with the status 200, so its type stands for the status that it would have had.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "conflict_error": 409,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "timeout_error": 504,
    "overloaded_error": 529,
}
_SPEND_LIMITS = ("enforced_spend_limit_reached", "contract_spend_limit_reached")  # They come as a rate limit.


class ApiRefusal(NamedTuple):
    cause: str
    what: str
    hint: str


def key_hint() -> str:
    """Word the hint that tells the user where to check the API key: the environment, or the settings."""
    return tr("Check ANTHROPIC_API_KEY, or else {setting}.", setting=key_setting())


def explain_error(error: "APIStatusError", model: str) -> ApiRefusal:
    """Explain an error response of the API: a cause for scripts, what went wrong, and what to do about it."""
    if error.error_code in _SPEND_LIMITS:
        hint = tr("Asking again will not help until it is raised or starts anew. See the Claude Console.")
        return ApiRefusal("billing", tr("The account's spend limit was reached"), hint)
    match _status(error):
        case 400 | 422:
            hint = tr("If it was too long, try --exclude-type. For credit or a spend limit, see the Claude Console.")
            return ApiRefusal("rejected", tr("The API rejected the request"), hint)
        case 401:
            return ApiRefusal("bad_key", tr("The API refused the key"), key_hint())
        case 402:
            hint = tr("Check the account's billing and payment details in the Claude Console.")
            return ApiRefusal("billing", tr("The API cannot bill the account"), hint)
        case 403:
            hint = tr(
                "Check its organization's and workspace's access in the Claude Console. {key_hint}", key_hint=key_hint()
            )
            return ApiRefusal("bad_key", tr("The key is not permitted to do this"), hint)
        case 404:
            return ApiRefusal(
                "not_found", tr("The API has no model {model}", model=model), tr("Check --model and the base URL.")
            )
        case 408 | 499 | 504:
            return ApiRefusal("server", tr("The request timed out or was cut off"), tr("Try again."))
        case 409:
            return ApiRefusal("rejected", tr("The request clashed with another"), tr("Try again."))
        case 413:
            return ApiRefusal(
                "rejected", tr("The request is too large"), tr("Send less, as with --exclude-type session.")
            )
        case 429:
            return ApiRefusal("rate_limit", tr("The API's rate limit was reached"), _waiting_hint(error))
        case 529:
            hint = tr("Try again shortly, or with another --model.")
            return ApiRefusal("overloaded", tr("The API is overloaded"), hint)
        case status if 400 <= status < 500:
            hint = tr("Check ANTHROPIC_BASE_URL and any proxy.")
            return ApiRefusal("rejected", tr("The API rejected the request"), hint)
        case _:
            return ApiRefusal("server", tr("The API failed"), tr("Try again later."))


def _status(error: "APIStatusError") -> int:
    """Give the HTTP status that an error stands for. A stream or a proxy may send it under another."""
    if error.status_code == 200 or error.type in ("rate_limit_error", "overloaded_error"):
        return _STATUS_OF_TYPE.get(str(error.type), 500)
    return error.status_code


def _waiting_hint(error: "APIStatusError") -> str:
    """Word how long to wait after a rate limit, from the response's `retry-after` header if it gives seconds."""
    seconds = error.response.headers.get("retry-after", "")
    if seconds.isdecimal():
        return tr("Try again in {seconds} s.", seconds=seconds)
    return tr("Wait a minute and try again.")
