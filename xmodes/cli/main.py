"""The xmodes command. Each subcommand imports what it needs only when it is called."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from xmodes import __version__
from xmodes.errors import InputError, suggestion

HYDRA_COMMANDS = {
    "classify": "tell two groups apart by where they look",
    "regress": "predict a value from a table or from images, and explain each prediction",
    "predict": "score new subjects or samples with a run's model",
}
EXAMPLES = """examples:
  xmodes classify                          one run on the built-in simulated cohort
  xmodes classify -m 'learner=glob(*)' data.path=fixations.csv data.positive=ASD
  xmodes regress data=table data.path=table.csv data.target=age
  xmodes predict model=runs/FOLDER data.path=new.csv
  xmodes classify --help                   every option of a command
"""


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        "xmodes",
        description="Find where two groups differ, and why a sample got its prediction.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"xmodes {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in HYDRA_COMMANDS.items():
        commands.add_parser(name, help=summary)

    def add(name: str, handler: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        command.set_defaults(handler=handler)
        return command

    inspect = add(
        "inspect", "inspection.inspect", "show what is understood of a gaze file, folder or pattern"
    )
    inspect.add_argument("path")
    inspect.add_argument("options", nargs="*", metavar="data.KEY=VALUE", help="as for xmodes classify")
    ui = add("ui", "store.ui", "serve MLflow on 127.0.0.1, and print a link to the table of runs")
    ui.add_argument("--port", type=int, help="by default 5000, or a free one if that is taken")
    sync = add("sync", "store.sync", "log to MLflow whatever it lacks")
    sync.add_argument("folders", nargs="*", metavar="FOLDER", help="where to look for runs; by default runs/")
    sync.add_argument(
        "--upload", action="store_true", help="send models, reports and tables to a remote server"
    )
    add("list", "methods.list_methods", "show the methods, their parameters and where each came from")
    check = add("check", "methods.check", "run the contract tests on a method")
    check.add_argument("names", nargs="*", metavar="NAME", help="by default every method")
    return parser, list(commands.choices)


def _dispatch(arguments: list[str]) -> int:
    parser, commands = _parser()
    if arguments and arguments[0] in HYDRA_COMMANDS:
        from xmodes.cli.session import run_command

        return run_command(arguments[0], arguments[1:])
    if arguments and not arguments[0].startswith("-") and arguments[0] not in commands:
        raise InputError(f"There is no command {arguments[0]!r}. {suggestion(arguments[0], commands)}")
    options = vars(parser.parse_args(arguments or ["--help"]))
    module, function = options.pop("handler").split(".")
    return getattr(import_module(f"xmodes.cli.{module}"), function)(**options)


def _interrupt(number: int, frame: object) -> None:
    raise KeyboardInterrupt(number)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    signal.signal(signal.SIGTERM, _interrupt)
    try:
        return _dispatch(list(sys.argv[1:] if arguments is None else arguments))
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt as interrupt:
        sys.stdout.flush()
        os._exit(128 + next(iter(interrupt.args), signal.SIGINT))  # without waiting for folds still at work
    finally:
        gc.freeze()  # spares a last, long collection at exit
