"""`python -m benchmarks.report_picture REPORT PICTURE [MOMENT]` makes the manual's picture."""

import io
from pathlib import Path
from typing import Annotated

import typer
from PIL import Image

from sign_turntaking.cli.shell import new_app, run_app
from test.support.browser import browser_page

app = new_app("Photograph the top of a report.")


@app.command(epilog="Example: python -m benchmarks.report_picture out/report.html docs/report.png")
def main(
    report: Path,
    picture: Path,
    moment: Annotated[str, typer.Argument(help="What follows # in the page's address.")] = "",
) -> None:
    """Save the report's head, player and timeline as a PNG file."""
    with browser_page() as page:
        page.set_viewport_size({"width": 1200, "height": 1200})
        page.goto(f"{report.resolve().as_uri()}#{moment}")
        page.locator("#panel dd").first.wait_for()
        page.evaluate("scrollTo(0, 0)")
        page.wait_for_timeout(1000)  # nothing says when the plot and a video have been painted
        box = page.locator("#viewer").bounding_box()
        clip = {"x": 0, "y": 0, "width": 1200, "height": box["y"] + box["height"] + 16}
        shot = page.screenshot(clip=clip)
    Image.open(io.BytesIO(shot)).quantize(256, Image.Quantize.FASTOCTREE).save(
        picture, optimize=True
    )


if __name__ == "__main__":
    run_app(app)
