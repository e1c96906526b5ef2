import numpy as np
import pytest
from matplotlib.path import Path as Outline

import xmodes

POINTS = np.random.default_rng(0).uniform(0, 100, (2000, 2))
Y = np.arange(2000) % 2
STAR = [(60, 10), (70, 30), (95, 15), (80, 45), (55, 40)]


def fitted(tmp_path, rows):
    (tmp_path / "areas.csv").write_text(f"name,shape,x,y\n{rows}")
    return xmodes.make("aoi", file=str(tmp_path / "areas.csv")).fit(POINTS, Y)


def test_each_point_gets_the_first_area_that_holds_it(tmp_path):
    star = "".join(f"star,polygon,{x},{y}\n" for x, y in STAR)
    learner = fitted(tmp_path, f"box,rectangle,40,70\n,,10,20\noval,Ellipse,20,50\n,,80,90\n{star}")
    x, y = POINTS.T
    inside = [
        (abs(x - 25) <= 15) & (abs(y - 45) <= 25),
        np.hypot((x - 50) / 30, (y - 70) / 20) <= 1,
        Outline(STAR).contains_points(POINTS),
    ]
    assert learner.word_names_ == ["box", "oval", "star", "elsewhere"]
    np.testing.assert_array_equal(learner.predict(POINTS), np.select(inside, range(3), 3))


def test_with_no_file_the_words_are_a_regular_grid():
    centres = xmodes.make("aoi", n_words=17).fit(POINTS, Y).cluster_centers_
    assert len(centres) == 16
    for axis in centres.T:
        np.testing.assert_allclose(np.diff(np.unique(axis)), 95 / 4, atol=0.5)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,elipse,0,0\na,elipse,9,9", "Did you mean 'ellipse'"),
        ("a,rectangle,0,0", "two opposite corners"),
        ("a,rectangle,0,0\na,rectangle,9,", "needs a name, an x and a y"),
        ("a,rectangle,-2,-2\na,rectangle,-1,-1", "Check its units"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, rows, message):
    with pytest.raises(xmodes.InputError, match=message):
        fitted(tmp_path, rows)
