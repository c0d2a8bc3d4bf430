"""Text from a language model at an address that the user names. Each answer is asked for once."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import openai
from tqdm import tqdm

from sign_translation.common.atomic import write_json
from sign_translation.common.errors import InputError
from training.translation.data.clip import Clip, words_of
from training.translation.data.config import LanguageModel

KEY_VARIABLE = "SIGN_LLM_API_KEY"  # our own, so that no key goes to an address it is not meant for
_TIMEOUT_S = 300
_RETRIES = 8  # after a rate limit or a fault of the server, for as long as it asks to wait
_REASONING = re.compile(r".*</think>", re.DOTALL)  # some servers leave its opening tag out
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
        answer = _answer(client, settings, _INSTRUCTIONS[task], question, cache)
        return replace(clip, words=words_of(answer), model_written=True)

    with openai.OpenAI(
        base_url=str(settings.url),
        api_key="unused",  # or the library would take OPENAI_API_KEY
        timeout=_TIMEOUT_S,
        max_retries=_RETRIES,
        http_client=openai.DefaultHttpxClient(follow_redirects=False),
    ) as client:
        return [rewrite(clip) for clip in tqdm(clips, "language model", unit="clip", disable=None)]


def _answer(
    client: openai.OpenAI, settings: LanguageModel, instruction: str, question: str, cache: Path
) -> str:
    request = settings.model_dump(exclude={"url"}, exclude_none=True)
    request["messages"] = [
        {"role": "system", "content": instruction},
        {"role": "user", "content": question},
    ]
    about = json.dumps([str(client.base_url), request])
    file = cache / f"{hashlib.sha256(about.encode()).hexdigest()[:24]}.json"
    if not file.exists():
        write_json(file, {"request": request, "answer": _ask(client, request)})
    return json.loads(file.read_bytes())["answer"]


def _ask(client: openai.OpenAI, request: dict[str, Any]) -> str:
    url = client.base_url
    try:
        choice = client.chat.completions.create(**request, extra_headers=_headers()).choices[0]
        answer = _REASONING.sub("", choice.message.content or "", count=1).strip()
    except openai.APIError as error:
        explanation = " ".join(error.message.split())
        raise InputError(f"{url}: {explanation:.400}; the answers so far are kept") from None
    except (json.JSONDecodeError, LookupError, TypeError, AttributeError):
        raise InputError(f"{url}: the answer is no chat completion") from None
    if choice.finish_reason in ("length", "content_filter") or "<think>" in answer:
        raise InputError(
            f"{url}: an answer was cut off ({choice.finish_reason}), and is not kept; "
            "raise language_model.max_tokens or the server's limit"
        )
    if not answer or "\n" in answer:
        raise InputError(f"{url}: the model did not answer with one sentence: {answer!r:.100}")
    return answer


def _headers() -> dict[str, Any]:
    """Nothing that the environment holds for OpenAI's own service is sent."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    return {
        "Authorization": f"Bearer {key}" if key else openai.Omit(),
        "OpenAI-Organization": openai.Omit(),
        "OpenAI-Project": openai.Omit(),
    }
