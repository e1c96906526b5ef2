import io

import numpy as np
import pytest
from matplotlib import rc_context

from xmodes.drawing import STYLE


def draw_all(result):
    with rc_context(STYLE):
        figures = {name: picture.draw() for name, picture in result.pictures.items()}
        figures["confidence"].savefig(io.BytesIO(), dpi=20)
    return figures


def test_a_chosen_sample_is_drawn_with_its_truth_and_confidence(run, images):
    name = "s7.nii.gz" if images["data"] == "volumes" else "s7.png"
    result = run(**images, explain=name, corruption="occlude")
    figures = draw_all(result)
    assert ("landmarks" in figures) == (images["data"] == "volumes")
    first, second = figures["confidence"].axes[:2]
    assert name in first.get_title()
    assert (
        f"predicted {result.tables['predictions'].prediction[7]:z.{result.model.target.decimals}f}"
        in first.get_title()
    )
    if images["data"] != "volumes":
        confidence = result.tables["confidence"].query("sample == @name").select_dtypes("number").iloc[0]
        opacity = second.collections[0].get_facecolors()[:, 3]
        np.testing.assert_allclose(opacity, 0.8 * (1 - confidence), atol=0.01)


def test_a_value_just_below_zero_is_captioned_without_a_sign(run, rows):
    rows.loc[0, "y"] = -1e-9
    figure = run(path=rows, regressor="air", explain="0").pictures["confidence"].draw()
    assert "true 0" in figure.axes[1].get_title("left")


@pytest.mark.parametrize("n_copies", [1, 10])
def test_a_tables_weights_are_drawn(run, rows, n_copies):
    rng = np.random.default_rng(0)
    table = rows.assign(**{f"$x_{i}_$": rng.normal(size=60) for i in range(4 * n_copies)})
    result = run(path=table, regressor="air", corruption="swap")
    (axis,) = draw_all(result)["weights"].axes
    shown = axis.lines[0].get_ydata() if axis.lines else [bar.get_width() for bar in axis.patches]
    np.testing.assert_allclose(shown, result.tables["weights"].weight)


def test_the_scenes_weights_are_drawn_beside_the_true_ones(run):
    axes = draw_all(run("scene", n_samples=30))["weights"].axes
    assert [axis.get_title() for axis in axes[:3]] == ["Mean image", "Learned weights", "True weights"]
