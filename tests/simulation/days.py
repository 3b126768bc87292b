"""The model's calendar, counted one day at a time."""

from datetime import timedelta

DAY = timedelta(days=1)


def nth(day, month, weekday, n):
    return (day.month, day.weekday(), (day.day + 6) // 7) == (month, weekday, n)


def shared_holiday(day):
    memorial = day.month == 5 and day.weekday() == 0 and day.day > 24
    return memorial or nth(day, 1, 0, 3) or nth(day, 9, 0, 1) or nth(day, 11, 3, 4)


def falls_on(day, *dates):
    """Return whether the day is one of these dates, or the Monday after one that is a Sunday."""
    return any((d.month, d.day) in dates for d in ([day, day - DAY] if day.weekday() == 0 else [day]))


def office_open(day):
    eve = (day.month, day.day) in ((12, 24), (12, 31))
    return not (day.weekday() > 4 or eve or shared_holiday(day) or falls_on(day, (1, 1), (7, 4), (12, 25)))


def business_days(day, count):
    while count:
        day += DAY
        count -= office_open(day)
    return day


def rolled(day):
    """Return the day, or the next one that is no weekend or legal holiday."""
    election = day.year % 2 == 0 and (nth(day, 8, 1, 2) or nth(day - DAY, 11, 0, 1))
    fixed = falls_on(day, (1, 1), (6, 19), (7, 4), (11, 11), (12, 25))
    holiday = election or fixed or shared_holiday(day) or nth(day, 2, 0, 3) or nth(day, 10, 0, 2)
    return rolled(day + DAY) if day.weekday() > 4 or holiday else day
