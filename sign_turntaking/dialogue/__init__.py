"""Dialogues, which need no ROS.

`protocol` is what they are written against, `guide` leads a visitor through a whole errand, and
`scripted` is a visitor to test them with.
"""

from sign_turntaking.dialogue.guide import Guide, PersonNeededError, Phrases
from sign_turntaking.dialogue.protocol import Dialogue, Guess, Prompt, Result
from sign_turntaking.dialogue.scripted import ScriptedVisitor

__all__ = [  # noqa: RUF022 - by module
    "Dialogue", "Prompt", "Result", "Guess",
    "Guide", "Phrases", "PersonNeededError",
    "ScriptedVisitor",
]  # fmt: skip
