# What the rule checker of each release's prometheus-operator accepts. The format is that of releases.yaml.

functions:  # experimental ones are left out, as OpenShift does not turn them on
- names: [abs, absent, absent_over_time, avg_over_time, ceil, changes, clamp, clamp_max, clamp_min, count_over_time,
          day_of_month, day_of_week, days_in_month, delta, deriv, exp, floor, histogram_quantile, hour, idelta, increase,
          irate, label_join, label_replace, last_over_time, ln, log10, log2, max_over_time, min_over_time, minute, month,
          predict_linear, present_over_time, quantile_over_time, rate, resets, round, scalar, sgn, sort, sort_desc, sqrt,
          stddev_over_time, stdvar_over_time, sum_over_time, time, timestamp, vector, year]
  why: In Prometheus 2.29.
- {names: [holt_winters], until: "4.18", why: Prometheus 3 renames it and makes it experimental.}
- {names: [acos, acosh, asin, asinh, atan, atanh, cos, cosh, deg, pi, rad, sin, sinh, tan, tanh], since: "4.10", why: In 2.32.}
- {names: [day_of_year], since: "4.12", why: The checker has it from Prometheus 2.39.}
- {names: [histogram_count, histogram_fraction, histogram_sum], since: "4.13", why: In Prometheus 2.42.}
- {names: [histogram_stddev, histogram_stdvar], since: "4.15", why: In Prometheus 2.48.}
- {names: [histogram_avg], since: "4.16", why: In Prometheus 2.52.}

syntax:
- {names: [atan2], since: "4.10", why: The operator is in Prometheus 2.32.}
- {names: [quoted-matcher-names], since: "4.16", why: A selector may quote a name from Prometheus 2.51.}
- {names: [quoted-grouping-names], since: "4.20", why: 'So may "by" and its like, by Prometheus 3.5.'}
- {names: [durations-are-numbers], since: "4.18", why: Either may stand for the other from Prometheus 2.54.}
- {names: [any-name], since: "4.21", why: The webhook is told to take any UTF-8 as a name.}

template_functions:
- names: [and, call, eq, ge, gt, html, index, js, le, len, lt, ne, not, or, print, printf, println, slice, urlquery]
  why: Go's own.
- names: [args, externalURL, first, graphLink, humanize, humanize1024, humanizeDuration, humanizePercentage,
          humanizeTimestamp, label, match, pathPrefix, query, reReplaceAll, safeHtml, sortByLabel, strvalue, tableLink,
          title, toLower, toUpper, value]
  why: In Prometheus 2.29.
- {names: [parseDuration], since: "4.10", why: In Prometheus 2.32.}
- {names: [stripDomain, stripPort], since: "4.11", why: In Prometheus 2.36.}
- {names: [toTime], since: "4.12", why: In Prometheus 2.39.}
- {names: [now, toDuration], since: "4.21", why: In Prometheus 3.7.}

removed_metrics:  # Kubernetes hides a metric one release after it deprecates it, and `last` is the last that serves it
- {names: [etcd_object_counts], instead: apiserver_storage_objects, since: "4.9", last: "4.9", why: Deprecated in Kubernetes 1.22.}
- {names: [apiserver_longrunning_gauge, apiserver_registered_watchers], instead: apiserver_longrunning_requests, since: "4.10", last: "4.10", why: Deprecated in Kubernetes 1.23.}
- {names: [apiserver_dropped_requests_total], instead: apiserver_request_total, since: "4.11", last: "4.11", why: Deprecated in Kubernetes 1.24.}
- {names: [etcd_db_total_size_in_bytes], instead: apiserver_storage_db_total_size_in_bytes, since: "4.13", why: Renamed in Kubernetes 1.26.}
renamed_labels:
- {names: [requestKind], of: apiserver_, instead: request_kind, why: The API server has no such label in any of these releases.}
