"""What goes into the stages and comes out of them. Times are image stamps, in seconds."""

from dataclasses import dataclass
from enum import IntEnum

from sign_translation.reading import Reading, Sign
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame, Signer

ROBOT = -1  # in place of a signer's id


@dataclass(frozen=True, eq=False)
class Pictures:
    """One per camera, or None for a camera that has none at this time."""

    t: float
    images: tuple[Image | None, ...]


@dataclass(frozen=True, eq=False)
class Crops:
    """One signer's, for a translation model that reads pictures."""

    t: float
    signer: int
    pictures: dict[str, Image]  # by part


@dataclass(frozen=True)
class Darkness:
    """Whether the camera has too little light. It is given when it changes."""

    too_dark: bool


@dataclass(frozen=True)
class RobotActive:
    active: bool


@dataclass(frozen=True)
class RobotKeypoints:
    signer: Signer


class QuestionKind(IntEnum):
    ANYTHING = 0
    CHOICE = 1
    YES_NO = 2
    NUMBER = 3
    SPELLING = 4

    @property
    def is_spelled(self) -> bool:
        return self in (QuestionKind.NUMBER, QuestionKind.SPELLING)


@dataclass(frozen=True)
class Question:
    """What the robot expects. It holds for each turn that is claimed until the next `Question`."""

    kind: QuestionKind = QuestionKind.ANYTHING
    options: tuple[str, ...] = ()  # "toilet|bathroom" is one option of two signs
    prompt: str = ""
    id: int = 0
    is_open: bool = True  # false says that the question has ended
    list_withheld: bool = False  # it has a list of names, which is left out of `options`

    @property
    def expected(self) -> QuestionKind:
        return self.kind if self.is_open else QuestionKind.ANYTHING


class GestureKind(IntEnum):
    WAVE = 0
    NOD = 1
    SHAKE = 2


@dataclass(frozen=True)
class Gesture:
    t: float
    gesture: GestureKind
    signer: int
    start: float
    end: float


@dataclass(frozen=True)
class SignerPrediction:
    id: int
    p_signing: float
    p_now: float
    p_future: float
    bins: tuple[float, ...]

    @property
    def p_more(self) -> float:
        """How likely they are to sign in the three nearer bins.

        `p_now` cannot say this: it is a share, and so about a half when both will be silent.
        """
        return max(self.bins[:3])


@dataclass(frozen=True)
class Prediction:
    t: float
    signers: tuple[SignerPrediction, ...]


RESUMES_WITHIN_S = 1.0  # from a claim to the signing that shows it to have come too early


class Action(IntEnum):
    LISTEN = 0
    CLAIM = 1
    CONTINUE = 2
    GIVE_WAY = 3
    REPAIR = 4


@dataclass(frozen=True)
class Turn:
    id: int
    signer: int
    start: float
    end: float


@dataclass(frozen=True)
class Decision:
    t: float
    action: Action
    reason: str
    turn: Turn | None = None
    yields: bool = False
    next_signer: int | None = None

    @property
    def completes_turn(self) -> bool:
        """A CLAIM, or a YIELD between two observed signers."""
        return self.yields and self.action != Action.GIVE_WAY


class Holder(IntEnum):
    NOBODY = 0
    PERSON = 1
    ROBOT = 2


class Framing(IntEnum):
    NOBODY = 0
    READY = 1
    TOO_CLOSE = 2
    TOO_FAR = 3
    HANDS_CUT_OFF = 4
    TOO_DARK = 5
    NOT_UPRIGHT = 6
    HANDS_UNREADABLE = 7


@dataclass(frozen=True)
class Floor:
    t: float
    holder: Holder
    signer: int | None
    framing: Framing
    partner: int | None = None  # from their arrival until their departure


@dataclass(frozen=True)
class Translation:
    t: float
    signer: int
    turn_id: int
    final: bool
    start: float
    end: float
    language: str
    reading: Reading
    continues: int = 0  # the id of a turn that was claimed too early, and is included in this one

    @property
    def signs(self) -> tuple[Sign, ...]:
        """Each sign in order, with its gloss, start, end and confidence."""
        return self.reading.signs


Report = Darkness | Question | RobotActive | RobotKeypoints  # these have no stamp of their own
Input = Pictures | Frame | Report
Event = Frame | Crops | Report | Prediction | Decision | Floor | Gesture | Translation
