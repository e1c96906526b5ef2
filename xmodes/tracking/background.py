"""Log runs from a process of its own.

MLflow then loads on another core while the run starts, cannot bring the run down, and outlives it
if it is killed, to say so in the store.
"""

import gc
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from xmodes.tracking.folder import Run, describe_failure


class BackgroundLog:
    """The handle on that process."""

    def __init__(self) -> None:
        self._used = False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # out of reach of Ctrl-C
        )

    def send(self, folder: Path, upload: bool) -> None:
        """Ask for a run's present state to be logged."""
        self._used = True
        assert self._process.stdin
        with suppress(BrokenPipeError):  # `close` reports it
            self._process.stdin.write(f"{json.dumps([str(folder), upload])}\n".encode())

    def close(self) -> str:
        """Wait until all is logged. Return what went wrong, if anything did."""
        if not self._used:
            self._process.kill()
        problem = self._process.communicate()[0].decode().strip()
        return problem or ("its process was stopped" if self._used and self._process.returncode else "")


def _serve() -> None:
    gc.disable()  # a third of MLflow's import is spent collecting nothing
    from xmodes.tracking.store import Store
    from xmodes.tracking.sync import close_orphans, sync_run

    store = None
    sent: dict[str, bool] = {}
    for line in sys.stdin:
        if store is None:
            store = Store.from_environment()
            close_orphans(store)
            gc.freeze()
            gc.enable()
        folder, sent[folder] = json.loads(line)
        sync_run(store, Run(folder), sent[folder])
    # The command has ended, in whatever way.
    for folder, upload in sent.items():
        assert store
        sync_run(store, Run(folder), upload, stopped=True)


if __name__ == "__main__":
    try:
        _serve()
    except Exception as error:
        print(describe_failure(error), flush=True)
    os._exit(0)  # the command is waiting, and tearing MLflow down takes a while
