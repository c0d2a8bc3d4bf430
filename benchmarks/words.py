"""Claims and words on the twelve Intel videos, alone and in pairs side by side."""

from typing import Any

from sign_turntaking.core.events import Action
from test.support import footage


def measure() -> dict[str, Any]:
    videos = footage.intel_videos()
    alone: dict[str, Any] = {}
    paired: dict[str, list[str]] = {}
    for video in videos:
        events = footage.converse(footage.track(footage.held(footage.read_clip(video))))
        readings = [final.reading for final in footage.finals(events)]
        alone[video.stem] = {
            "claims": len(footage.decisions(events, Action.CLAIM)),
            "said": [reading.text for reading in readings],
            "understood": [reading.understood for reading in readings],
        }
    for pair in zip(videos[:6], videos[6:], strict=True):
        frames = footage.track(footage.held(footage.side_by_side(*map(footage.read_clip, pair))))
        said = footage.words_by_side(frames)
        paired |= {video.stem: words for video, words in zip(pair, said, strict=True)}
    return {
        "one_claim": sum(result["claims"] == 1 for result in alone.values()),
        "right": sum(result["said"] == [word] for word, result in alone.items()),
        "misquoted": sum(r["said"] != [word] and any(r["understood"]) for word, r in alone.items()),
        "side_by_side_one_yield": sum(len(said) == 1 for said in paired.values()),
        "side_by_side_right": sum(said == [word] for word, said in paired.items()),
        "alone": alone,
        "side_by_side": paired,
    }
