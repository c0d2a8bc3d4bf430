"""What goes into the stages and comes out of them. Times are image stamps, in seconds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from sign_translation.reading import Doubt, Reading, Sign, Slot
from sign_turntaking.core.image import Image
from sign_turntaking.core.keypoints import Frame, Position, Signer
from sign_turntaking.core.lens import Lens

ROBOT = -1  # in place of a signer's id


@dataclass(frozen=True, eq=False)
class Pictures:
    """One per camera, or None for a camera that has none at this time."""

    t: float
    images: tuple[Image | None, ...]
    lenses: tuple[Lens | None, ...] = ()  # of the cameras that are calibrated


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


class Cause(IntEnum):
    """Why a question got `NO_ANSWER`."""

    NONE = 0
    TIMEOUT = 1
    CANCELLED = 2
    REPLACED = 3
    CAMERA_STOPPED = 4
    NODE_DOWN = 5
    INPUT_ENDED = 6

    @property
    def message(self) -> str:
        return _CAUSES[self]


_CAUSES = {
    Cause.TIMEOUT: "no answer came in time",
    Cause.CANCELLED: "the goal was cancelled",
    Cause.REPLACED: "a new goal replaced it",
    Cause.CAMERA_STOPPED: "no keypoints arrive",
    Cause.NODE_DOWN: "the turn or translation node does not answer",
    Cause.INPUT_ENDED: "the input ended",
}


class QuestionKind(IntEnum):
    ANYTHING = 0
    CHOICE = 1
    YES_NO = 2
    NUMBER = 3
    SPELLING = 4
    SLOTS = 5


@dataclass(frozen=True)
class SlotMenu:
    """One of a question's named menus. `prompt` asks for it alone, and heads its cards."""

    name: str
    options: tuple[str, ...]
    prompt: str = ""
    optional: bool = False  # it has no cards, and nothing waits for it


@dataclass(frozen=True)
class Label:
    """What an option's card shows. With one, an option that has no known sign is for touch only."""

    option: str
    text: str = ""
    icon: str = ""
    picture: str = ""  # the name of a picture or video in the screen's clip folder


@dataclass(frozen=True)
class Step:
    """One step of an errand. The visitor is at the first that is not done."""

    text: str
    icon: str = ""
    done: bool = False


@dataclass(frozen=True)
class Question:
    """What the robot expects. It replaces the open question, and ends with one `Answer`.

    One without a timeout stands until the next, and gets an `Answer` from everyone who gives one.
    """

    kind: QuestionKind = QuestionKind.ANYTHING
    options: tuple[str, ...] = ()  # "toilet|bathroom" is one option of two signs
    prompt: str = ""
    id: int = 0  # 0 takes the next
    is_open: bool = True  # false says that the question has ended, or cancels it
    timeout_s: float = 0.0  # how long the person may take to begin
    visit: int = field(default=0, compare=False)  # whom it is for; 0 is whoever is there or comes
    alphabet: str = ""  # in which its answer is spelled, as the reader says
    list_withheld: bool = False  # it has a list of names, which is left out of `options`
    cause: Cause = Cause.NONE  # if it has ended without an answer
    slots: tuple[SlotMenu, ...] = ()
    labels: tuple[Label, ...] = ()
    range: tuple[int, ...] = ()  # the least and the greatest number, if it has limits
    touch_only: tuple[str, ...] = ()  # the options and commands with no sign, as the reader says
    commands: tuple[Label, ...] = ()  # ways out, such as back or help, under any kind
    signs: tuple[str, ...] = ()  # the prompt as a row of signs
    icon: str = ""  # beside the prompt
    steps: tuple[Step, ...] = ()

    def filled_with(self, said: Iterable[Slot]) -> tuple[Slot, ...]:
        """Each slot in order, as the last of `said` fills it, or else as the last leaves it."""
        slots = {slot.name: Slot(slot.name, "", 0.0, Doubt.UNEXPECTED) for slot in self.slots}
        for slot in said:
            if slot.name in slots and (slot.option or not slots[slot.name].option):
                slots[slot.name] = slot
        return tuple(slots.values())

    @property
    def reports_its_answer(self) -> bool:
        """As a recorded one. A replay comes to that end by itself, so it is no input."""
        return bool(self.timeout_s) and not (self.is_open or self.cause)


NO_QUESTION = Question(is_open=False)
DEFAULT_TIMEOUT_S, MAX_TIMEOUT_S = 15.0, 3600.0


class Button(IntEnum):
    """What has been touched."""

    ANSWER = 0
    COMMAND = 1
    MORE_TIME = 2
    REPLAY = 3
    SLOWER = 4


@dataclass(frozen=True)
class Touch:
    """An answer on a screen. An empty one says that it is being typed.

    Under a question with slots, each touch fills the slot of its option.
    """

    question_id: int = 0  # 0 with an answer is for the open question; without, it only says hello
    answer: str = ""
    button: Button = Button.ANSWER

    @property
    def is_key(self) -> bool:
        return self.button == Button.ANSWER and bool(self.question_id) and not self.answer


