import numpy as np
import pytest

import xmodes
from xmodes import registry
from xmodes.errors import InputError


@pytest.fixture(autouse=True)
def _scratch_registry(monkeypatch):
    monkeypatch.setattr(registry, "_methods", registry.classes())


class Mine(xmodes.Regressor):
    def __init__(self, depth=2, sizes=(1, 2), rule=np.mean, random_state=None):
        self.depth, self.sizes, self.rule, self.random_state = depth, sizes, rule, random_state


def test_every_built_in_method_imports():
    assert registry.failures == {}
    assert {"kmeans", "dual_mode_seek", "svm", "air"} <= set(registry.names())


def test_a_registered_class_is_made_by_name_and_its_plain_parameters_are_options():
    xmodes.register("mine")(Mine)
    assert xmodes.make("mine", depth=5).depth == 5
    assert registry.options("mine") == {"name": "mine", "depth": 2, "sizes": (1, 2)}


def test_a_taken_name_is_refused_and_keeps_its_method():
    with pytest.raises(InputError, match="used twice"):
        xmodes.register("air")(Mine)
    assert not isinstance(xmodes.make("air"), Mine)


def test_a_class_may_be_registered_again_as_when_a_cell_is_rerun():
    for _ in range(2):

        @xmodes.register("cell")
        class Cell(Mine):
            pass

    assert registry.lookup("cell") is Cell


class NoDefault(xmodes.Regressor):
    def __init__(self, depth):
        self.depth = depth


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: xmodes.make("kmaens"), "Did you mean 'kmeans'"),
        (lambda: xmodes.make("kmeans", n_word=3), "Did you mean 'n_words'"),
        (lambda: xmodes.register(Mine), "as in @register"),
        (lambda: xmodes.register("my words"), "letters, digits"),
        (lambda: xmodes.register("plain")(dict), "must subclass"),
        (lambda: xmodes.register("needy")(NoDefault), "'depth' a default"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()
