"""A simulated cohort that views a drawn face. It shows the method; it is no evidence about autism."""

import numpy as np
import pandas as pd

WIDTH, HEIGHT = 700, 500
#           left eye    right eye   nose        mouth       forehead    anywhere
PLACES = [[295, 205], [405, 205], [350, 275], [350, 350], [350, 130], [350, 250]]
SPREADS = [[22, 16], [22, 16], [20, 24], [30, 15], [45, 22], [130, 95]]
SHARES = {"ASD": [0.18, 0.15, 0.26, 0.19, 0.08, 0.14], "TD": [0.23, 0.24, 0.21, 0.16, 0.05, 0.11]}
LIKENESS = 40  # how closely a viewer follows its group's shares


def simulate_cohort(
    n_positive: int = 29, n_negative: int = 58, n_trials: int = 24, n_fixations: int = 24, seed: int = 0
) -> pd.DataFrame:
    """Return simulated fixations as `read_fixations` would. The defaults are the size of Liu et al.'s data.

    The group "ASD" looks less at the eyes than "TD". Each viewer has its own shares, pace and
    calibration error, so the groups overlap. `n_fixations` is the mean for a trial.
    """
    rng = np.random.default_rng(seed)
    viewers = []
    for number, group in enumerate(["ASD"] * n_positive + ["TD"] * n_negative):
        shares = rng.dirichlet(LIKENESS * np.array(SHARES[group]))
        pace = rng.lognormal(0, 0.12)
        trial = np.repeat(np.arange(n_trials), 1 + rng.poisson((n_fixations - 1) * pace, n_trials))
        place = rng.choice(len(PLACES), len(trial), p=shares)
        x, y = (rng.normal(np.array(PLACES)[place], np.array(SPREADS)[place]) + rng.normal(0, 7, 2)).T
        columns = {
            "subject": f"simulated_{number + 1:03}",
            "group": group,
            "stimulus": (trial + 1).astype(str),
            "trial": number * n_trials + trial,
            "x": x.clip(0, WIDTH).round(1),
            "y": y.clip(0, HEIGHT).round(1),
            "duration": rng.lognormal(np.log(250 / pace), 0.4, len(trial)).round(),
        }
        viewers.append(pd.DataFrame(columns))
    return pd.concat(viewers, ignore_index=True)


def drawn_face() -> np.ndarray:
    """Return the face that the simulated cohort views, as grey levels."""
    from PIL import Image, ImageDraw

    picture = Image.new("L", (WIDTH, HEIGHT), 255)
    pen = ImageDraw.Draw(picture)
    pen.ellipse((215, 60, 485, 430), fill=232, outline=70, width=3)
    for x, y in PLACES[:2]:
        pen.ellipse((x - 28, y - 14, x + 28, y + 14), fill=255, outline=50, width=3)
        pen.ellipse((x - 10, y - 10, x + 10, y + 10), fill=50)
        pen.arc((x - 36, y - 42, x + 36, y), 205, 335, fill=50, width=4)
    pen.line([(347, 230), (332, 292), (350, 299), (368, 292)], fill=70, width=3, joint="curve")
    pen.arc((295, 305, 405, 362), 25, 155, fill=50, width=4)
    return np.asarray(picture)