@dataclass(frozen=True)
class Show:
    """What the screen is to show while no question is open."""

    text: str = ""
    clip: str = ""
    visit: int = 0  # 0 is the present one
    icon: str = ""
    steps: tuple[Step, ...] = ()


class SayingState(IntEnum):
    STOPPED = 0
    SIGNING = 1
    FINISHED = 2


@dataclass(frozen=True)
class Saying:
    """What the robot signs. On a screen, the owner's video of `text` takes the signs' place."""

    id: int = 0  # it rises with each beginning, a replay's too
    state: SayingState = SayingState.STOPPED
    signs: tuple[str, ...] = ()
    text: str = ""
    speed: float = 1.0

    @property
    def active(self) -> bool:
        return self.state == SayingState.SIGNING and bool(self.signs)


class SayOutcome(IntEnum):
    STOPPED = 0
    FINISHED = 1
    GAVE_WAY = 2
    PERSON_LEFT = 3
    REFUSED = 4


@dataclass(frozen=True)
class Said:
    """How a row of signs has ended. It has the fields of `Say.Result`."""

    outcome: SayOutcome
    shown: int = 0  # how many of its signs were made whole
    spelled: tuple[str, ...] = ()  # its words that have no sign
    message: str = ""  # why it was refused


@dataclass(frozen=True)
class RobotSigning:
    """One frame of what the robot signs, for an avatar or arms."""

    signer: Signer


@dataclass(frozen=True)
class Behaviour:
    """A sign of life of a node that holds dialogues."""

    node: str
    commands: tuple[Label, ...] = ()  # a screen offers them while no question is open


@dataclass(frozen=True)
class Listeners:
    """Whether any behaviour is there to ask questions, and whether any takes every translation."""

    ask: bool = False
    translations: bool = True


@dataclass(frozen=True)
class Playing:
    """Whether the screen plays a video, which counts as the robot's signing."""

    active: bool


@dataclass(frozen=True)
class Tick:
    """So much time has passed without a frame."""

    seconds: float


@dataclass(frozen=True)
class EndOfInput:
    """A recording has ended, with the frame of this stamp."""

    t: float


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
    confidence: float = 1.0  # a wave is found by a rule, and has no other
    looking: bool = True  # they faced the robot meanwhile; only such a nod or shake answers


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
    by_head: bool = field(default=False, compare=False)  # it is a nod or a shake alone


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

    @property
    def verb(self) -> str:
        """The action's name, or YIELD between two observed signers."""
        return "YIELD" if self.yields and self.action == Action.LISTEN else self.action.name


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
    visit: int = 0  # its id, which is never used again; 0 between visits
    looking: bool = False  # the partner is in view and faces the robot


@dataclass(frozen=True)
class LookAt:
    """Where the partner's face is, for the robot's head."""

    t: float
    point: Position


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

    @property
    def is_verdict(self) -> bool:
        """Whether it settles its turn, as is so early on for one that is too long."""
        return self.final or self.reading.doubt == Doubt.TOO_LONG


class Outcome(IntEnum):
    NO_ANSWER = 0
    ANSWERED = 1
    NOT_UNDERSTOOD = 2
    PERSON_LEFT = 3
    REFUSED = 4
    COMMAND = 5


@dataclass(frozen=True)
class Answer:
    """How a question has ended."""

    t: float
    question_id: int
    visit: int
    outcome: Outcome
    answer: str = ""  # only if ANSWERED or COMMAND
    message: str = ""  # why there is no answer
    cause: Cause = Cause.NONE
    touched: bool = False
    slots: tuple[Slot, ...] = ()  # each of the question's; `answer` joins their options
    touch_only: tuple[str, ...] = ()  # as in the question
    # Of the turn or touch that ended it. The message lacks it, as any field that is not compared.
    translation: Translation | None = field(default=None, compare=False)


class State(IntEnum):
    """Of the conversation. The manual draws them."""

    NO_READER = 0
    NO_CAMERA = 1
    EMPTY = 2
    WAITING = 3
    LISTENING = 4
    READING = 5
    RESPONDING = 6
    NO_BEHAVIOUR = 7
    NOT_ASKING = 8


class Caption(IntEnum):
    """What a `Status` says of the visitor's latest turn or touch."""

    NONE = 0
    LETTERS = 1
    UNDERSTOOD = 2
    TOUCHED = 3
    DOUBTED = 4
    FOUND = 5  # the options so far, while the question is still open


@dataclass(frozen=True)
class Status:
    """What the visitor is to be shown. `text` is never a doubted guess, but may be its letters."""

    t: float
    state: State
    caption: Caption = Caption.NONE
    text: str = ""
    doubt: Doubt = Doubt.NONE
    visit: int = 0
    question_id: int = 0  # of the open one
    options: tuple[str, ...] = ()  # those that `text` joins, if it is FOUND or answers slots
    seconds_left: int = 0  # once the open question is about to end for want of an answer


Report = Darkness | Question | RobotActive | RobotKeypoints | Touch  # with no stamp of their own
Input = Pictures | Frame | Report | Tick | EndOfInput
Output = Question | Prediction | Decision | Floor | LookAt | Gesture | Translation | Answer | Status
Event = Frame | Crops | Report | EndOfInput | Output
