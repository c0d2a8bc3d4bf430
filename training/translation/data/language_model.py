"""Text from a language model at an address that the user names. Each answer is asked for once."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import requests
from tqdm import tqdm

from sign_translation.common.atomic import write_json
from sign_translation.common.errors import InputError
from training.translation.data.clip import Clip, words_of
from training.translation.data.config import LanguageModel

KEY_VARIABLE = "SIGN_LLM_API_KEY"  # our own, so that no key goes to an address it is not meant for
_TIMEOUT_S = 120
_STYLE = "Answer with the sentence alone, on one line, in lower case and without punctuation."
_INSTRUCTIONS = {
    "fill": "You are given sign language glosses and their translation, in which some words were "
    "replaced by placeholders. Replace each placeholder by what the glosses say, and change "
    f"nothing else. {_STYLE}",
    "translate": "You are given sign language glosses. Translate them into one fluent sentence of "
    f"the spoken language that the glosses are written in. {_STYLE}",
}


def rewritten(clips: Sequence[Clip], task: str, settings: LanguageModel, cache: Path) -> list[Clip]:
    def rewrite(clip: Clip) -> Clip:
        question = f"Glosses: {' '.join(clip.glosses)}"
        if task == "fill":
            question += f"\nTranslation: {clip.text}"
        answer = _answer(settings, _INSTRUCTIONS[task], question, cache)
        return replace(clip, words=words_of(answer), model_written=True)

    return [rewrite(clip) for clip in tqdm(clips, "language model", unit="clip", disable=None)]


def _answer(settings: LanguageModel, instruction: str, question: str, cache: Path) -> str:
    request = {
        "model": settings.model,
        "temperature": 0,
        "messages": [
            {"role": "system", "content": instruction},
            {"role": "user", "content": question},
        ],
    }
    url = f"{str(settings.url).rstrip('/')}/chat/completions"
    file = cache / f"{hashlib.sha256(json.dumps([url, request]).encode()).hexdigest()[:24]}.json"
    if not file.exists():
        write_json(file, {"request": request, "answer": _ask(url, request)})
    return json.loads(file.read_bytes())["answer"]


def _ask(url: str, request: object) -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        response = requests.post(
            url, json=request, headers=headers, timeout=_TIMEOUT_S, allow_redirects=False
        )
        response.raise_for_status()
        answer = response.json()["choices"][0]["message"]["content"].strip()
    except (requests.JSONDecodeError, LookupError, TypeError, AttributeError):
        raise InputError(f"{url}: the answer is no chat completion") from None
    except requests.RequestException as error:
        cause = type(error).__name__ if error.response is None else error.response.status_code
        raise InputError(
            f"{url}: the request failed ({cause}); the answers so far are kept"
        ) from None
    if not answer or "\n" in answer:
        raise InputError(f"{url}: the model did not answer with one sentence: {answer!r:.100}")
    return answer
