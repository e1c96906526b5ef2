"""The life of one classify, regress or predict command."""

import sys

from xmodes.tracking.background import BackgroundLog

_NO_RUN = {"-h", "--help", "--hydra-help", "-c", "--cfg", "-i", "--info", "-sc", "--shell-completion"}


def run_command(command: str, arguments: list[str]) -> int:
    """Run a Hydra application, with MLflow loading beside it from the first moment."""
    given = dict(argument.partition("=")[::2] for argument in arguments)
    unlogged = given.get("tracking.experiment", "null" if command == "predict" else "") == "null"
    log = None if unlogged or _NO_RUN & given.keys() else BackgroundLog()
    try:
        from xmodes.cli.app import App

        return App(command, arguments, log).run()
    finally:
        if log and (problem := log.close()):
            print(
                f"Warning: MLflow did not get everything ({problem[:300]}). "
                "The run's folder is complete; xmodes sync will log it.",
                file=sys.stderr,
            )
