"""Checked, frozen groups of settings, as found in configs, model cards and node parameters."""

from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from sign_translation.common.errors import InputError

S = TypeVar("S", bound="Settings")

_A_NUMBER = "write a number, such as 2"
_ADVICE = {  # by pydantic's type of error
    "int_parsing": "write a whole number, such as 2",
    "float_parsing": "write a number, such as 2 or 0.5",
    "string_type": 'write one text in quotation marks, such as "no" or "yes, no, help"',
}


class Settings(BaseModel):
    """Each field is declared once, with its unit in the name, its range and its description."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, protected_namespaces=()
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_slips(cls, values: Any) -> Any:
        """An unknown key, and YAML's yes or no for a number, which would count as 1 or 0."""
        for key, value in values.items() if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", str(key), list(cls.model_fields)))
            kind = cls.model_fields[key].annotation
            if isinstance(value, bool) and kind in (int, float, int | None, float | None):
                raise ValueError(f"{key}: {_A_NUMBER}, not yes, no, true or false")
        return values

    @classmethod
    def parse(cls: type[S], values: object, source: object) -> S:
        """Validate `values`, or raise an `InputError` that names `source` and the first fault."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(str(part) for part in fault["loc"])
            cause = _ADVICE.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
            if fault["type"] not in ("value_error", "missing"):
                cause += f", not {fault['input']!r:.60}"
            raise InputError(": ".join(filter(None, [str(source), place, cause]))) from None


def unknown(kind: str, name: str, known: list[str]) -> str:
    """Say that `name` is not in `known`, and what may have been meant."""
    close = get_close_matches(name.lower(), known, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known)}"
    return f"unknown {kind} {name!r}; {hint}"
