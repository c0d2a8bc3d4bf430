"""Whether the frame rate that a file states can be believed."""

from sign_translation.common.errors import InputError
from sign_turntaking.core.stamps import MAX_RATE_HZ


def is_possible(fps: float) -> bool:
    return 0 < fps <= MAX_RATE_HZ


def wrong_rate(stated_fps: float) -> str:
    """What to say of a file that states an impossible rate, or with 0 none."""
    stated = f"{stated_fps:.0f} fps, which cannot be right" if stated_fps else "no frame rate"
    return f"states {stated}; give the true rate, as in --fps 30"


def check_given(fps: float) -> None:
    if not is_possible(fps):
        raise InputError(f"fps {fps:g}: give a frame rate above 0 and up to {MAX_RATE_HZ}")
