"""The clerk's page for the parcel file and the other layers."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import Role
from casework.acts.forms import digest_of
from casework.cases.models import reads_notes
from casework.jobs.models import Job
from casework.pages import bind
from casework.village.models import OfficeChange
from drawings.sandbox import Unreadable
from permits.land.forms import ColumnsForm, LayerForm
from permits.land.loading import layers_in, load_layer
from permits.land.models import Layer, ParcelChange

Kind = Layer.Kind


def _match_columns(request: SignedInRequest, form: LayerForm) -> HttpResponse:
    """Ask which of the uploaded file's columns are which, and start the load once that is confirmed."""
    kind, document = form.cleaned_data["kind"], form.cleaned_data["file"]
    is_confirmed = "load" in request.POST and not request.FILES
    columns = ColumnsForm(kind, layers_in(document), request.POST if is_confirmed else None)
    if not columns.is_valid():
        context = {"form": columns, "upload": form, "title": f"Check the columns of {document}"}
        return render(request, "permits/land/columns.html", context)
    chosen = columns.cleaned_data
    arguments = {
        "kind": kind,
        "part": chosen["part"],
        "columns": {name: chosen[name] for name in columns.wanted},
        "mends": chosen["mends"],
        "smaller": chosen.get("smaller", False),
    }
    job = load_layer.start(
        digest_of([document.pk, arguments]), document=document.pk, by=request.user.pk, **arguments
    )
    return redirect(reverse("parcel_layers", query={"job": job.token}))


@transaction.atomic
def _remove(request: SignedInRequest) -> HttpResponse:
    layer = get_object_or_404(Layer, kind=request.POST["remove"].replace("\0", ""), in_use=True)
    message = f"Removed the {layer.kind} of {layer.file_name}."
    OfficeChange.objects.create(by=request.user, text=message)
    layer.delete()
    messages.success(request, message)
    return redirect("parcel_layers")


@allow(Role.CLERK)
def layers(request: SignedInRequest) -> HttpResponse:
    """List the layers in use and the changes that they show, and take a file to load."""
    if "remove" in request.POST:
        return _remove(request)
    form = bind(request, LayerForm)
    if form.is_valid():
        try:
            return _match_columns(request, form)
        except Unreadable as why:
            form.add_error("file", f"{why} Nothing was changed.")
    job = Job.objects.filter(name=load_layer.run.__name__).order_by("id").last()
    changes = ParcelChange.objects.filter(reads_notes(request.user, "application__case"), settled_on=None)
    context = {
        "title": "Parcels and map layers",
        "form": form,
        "job": job if job and (not job.has_ended or str(job.token) == request.GET.get("job")) else None,
        "layers": Layer.objects.filter(in_use=True).order_by("kind"),
        "changes": changes.select_related("application__case").defer("application__working_data")[:200],
    }
    return render(request, "permits/land/layers.html", context)
