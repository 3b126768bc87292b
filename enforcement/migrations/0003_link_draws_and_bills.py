from django.db import migrations


def link(apps, schema_editor):
    """Each draw was written just before its cost, with the violation's number in its reason."""
    Cost, Entry = apps.get_model("enforcement", "Cost"), apps.get_model("permits", "GuaranteeEntry")
    for violation in apps.get_model("enforcement", "Violation").objects.select_related("case"):
        costs = Cost.objects.filter(violation=violation).order_by("id")
        entries = Entry.objects.filter(
            application=violation.application_id, kind="draw", reason=f"The Village's costs in {violation.case.number}."
        ).order_by("id")
        firsts = {each.sequence: each for each in entries.reverse()}
        for cost, sequence in zip(costs.filter(kind="guarantee"), sorted(firsts)):
            # A pair of which one side was reversed is finished by hand, as it was begun.
            if not (costs.filter(reverses=cost).exists() or Entry.objects.filter(reverses=firsts[sequence]).exists()):
                costs.filter(pk=cost.pk).update(draw=firsts[sequence])
                entries.filter(sequence=sequence).update(drawn_for=violation.case_id)
        if violation.billed_on:
            violation.billed = sum(each.amount for each in costs.filter(on__lte=violation.billed_on))
            violation.save(update_fields=["billed"])


class Migration(migrations.Migration):
    dependencies = [("enforcement", "0002_draws_repairs_and_holders"), ("permits", "0003_draws_repairs_and_holders")]
    operations = [migrations.RunPython(link, migrations.RunPython.noop)]
