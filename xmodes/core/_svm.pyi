import numpy as np

class Path:
    def __init__(
        self,
        features: np.ndarray,
        y: np.ndarray,
        lower: np.ndarray,
        upper: np.ndarray,
        start: np.ndarray,
        pivot: int,
        gamma: float,
    ) -> None: ...
    def advance(self, C: float) -> tuple[np.ndarray, np.ndarray]: ...
