import math


def plus_or_minus(margin: float) -> str:
    """In percentage points, rounded up."""
    return f"±{math.ceil(1000 * margin) / 10:.1f}"


def percent(chance: float, places: int = 1) -> str:
    """Never rounded to 0% or 100% when it is not."""
    step = 10.0**-places
    if 0 < 100 * chance < step / 2:
        return f"<{step:.{places}f}%"
    if 100 - step / 2 <= 100 * chance < 100 - 1e-10:
        return f">{100 - step:.{places}f}%"
    return f"{100 * chance:.{places}f}%"
