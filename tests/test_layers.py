"""Imports point one way, and each framework is known in one place."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "xmodes"
SOURCES = [path for path in sorted(PACKAGE.rglob("*.py")) if path.parent != PACKAGE or path.stem[0] != "_"]

# From the bottom up. A module belongs to the first entry that its name starts with.
LAYERS = [
    ["core"],
    ["errors"],
    ["options", "tables", "drawing", "numerics"],
    ["registry", "learner", "classifier", "regressor", "evaluation"],
    ["gaze", "regression"],
    ["tracking"],
    ["contract"],
    ["cli"],
]


def place(module):
    for height, entries in enumerate(LAYERS):
        for entry in entries:
            if f"{module}.".startswith(f"xmodes.{entry}."):
                return height, entry
    raise AssertionError(f"{module} is in no layer")


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)


def imports(node):
    """What a module imports when it runs, which leaves out the imports for type checking."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


EDGES = [(name_of(path), used) for path in SOURCES for used in imports(ast.parse(path.read_text("utf-8")))]


def test_a_module_imports_only_from_its_own_part_and_from_lower_layers():
    ours = [(user, used) for user, used in EDGES if used.startswith("xmodes.") and "__version__" not in used]
    assert ours
    assert [(a, b) for a, b in ours if place(a) != place(b) and place(a)[0] <= place(b)[0]] == []


@pytest.mark.parametrize(
    ("library", "homes"),
    [
        ("hydra", {"cli"}),
        ("omegaconf", {"cli"}),
        ("mlflow", {"tracking"}),
        ("matplotlib", {"figures", "drawing"}),
    ],
)
def test_a_framework_is_known_in_one_place(library, homes):
    users = {user for user, used in EDGES if used.split(".")[0] == library}
    assert users
    assert {user for user in users if not homes & set(user.split("."))} == set()
