"""`python -m benchmarks.demo_picture docs/demo.webp`: the live demo, filmed in Chromium."""

import base64
import io
import re
import subprocess
from bisect import bisect
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image

from sign_turntaking.cli.shell import new_app, run_app
from test.support.browser import browser_page
from test.support.harness import executable
from test.support.processes import Process

_SIZE, _RATE_HZ, _QUALITY = (717, 420), 10, 35

Paintings = list[tuple[float, bytes]]  # each with its time

app = new_app("Film the visitor's screen during the live demo. The machine should be idle.")


@app.command()
def main(out: Path) -> None:
    """Write the visit as an animated WebP, at its real speed."""
    write(film(), out)


def film() -> Paintings:
    """From the page's first "Hello" to its last."""
    paintings: Paintings = []
    with browser_page() as page, TemporaryDirectory() as results:
        chromium = page.context.new_cdp_session(page)

        def keep(painted: Any) -> None:
            paintings.append((painted["metadata"]["timestamp"], base64.b64decode(painted["data"])))
            chromium.send("Page.screencastFrameAck", {"sessionId": painted["sessionId"]})

        command = [str(executable("sign-turntaking")), "demo", "--live", "--out", results]
        with Process(command, stdout=subprocess.PIPE, text=True) as demo:
            assert demo.stdout
            addresses = (re.search(r"http://\S+", line) for line in demo.stdout)
            page.goto(next(filter(None, addresses))[0])
            page.wait_for_selector("[data-turn=idle]")
            chromium.on("Page.screencastFrame", keep)
            chromium.send("Page.startScreencast", {"format": "jpeg", "quality": 95})
            page.wait_for_selector("[data-turn=robot]")
            page.wait_for_selector("[data-turn=idle], [data-turn=down]")
            page.wait_for_timeout(300)
            chromium.send("Page.stopScreencast")
            print(demo.stdout.read(), end="")
        if demo.returncode:
            raise SystemExit(demo.returncode)
    return paintings


def write(paintings: Paintings, out: Path) -> None:
    times = [t for t, _ in paintings]
    shown = (
        paintings[bisect(times, t) - 1][1] for t in np.arange(times[0], times[-1], 1 / _RATE_HZ)
    )
    first, *others = (Image.open(io.BytesIO(data)).resize(_SIZE) for data in shown)
    options = {"duration": 1000 // _RATE_HZ, "quality": _QUALITY, "minimize_size": True}
    first.save(out, "WEBP", save_all=True, append_images=others, **options)


if __name__ == "__main__":
    run_app(app)
