"""The reports' pages and downloads, and the Board's yearly report."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from itertools import chain, islice

from django import forms
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import OFFICE
from casework.exports import csv_download, excel_download
from casework.forms import DayField
from casework.letters.issuing import pdf_download
from casework.localtime import today
from somerset.reports import board
from somerset.reports.forms import PeriodForm
from somerset.reports.tables import REPORTS, Report, Rows, Tally

MOST_ROWS_SHOWN = 100
DOWNLOADS: dict[str, Callable[..., HttpResponseBase]] = {"csv": csv_download, "xlsx": excel_download}


@allow(*OFFICE)
def reports(request: SignedInRequest) -> HttpResponse:
    return render(
        request,
        "somerset/reports/index.html",
        {"reports": REPORTS, "years": range(today().year, today().year - 5, -1)},
    )


def _page_context(chosen: Report, rows: Rows) -> dict[str, object]:
    """Return a report's charts and its first rows, from one reading of the rows."""
    first = list(islice(rows, MOST_ROWS_SHOWN + 1))
    tally = Tally(chosen).read(chain(first, rows))
    return {
        "bars": tally.chart(chosen.by),
        "other_charts": [(replace(chosen, by=by), tally.chart(by)) for by in chosen.also_by],
        "rows": [list(zip(chosen.headings, row, strict=True)) for row in first[:MOST_ROWS_SHOWN]],
        "more": len(first) > MOST_ROWS_SHOWN,
    }


@allow(*OFFICE)
def report(request: SignedInRequest, name: str) -> HttpResponseBase:
    """Show a report for a period, or with `?as=` send it as CSV or Excel."""
    if (chosen := REPORTS.get(name)) is None:
        raise Http404
    first = date(DayField.earliest_year if chosen.on_a_day else today().year, 1, 1)
    form = PeriodForm({"first": first.isoformat(), "last": today().isoformat()} | request.GET.dict())
    if chosen.on_a_day:
        form.fields["first"].widget, form.fields["last"].label = forms.HiddenInput(), "On"
    context: dict[str, object] = {"report": chosen, "title": chosen.title, "form": form}
    if form.is_valid():
        rows, kind = chosen.rows(form.cleaned_data["first"], form.cleaned_data["last"]), request.GET.get("as")
        if kind == "xlsx":
            tally = Tally(chosen)  # its sheets are written after the rows have passed
            return excel_download(
                f"{chosen.title}.xlsx", chosen.headings, map(tally.add, rows), tally.sheets()
            )
        if kind in DOWNLOADS:
            return DOWNLOADS[kind](f"{chosen.title}.{kind}", chosen.headings, rows)
        context |= _page_context(chosen, rows)
    return render(request, "somerset/reports/report.html", context)


@allow(*OFFICE)
def yearly_report(request: SignedInRequest, year: int) -> FileResponse:
    """Send the Village Board's report for a year, as a PDF."""
    if not DayField.earliest_year <= year <= today().year:
        raise Http404
    counts, before = board.counts_for(year), board.counts_for(year - 1)
    figures, period = board.comparisons(year, counts, before), (date(year, 1, 1), date(year, 12, 31))
    context = {
        "years": (year, year - 1),
        "sentences": list(board.sentences(year, figures)),
        "figures": figures,
        "most": max(1, *(max(figure.now, figure.before) for figure in figures)),
        "actions": list(board.board_actions(year)),
        "counts": [(label, counts.get(label, 0), before.get(label, 0)) for label in counts | before],
        "charts": [(REPORTS[name], REPORTS[name].chart(*period)) for name in board.BOARDS_REPORTS],
        "unfinished": year == today().year,
        "year_end": min(period[1], today()),
    }
    return pdf_download(f"Storm water report for {year}", "somerset/letters/yearly_report.html", context)
