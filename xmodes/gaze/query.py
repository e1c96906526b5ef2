"""`data.query`: keep the fixations that match a condition."""

import ast
import re

import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from xmodes.errors import InputError

_EXAMPLE = "Write a condition such as \"race == 'own' and duration > 80\"."


class Query:
    """A condition in pandas' syntax, and the columns that it names."""

    def __init__(self, text: str) -> None:
        self.text = str(text).strip()
        self._quoted = {f"_{at}": name for at, name in enumerate(re.findall("`([^`]*)`", self.text))}
        stand_ins = iter(self._quoted)
        plain = re.sub("`[^`]*`", lambda _: next(stand_ins), self.text)
        try:
            # In pandas, & and | bind as loosely as the words do.
            self._nodes = list(
                ast.walk(ast.parse(plain.replace("&", " and ").replace("|", " or "), mode="eval"))
            )
        except SyntaxError:
            raise InputError(f"data.query {self.text!r} cannot be read. {_EXAMPLE}") from None
        functions = [node.func for node in self._nodes if isinstance(node, ast.Call)]
        self.columns = [self._name(n) for n in self._nodes if isinstance(n, ast.Name) and n not in functions]

    def _name(self, node: ast.Name) -> str:
        return self._quoted.get(node.id, node.id)

    def keep(self, fixations: pd.DataFrame) -> pd.DataFrame:
        """Return the rows that match."""
        self._check_types(fixations)
        try:
            matches = fixations.eval(self.text, engine="python", local_dict={}, global_dict={})
        except Exception as error:
            raise InputError(f"data.query {self.text!r} failed: {error}. {_EXAMPLE}") from None
        if not isinstance(matches, pd.Series) or not is_bool_dtype(matches):
            raise InputError(f"data.query {self.text!r} is neither true nor false for a row. {_EXAMPLE}")
        if not matches.any():
            raise InputError(f"data.query {self.text!r} keeps no fixation. Check its values and their case.")
        return fixations[matches]

    def _check_types(self, fixations: pd.DataFrame) -> None:
        """Refuse to compare text with a number: `stimulus != 9` would keep stimulus '9' without a word."""
        for node in self._nodes:
            sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
            items = [item for side in sides for item in getattr(side, "elts", [side])]
            values = [item.value for item in items if isinstance(item, ast.Constant)]
            for name in [self._name(side) for side in sides if isinstance(side, ast.Name)]:
                numeric = is_numeric_dtype(fixations[name])
                for value in values:
                    if isinstance(value, str) == numeric:
                        holds, fix = ("numbers", value) if numeric else ("text", repr(str(value)))
                        raise InputError(f"data.query: {name!r} holds {holds}. Write {fix!s}, not {value!r}.")
