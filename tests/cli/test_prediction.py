"""Which of a training run's data options apply to new data."""

import pytest

from xmodes import InputError
from xmodes.cli.prediction import data_options

TRAINED = {
    "path": "old.csv",
    "positive": "ASD",
    "groups": ["ASD", "TD"],
    "query": "duration > 80",
    "columns": {"x": "px", "group": "dx"},
    "participants": "old_people.csv",
}


def test_new_subjects_need_no_group_and_are_read_alike():
    data = data_options(TRAINED, {"path": "new.csv"})
    assert data == TRAINED | {"path": "new.csv", "participants": None, "columns": {"x": "px"}}


def test_what_is_given_anew_comes_first():
    given = {"path": "new.csv", "participants": "new_people.csv", "query": None, "positive": "ASD"}
    assert data_options(TRAINED, given) == TRAINED | given


@pytest.mark.parametrize(
    ("given", "message"),
    [({"positive": "TD"}, "fixed by the model"), ({"groups": ["TD"]}, "fixed"), ({"qery": ""}, "'query'")],
)
def test_an_option_that_would_do_nothing_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        data_options(TRAINED, given)
