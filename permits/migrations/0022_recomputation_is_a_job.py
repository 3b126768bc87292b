from django.db import migrations


def queue_waiting_plans(apps, schema_editor):
    """Give each recomputation that has no results a job, in the same place in the queue."""
    jobs = apps.get_model("jobs", "Job").objects
    waiting = apps.get_model("permits", "Recomputation").objects.filter(try_at__isnull=False)
    for pk in list(waiting.order_by("id").values_list("pk", flat=True)):
        run = waiting.get(pk=pk)  # one at a time, since the inputs can be large
        jobs.create(
            name="recompute_plan",
            key=run.digest,
            arguments={"digest": run.digest, "inputs": run.inputs or {}},
            asked_at=run.asked_at,
            try_at=run.try_at,
            attempts=run.attempts,
            gives_way=not run.has_case,
        )


def unqueue_waiting_plans(apps, schema_editor):
    """Put each waiting job's inputs back on its recomputation, which would otherwise look finished."""
    jobs = apps.get_model("jobs", "Job").objects.filter(name="recompute_plan")
    for job in jobs.filter(try_at__isnull=False).iterator(1):
        apps.get_model("permits", "Recomputation").objects.filter(digest=job.key).update(
            inputs=job.arguments["inputs"], try_at=job.try_at, attempts=job.attempts, has_case=not job.gives_way
        )
    jobs.delete()


class Migration(migrations.Migration):
    dependencies = [("jobs", "0003_job_gives_way"), ("permits", "0021_one_subject_model")]
    operations = [
        migrations.RunPython(queue_waiting_plans, unqueue_waiting_plans),
        migrations.RemoveField("recomputation", "inputs"),
        migrations.RemoveField("recomputation", "try_at"),
        migrations.RemoveField("recomputation", "has_case"),
        migrations.RemoveField("recomputation", "attempts"),
        migrations.RemoveField("recomputation", "percent"),
    ]
