"""Durations and timestamps, both held as nanoseconds."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from fractions import Fraction
from functools import partial
from zoneinfo import ZoneInfo

from payload_lint.cel.functions.overload import STANDARD, library, undecided
from payload_lint.cel.values import Failure, Opaque, Undecided, as_int

_SECOND = 10**9
_UNITS = {"ns": 1, "us": 10**3, "\u00b5s": 10**3, "\u03bcs": 10**3, "ms": 10**6, "s": _SECOND}
_UNITS |= {"m": 60 * _SECOND, "h": 3600 * _SECOND}
_TERM = rf"([0-9]{{1,30}}(?:\.[0-9]{{0,30}})?|\.[0-9]{{1,30}})({'|'.join(_UNITS)})"
_TIME = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:[.,](\d+))?(Z|[+-]\d\d:\d\d)", re.ASCII)
_START_OF_YEAR_1 = -62_135_596_800  # in seconds since 1970
_START_OF_YEAR_10000 = 253_402_300_800
ZERO_TIMES = (Opaque("duration", 0), Opaque("timestamp", _START_OF_YEAR_1 * _SECOND))
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CALENDAR_FIELDS: dict[str, Callable[[datetime], int]] = {
    "FullYear": lambda time: time.year,
    "Month": lambda time: time.month - 1,
    "DayOfYear": lambda time: time.timetuple().tm_yday - 1,
    "DayOfMonth": lambda time: time.day - 1,
    "Date": lambda time: time.day,
    "DayOfWeek": lambda time: time.isoweekday() % 7,
    "Hours": lambda time: time.hour,
    "Minutes": lambda time: time.minute,
    "Seconds": lambda time: time.second,
    "Milliseconds": lambda time: time.microsecond // 1000,
}


def duration(text: str) -> Opaque:
    if not re.fullmatch(rf"[-+]?(?:0|(?:{_TERM})+)", text):
        raise Failure(f'"{text}" is not a duration, such as "1h30m"')
    total = sum(int(Fraction(number) * _UNITS[unit]) for number, unit in re.findall(_TERM, text))
    return _duration(-total if text.startswith("-") else total)


def timestamp(text: str) -> Opaque:
    match = _TIME.fullmatch(re.sub(r"T(?=\d:)", "T0", text))  # Go takes an hour of one digit
    try:
        time = datetime.fromisoformat(match[1] + match[3] if match else "")
    except ValueError:
        raise Failure(f'"{text}" is not a time, such as "2030-01-31T12:00:00Z"') from None
    fraction = (match and match[2]) or ""
    seconds = (time - _EPOCH) // timedelta(seconds=1)
    nanoseconds = int(fraction[:9].ljust(9, "0"))
    return _timestamp(seconds * _SECOND + nanoseconds)


def _duration(nanoseconds: int) -> Opaque:
    return Opaque("duration", as_int(nanoseconds))


def _timestamp(nanoseconds: int) -> Opaque:
    if not _START_OF_YEAR_1 <= nanoseconds // _SECOND < _START_OF_YEAR_10000:
        raise Failure("the time is not in the years 1 to 9999")
    return Opaque("timestamp", nanoseconds)


def _calendar_field(name: str, time: Opaque, zone: str = "00:00") -> int:
    in_utc = _EPOCH + timedelta(microseconds=time.content // 1000)
    try:
        return _CALENDAR_FIELDS[name](in_utc.astimezone(_time_zone(zone)))
    except (KeyError, ValueError, OSError, OverflowError):
        raise Undecided from None  # the server may know a zone that this machine does not


def _time_zone(name: str) -> tzinfo:
    offset = re.fullmatch(r"([-+]?)([0-9]{1,2}):([0-9]{2})", name)
    if not offset:
        return ZoneInfo(name)
    span = timedelta(hours=int(offset[2]), minutes=int(offset[3]))
    return timezone(-span if offset[1] == "-" else span)


def _duration_as_text(span: Opaque) -> str:
    if span.content % _SECOND:
        raise Undecided  # Go rounds the fraction
    return f"{span.content // _SECOND}s"


def _in_units(unit: str, span: Opaque) -> int:
    return int(Fraction(span.content, _UNITS[unit]))


_WHOLE_UNITS = {"Hours": "h", "Minutes": "m", "Seconds": "s", "Milliseconds": "ms"}
OVERLOADS = library(
    STANDARD,
    ("duration(string) -> duration", duration),
    ("timestamp(string) -> timestamp", timestamp),
    ("timestamp(int) -> timestamp", lambda seconds: _timestamp(seconds * _SECOND)),
    ("int(duration) -> int", lambda span: span.content),
    ("int(timestamp) -> int", lambda time: time.content // _SECOND),
    ("string(duration) -> string", _duration_as_text),
    ("string(timestamp) -> string", undecided),
    ("+(duration, duration) -> duration", lambda a, b: _duration(a.content + b.content)),
    ("+(timestamp, duration) -> timestamp", lambda a, b: _timestamp(a.content + b.content)),
    ("+(duration, timestamp) -> timestamp", lambda a, b: _timestamp(a.content + b.content)),
    ("-(duration, duration) -> duration", lambda a, b: _duration(a.content - b.content)),
    ("-(timestamp, duration) -> timestamp", lambda a, b: _timestamp(a.content - b.content)),
    ("-(timestamp, timestamp) -> duration", lambda a, b: _duration(a.content - b.content)),
    *((f"timestamp . get{name}() -> int", partial(_calendar_field, name)) for name in _CALENDAR_FIELDS),
    *((f"timestamp . get{name}(string) -> int", partial(_calendar_field, name)) for name in _CALENDAR_FIELDS),
    *((f"duration . get{name}() -> int", partial(_in_units, unit)) for name, unit in _WHOLE_UNITS.items()),
)
