"""ELAN tiers that say what was asked, answered and decided. They are for people to read."""

from sign_turntaking.core.events import Outcome, Question
from sign_turntaking.core.question_kinds import KINDS
from sign_turntaking.outputs.dialogue_log import Attempt
from sign_turntaking.outputs.transcript import Transcript
from sign_turntaking.recordings.elan import Tier


def dialogue_tiers(transcript: Transcript) -> dict[str, Tier]:
    """An answer spans its question, and a reason lasts until the next decision."""
    span, attempts, decisions = transcript.span, transcript.attempts(), transcript.decisions
    times = [*(decision.t for decision in decisions), transcript.frame.t]
    spans = {
        "visits": [span(v.start, v.end, f"visit {v.id}") for v in transcript.dialogue.visits],
        "questions": [span(a.start, a.answer.t, question_text(a.question)) for a in attempts],
        "answers": [span(a.start, a.answer.t, _answer_text(a)) for a in attempts],
        "reasons": [
            span(decision.t, end, f"{decision.verb}: {decision.reason}")
            for decision, end in zip(decisions, times[1:], strict=True)
        ],
    }
    return {name: Tier(tuple(each)) for name, each in spans.items()}


def question_text(question: Question) -> str:
    """The options of a spelled question are other people's names or numbers."""
    kind = KINDS[question.kind]
    options = () if kind.is_spelled else kind.options(question)
    allowed = ", ".join(options) or question.kind.name.lower()
    return " ".join([*question.prompt.split(), f"[{allowed}]"])


def _answer_text(attempt: Attempt) -> str:
    answer = attempt.answer
    text = answer.answer
    if answer.outcome != Outcome.ANSWERED:
        outcome = answer.outcome.name.lower().replace("_", " ")
        text = f"{outcome}: {answer.answer or answer.message}"
    return f"{text} (by touch)" if answer.touched else text
