"""Starts the command as a process of its own, and tells which processes still live."""

import sys

import psutil


def command(*arguments):
    return [sys.executable, "-m", "inspector", *map(str, arguments)]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
