"""xmodes list and xmodes check."""

import inspect
import traceback

import pandas as pd

from xmodes import registry
from xmodes.cli.console import errors, output, print_table
from xmodes.errors import InputError


def print_plugin_problems() -> None:
    """Show why any plugin is missing."""
    registry.discover()
    for module, trace in registry.failures.items():
        errors.print(
            f"Warning: the plugin {module.rpartition('.')[2]} failed to import, and is left out.\n{trace}"
        )
    for message in registry.clashes.values():
        errors.print(f"Error: {message}")


def list_methods() -> int:
    """Print every method with its parameters and origin."""
    print_plugin_problems()
    for kind in registry.KINDS:
        rows = []
        for name in registry.names(kind):
            method = registry.classes()[name]
            searched = getattr(method, "searched", ())
            parameters = [
                f"{key}={'(searched)' if key in searched else 'null' if value is None else value}"
                for key, value in registry.options(name).items()
                if key != "name"
            ]
            summary = inspect.cleandoc(method.__doc__ or "").partition("\n")[0]
            rows.append((name, registry.origin(method), summary, " ".join(parameters)))
        print_table(pd.DataFrame(rows, columns=[kind, "from", "what it does", "parameters"]), numeric=False)
    return int(bool(registry.clashes))


def check(names: list[str]) -> int:
    """Run the contract tests, and show each failure with its traceback."""
    from xmodes.contract import contract

    print_plugin_problems()
    suites = {name: contract(name) for name in names or registry.names()}
    passed = True
    for name, tests in suites.items():
        failed = []
        for title, test in tests:
            try:
                test()
            except Exception as error:
                failed.append(title)
                detail = error if isinstance(error, InputError) else traceback.format_exc().rstrip()
                output.print(f"FAILED {name}: {title}\n{detail}\n")
        output.print(f"{name}: passed {len(tests) - len(failed)} of {len(tests)} checks")
        passed &= not failed
    return int(not passed)
