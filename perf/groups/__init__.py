"""The groups of cases. A new group is a module that defines `GROUP`, and a row here."""

from perf.groups import latency, programs

GROUPS = {
    "programs": programs.GROUP,
    "latency": latency.GROUP,
}
