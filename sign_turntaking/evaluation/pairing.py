"""Which ELAN file belongs to which recording."""

from pathlib import Path

from sign_translation.common.errors import InputError
from sign_turntaking.recordings.sources import is_recording


def pair_with_references(
    recording: Path, reference: Path | None
) -> tuple[dict[Path, Path], dict[str, str]]:
    """Each recording with its ELAN file, and those of a folder that have none."""
    if not recording.exists():
        raise InputError(f"{recording}: no such file")

    def reference_of(path: Path) -> Path:
        if reference and not reference.is_dir():
            return reference
        return (reference or path.parent) / f"{path.name if path.is_dir() else path.stem}.eaf"

    # Storage files with no metadata are one bag's parts, unless each has its own reference.
    one_recording = (recording / "metadata.yaml").exists() or (
        is_recording(recording) and reference_of(recording).is_file()
    )
    if recording.is_file() or one_recording:
        return {recording: reference_of(recording)}, {}
    if reference and not reference.is_dir():
        raise InputError(f"{reference}: a folder of recordings needs a folder of references")
    found = [path for path in sorted(recording.iterdir()) if is_recording(path)]
    pairs = {path: reference_of(path) for path in found if reference_of(path).exists()}
    if not pairs:
        raise InputError(f"{recording}: holds no recording with an ELAN file of the same name")
    return pairs, {
        path.name: f"no {reference_of(path).name}" for path in found if path not in pairs
    }
