"""The rule `cronjob-overlap`."""

from samples import by_rule, job


def test_jobs_that_may_overlap():
    found = by_rule("cronjob-overlap", job(kind="CronJob"))
    assert found == ["note cronjob-overlap[unbounded] dust"]


def test_jobs_that_may_not():
    found = by_rule("cronjob-overlap", job(kind="CronJob", concurrencyPolicy="Forbid"))
    assert found == []


def test_a_job_with_a_deadline_ends_in_time():
    bounded = job(kind="CronJob")
    bounded["spec"]["jobTemplate"]["spec"]["activeDeadlineSeconds"] = 60
    assert by_rule("cronjob-overlap", bounded) == []
