"""Timing on one core. Import this first, so that no library has made its threads yet."""

import os
import time

if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def in_turns(*contenders, rounds=5):
    """The median of each one's figures. They take turns, so that all meet the same noise."""
    from numpy import median

    figures = [[contender() for contender in contenders] for _ in range(rounds)]
    return median(figures, axis=0).tolist()
