"""Fetching the Public DGS Corpus, once its licence is accepted."""

import csv
import re
from collections.abc import Callable
from pathlib import Path

import lxml.html
import requests
from tqdm import tqdm

from sign_translation.common.atomic import atomic_write
from sign_translation.common.errors import InputError
from training.turntaking.data import dgs

SITE = "https://www.sign-lang.uni-hamburg.de/meinedgs/"
_INDEX_PAGE = "ling/start-name_en.html"
_LICENCE_PAGE = "ling/license_en.html"
_TIMEOUT_S = 60
_TERMS = """\
The Public DGS Corpus belongs to Hamburg University. Its licence allows linguistic research, and
asks for the university's permission for anything else, which includes running a robot. The
licence on its site is the one that binds you: {url}"""


def download(
    folder: Path, selection: dgs.Selection, site: str, consent: Callable[[str], bool]
) -> list[str]:
    """Fetch what is not there yet. `consent` is shown the licence. Returns what the site lacks."""
    site = site.rstrip("/") + "/"
    try:
        with requests.Session() as session:
            session.headers["Accept-Encoding"] = "identity"  # ranges must count the file's bytes
            if not consent(_licence(session, site)):
                raise InputError("the licence was not accepted, so nothing was downloaded")
            page = session.get(site + _INDEX_PAGE, timeout=_TIMEOUT_S)
            page.raise_for_status()
            rows = _index_rows(page.content, page.url)
            _write_index(folder, rows)
            names = [row["id"] for row in rows if not selection.objection(row)]
            files = [
                layout.format(name=name) for name in names for layout in (dgs.ELAN, dgs.OPENPOSE)
            ]
            return [
                file
                for file in tqdm(files, "downloading", unit="file", disable=None)
                if not (folder / file).exists() and not _fetch(session, site + file, folder / file)
            ]
    except requests.RequestException as error:
        raise InputError(
            f"{site}: the download stopped ({error}); run it again to resume"
        ) from None


def _licence(session: requests.Session, site: str) -> str:
    terms = _TERMS.format(url=site + _LICENCE_PAGE)
    page = session.get(site + _LICENCE_PAGE, timeout=_TIMEOUT_S)
    if not (page.ok and page.content.strip()):
        return terms
    lines = lxml.html.document_fromstring(page.content).body.text_content().splitlines()
    return "\n".join(filter(None, map(str.strip, lines))) + "\n\n" + terms


def _index_rows(page: bytes, url: str) -> list[dict[str, str]]:
    rows = []
    format_column = None
    for row in lxml.html.document_fromstring(page or b"<p>").iter("tr"):
        cells = [" ".join(cell.text_content().split()) for cell in row.xpath("td|th")]
        if "Format" in cells:
            format_column = cells.index("Format")
        links = " ".join(row.xpath(".//@href"))
        if found := re.search(r"eaf/([\w-]+)\.eaf", links):
            has = {"a": "_1a1.mp4", "b": "_1b1.mp4", "openpose": "_openpose.json", "eaf": ".eaf"}
            present = {name: part in links for name, part in has.items()}
            if not (present["a"] or present["b"]):  # the page says nothing of cameras
                present |= {"a": True, "b": True}
            if format_column is None or format_column >= len(cells):
                raise InputError(f"{url}: its table has no Format column")
            flags = {name: str(int(value)) for name, value in present.items()}
            rows.append({"id": found[1], "format": cells[format_column], **flags})
    if not rows:
        raise InputError(f"{url}: lists no ELAN files")
    return rows


def _write_index(folder: Path, rows: list[dict[str, str]]) -> None:
    with (
        atomic_write(folder / dgs.INDEX) as temporary,
        temporary.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.DictWriter(file, dgs.INDEX_COLUMNS)
        writer.writeheader()
        writer.writerows(rows)


def _fetch(session: requests.Session, url: str, path: Path) -> bool:
    """The file gets its name only when whole. Until then it grows as .part, beside its version."""
    part, version = (path.with_name(path.name + suffix) for suffix in (".part", ".version"))
    path.parent.mkdir(parents=True, exist_ok=True)
    headers = {}
    if part.exists() and version.exists():
        headers["Range"] = f"bytes={part.stat().st_size}-"
        if version.read_text():
            headers["If-Range"] = version.read_text()
    with session.get(url, headers=headers, stream=True, timeout=_TIMEOUT_S) as response:
        if response.status_code == requests.codes.not_found:
            return False
        if response.status_code == requests.codes.range_not_satisfiable and headers:
            part.unlink()
            return _fetch(session, url, path)
        response.raise_for_status()
        resumed = response.status_code == requests.codes.partial_content
        with part.open("ab" if resumed else "wb") as file:
            version.write_text(
                response.headers.get("ETag", response.headers.get("Last-Modified", ""))
            )
            # urllib3 raises if fewer bytes come than were announced.
            file.writelines(response.iter_content(1 << 14))
    part.replace(path)
    version.unlink()
    return True
