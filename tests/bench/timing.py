"""Run a program, and measure its time and its peak memory."""
import os
import subprocess
import time
from collections import deque
from dataclasses import dataclass


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def run(command: list[str], keep_output: bool = True) -> Run | None:
    """None if the command is not there or fails, as a peer that is not installed does.

    A child's peak memory is never less than this process's, so only the last line of its output is kept.
    """
    start = time.perf_counter()
    try:
        process = subprocess.Popen(command, stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL,
                                   stderr=subprocess.DEVNULL, text=True)
    except FileNotFoundError:
        return None
    output = "".join(deque(process.stdout or [], maxlen=1))
    _, status, usage = os.wait4(process.pid, 0)
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output) if status == 0 else None
