"""Tell the order and the age of what is stored, under a clock that may step back or leap ahead."""

from typing import NamedTuple

DAY_NS = 86400 * 10**9
_LEAP_DAYS = 7  # A pause that is longer than this may be a leap of the clock.
_SLOWDOWN = 10**6


class Moment(NamedTuple):
    """Say when something was stored. Moments sort by `order_ns`, which never steps back."""

    order_ns: int
    clock_ns: int

    def followed_at(self, clock_ns: int) -> "Moment":
        """Make the moment of the next thing stored, at the time `clock_ns`. It always sorts after this one.

        Its order is the clock's time, if that is later. An order that is ahead of the clock still grows with it, so
        that the writes of two machines interleave as they happened. It grows far more slowly, so that the clock catches
        up.
        """
        step = max(1, (clock_ns - self.clock_ns) // _SLOWDOWN)
        return Moment(max(clock_ns, self.order_ns + step), clock_ns)


BEGINNING = Moment(0, 0)


def trusted_now(clocks: list[int], now: int, days: int) -> int:
    """Give the time from which to count back an age limit of `days`, so that a clock leap expires nothing at once.

    `clocks` are the times at which the history's entries were stored, oldest first. A long pause and a leap of the
    clock look alike, so neither counts until it has lasted for a day: until then, the last time before it is given.
    """
    lasting = [clock for clock in clocks if clock < now - DAY_NS]
    if lasting and now - lasting[-1] > min(days, _LEAP_DAYS) * DAY_NS:
        return lasting[-1]
    return now


def corrected_dates(clocks: list[int], dates: list[int], now: int) -> list[int]:
    """Put right the wrong `dates` of things that were stored at these `clocks`, oldest first.

    One that is in the future, or whose clock was behind an earlier one, gets the latest date that it can truly have:
    that of the next.
    """
    wrong, latest_clock = set(), 0
    for at, clock in enumerate(clocks):
        if clock < latest_clock or clock > now or dates[at] > now:
            wrong.add(at)
        else:
            latest_clock = clock
    corrected = [*dates, now]
    for at in sorted(wrong, reverse=True):
        corrected[at] = corrected[at + 1]
    return corrected[:-1]
