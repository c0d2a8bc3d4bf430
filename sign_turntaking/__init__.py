"""Turn-taking and translation for a robot that converses with someone who signs.

    for event in Pipeline(Settings(preset="patient")).run(open_recording(["talk.mp4"])):
        ...

The names in `__all__` are the public API, and docs/python.md describes them. Each is imported when
it is first used, so that importing the package loads no large library.
"""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sign_translation.common.errors import InputError
    from sign_translation.reading import Alternative, Doubt, Reading, Sign, Slot
    from sign_turntaking.conversation.conversation import Conversation
    from sign_turntaking.core.events import (
        Action,
        Answer,
        Button,
        Caption,
        Cause,
        Darkness,
        Decision,
        EndOfInput,
        Event,
        Floor,
        Framing,
        Gesture,
        GestureKind,
        Holder,
        Label,
        LookAt,
        Outcome,
        Pictures,
        Prediction,
        Question,
        QuestionKind,
        RobotActive,
        RobotKeypoints,
        Said,
        SayOutcome,
        SignerPrediction,
        SlotMenu,
        State,
        Status,
        Step,
        Tick,
        Touch,
        Translation,
        Turn,
    )
    from sign_turntaking.core.keypoints import Frame, Hands, Signer
    from sign_turntaking.core.lens import Lens
    from sign_turntaking.dialogue import (
        Dialogue,
        Guess,
        Guide,
        PersonNeededError,
        Phrases,
        Prompt,
        ScriptedVisitor,
    )
    from sign_turntaking.parameters import PipelineSettings as Settings
    from sign_turntaking.pipeline import Pipeline
    from sign_turntaking.recordings.sources import open_recording

# The generated `action`, `msg` and `srv` packages lie in the build's copy of this package.
__path__ = extend_path(__path__, __name__)

__all__ = [  # noqa: RUF022 - by subject
    "Pipeline", "Conversation", "Settings", "open_recording", "InputError",
    "Dialogue", "Prompt", "Guide", "Phrases", "PersonNeededError", "ScriptedVisitor", "Guess",
    "Said", "SayOutcome",
    "Event", "Pictures", "Lens", "Frame", "Signer", "Hands", "Darkness", "Tick", "EndOfInput",
    "RobotActive", "RobotKeypoints",
    "Prediction", "SignerPrediction", "Decision", "Action", "Turn", "Gesture", "GestureKind",
    "Floor", "Holder", "Framing", "LookAt", "Status", "State", "Caption",
    "Translation", "Reading", "Sign", "Slot", "Alternative", "Doubt",
    "Question", "QuestionKind", "SlotMenu", "Label", "Step", "Touch", "Button",
    "Answer", "Outcome", "Cause",
]  # fmt: skip

# In the order of their weight, so that an event class does not load the pipeline.
_HOMES = (
    "sign_translation.common.errors",
    "sign_translation.reading",
    "sign_turntaking.core.keypoints",
    "sign_turntaking.core.events",
    "sign_turntaking.parameters",
    "sign_turntaking.dialogue",
    "sign_turntaking.recordings.sources",
    "sign_turntaking.pipeline",
)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    own_name = "PipelineSettings" if name == "Settings" else name
    homes = map(import_module, _HOMES)
    return next(getattr(home, own_name) for home in homes if hasattr(home, own_name))


def __dir__() -> list[str]:
    return __all__
