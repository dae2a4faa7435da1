"""Sum up a plan's edits in words."""

from collections import Counter
from collections.abc import Iterator

from vaulttui.common.translation import tr
from vaulttui.storage.plan import Plan


def edit_counts(plan: Plan) -> Iterator[str]:
    """Word how many edits a plan has, and how many of those are in queries and in settings."""
    counts = Counter(edit.group for edit in plan.edits)
    yield tr("{count:,} edit|{count:,} edits", count=len(plan.edits))
    if counts["queries"]:
        yield tr("{count:,} in a query|{count:,} in queries", count=counts["queries"])
    if counts["settings"]:
        yield tr("{count:,} in a setting|{count:,} in settings", count=counts["settings"])
