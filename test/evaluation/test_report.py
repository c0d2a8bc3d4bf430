from contextlib import closing
from copy import copy, deepcopy
from dataclasses import replace

import numpy as np
import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.core.bundled import DEMO_BAG
from sign_turntaking.core.events import Question, QuestionKind
from sign_turntaking.evaluation import skeletons, summary
from sign_turntaking.evaluation.references import Reference
from sign_turntaking.evaluation.report import render_report, videos, videos_of
from sign_turntaking.evaluation.trials import Run, replay
from sign_turntaking.parameters import PipelineSettings
from sign_turntaking.recordings.elan import Span
from sign_turntaking.recordings.video import VideoWriter
from test.support import puppet
from test.support.browser import browser_page
from test.support.needs import skip_without
from test.support.puppet import lowering, resting, signing

HOSTILE = "</script><img src=x onerror=alert(1)> $$x$$ @{y} &amp; #1%"
# Two turns, which the reference takes for one. They lie across the end of the first chunk.
SCRIPT = [None] * 30 * 27 + resting(1) + (signing(1) + lowering() + resting(2)) * 2
FRAMES = [replace(frame, t=frame.t + 1.7e9) for frame in puppet.frames(SCRIPT)]
REFERENCE = Reference({"A": (Span(28_000, 32_300, HOSTILE),), "B": ()}, ())
QUESTION = Question(QuestionKind.YES_NO, prompt=HOSTILE)


@pytest.fixture(scope="module")
def trial():
    return replay(HOSTILE, [QUESTION, *FRAMES], REFERENCE, PipelineSettings(taught_signs=""))


@pytest.fixture(scope="module")
def browser():
    skip_without("browser")
    with browser_page() as page:
        page.set_viewport_size({"width": 1200, "height": 900})
        yield page


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. It may ask for nothing else, and raise no error."""
    faults, file = [], tmp_path / "report.html"

    def on_request(request):
        if not request.url.startswith((file.as_uri(), "data:", "blob:")):
            faults.append(request.url)

    def on_message(message):
        if message.type in ("warning", "error"):
            faults.append(message.text)

    listeners = {
        "request": on_request,
        "console": on_message,
        "pageerror": lambda e: faults.append(e),
    }

    def open_page(html, fragment=""):
        file.write_text(html, encoding="utf-8")
        browser.goto(f"{file.as_uri()}#{fragment}")
        browser.locator("#panel dd").first.wait_for()
        return browser

    for event, listener in listeners.items():
        browser.on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        browser.remove_listener(event, listener)
    assert faults == []


def report_of(runs, pictures=None, **more):
    scores = summary.of_runs(runs) | summary.in_short(runs[-1].trials)
    scores |= {"skipped": {}, "drafts": [], "drafted_turns": [], "best": None, "curve": []} | more
    return render_report(scores, runs, pictures or {})


def wait_for_time(page, t):
    page.locator("#time", has_text=f"{t:.2f} s").wait_for()


def facts(page):
    texts = page.locator("#panel > *").all_text_contents()
    return dict(zip(texts[::2], texts[1::2], strict=True))


def until(page, condition):
    """Playwright's own waiting evaluates a string, which the page's policy forbids."""
    while not page.evaluate(condition):
        page.evaluate("new Promise(requestAnimationFrame)")


def test_an_error_leads_to_its_moment_where_the_panel_says_why_and_text_stays_text(show, trial):
    recorded = replace(trial, transcript=copy(trial.transcript))
    recorded.transcript.waits = []
    recorded.transcript.dialogue = deepcopy(trial.transcript.dialogue)
    recorded.transcript.add(Question(QuestionKind.SPELLING, list_withheld=True))
    runs = [Run("recorded", [recorded]), Run("replay", [trial])]
    page = show(report_of(runs, drafts=[HOSTILE], skipped={HOSTILE: HOSTILE}))
    assert page.locator("[scope=colgroup]").all_inner_texts()[:2] == ["recorded", "replay"]
    assert HOSTILE in page.locator("[role=alert]").text_content()
    assert "list of names" in page.locator(".hint").text_content()

    claim = next(each for each in trial.transcript.decisions if each.completes_turn)
    t = claim.t - FRAMES[0].t
    page.locator("#errors tr", has_text="cut off").locator("a").first.click()
    wait_for_time(page, t)
    shown = facts(page)
    assert shown["Error"].startswith("cut off")
    assert shown["Decision"] == f"CLAIM: {claim.reason}"
    wait = [each for each in trial.transcript.waits if each.t < claim.t][-1]
    assert shown["Waiting for (replay)"] == wait.text
    assert f"below the threshold of {wait.threshold}" in shown["Projection"]
    assert shown["Hands"] in ("lowering", "resting")
    assert shown["Reference"] == HOSTILE
    assert shown["Question"].startswith(HOSTILE)

    page.reload()  # the address alone leads there too
    wait_for_time(page, t)
    plot = page.locator("#timeline").bounding_box()
    page.mouse.move(plot["x"] + plot["width"] * 0.75, plot["y"] + 40, steps=3)  # over the question
    assert HOSTILE in page.locator(".bk-tooltip-content").first.text_content()
    assert page.locator("img").count() == 0


def test_the_timeline_zooms_and_the_player_follows_its_cursor(show, trial):
    page = show(report_of([Run("replay", [trial])]))
    plot = page.locator("#timeline").bounding_box()
    x, y = plot["x"] + plot["width"] * 0.88, plot["y"] + 60
    page.mouse.move(x, y)
    page.mouse.wheel(0, -200)
    until(page, "viewer.timeline.widthS < 30")
    page.mouse.click(x, y)
    until(page, "viewer.t > 28 && viewer.t < 33")
    start = page.evaluate("viewer.timeline.range.start")
    page.mouse.move(x - 400, y)
    page.mouse.down()
    page.mouse.move(x, y, steps=3)
    page.mouse.up()
    until(page, f"viewer.timeline.range.start < {start - 1}")

    page.evaluate("viewer.pick(5)")
    wait_for_time(page, 5)
    assert facts(page)["Question"].startswith(HOSTILE)  # it is open before anyone has come

    page.evaluate("viewer.pick(29.6)")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Shift+ArrowRight")
    wait_for_time(page, 31.6)
    assert facts(page)["Hands"] == "moving"
    assert facts(page)["Signs found"] == "none"  # and not those of the turn before
    (row,) = page.evaluate("viewer.player.people.map((person) => [...person.values])")
    points = FRAMES[round(31.6 * 30)].signers[0].points[skeletons.POINTS]
    drawn, is_seen = np.reshape(row[3:], (-1, 2)), points[:, 3] > 0
    assert drawn[is_seen] / skeletons.STEPS == pytest.approx(points[is_seen, :2], abs=0.002)
    assert (drawn[~is_seen] == skeletons.MISSING).all()

    page.keyboard.press("Space")
    until(page, "viewer.t > 31.8")
    page.keyboard.press("Space")
    assert not page.evaluate("viewer.isPlaying")


def test_an_empty_room_gives_no_table_and_no_skeletons_and_says_what_needs_a_reference(show):
    empty = replay("empty", FRAMES[:30], None, PipelineSettings(taught_signs=""))
    page = show(report_of([Run("replay", [empty])]))
    assert empty.skeletons.chunks == {}
    assert page.locator("table, img").count() == 0
    assert "There is no reference" in page.locator("#figures").text_content()


def test_the_video_is_there_only_on_request_and_shows_the_cursors_picture(show, trial, tmp_path):
    path = tmp_path / "room.mp4"
    with closing(VideoWriter(path)) as writer:
        for index in range(60):
            writer.write(index / 30, np.full((48, 64, 3), 4 * index, np.uint8))
    (video,) = videos_of([DEMO_BAG, path], [], None).values()
    assert videos_of([path], [], None) == {path.name: video}
    runs = [Run("replay", [replace(trial, name="room")])]
    assert '/video">' not in report_of(runs)
    late = {"room": video._replace(start=FRAMES[0].t + 1)}
    page = show(report_of(runs, late), "recording=room&t=2.6")
    brightness = "viewer.player.canvas.getContext('2d').getImageData(440, 280, 1, 1).data[0]"
    until(page, f"Math.abs({brightness} - 192) < 6")


def test_video_is_refused_without_pictures_or_past_its_limit(command, tmp_path, monkeypatch):
    status, _, errors = command(
        "sign-turntaking", "evaluate", DEMO_BAG, "--video", "--out", tmp_path / "out"
    )
    assert status != 0
    assert "only keypoints and no pictures" in " ".join(errors.split())
    monkeypatch.setattr(videos, "LIMIT_MB", 0)
    with closing(VideoWriter(tmp_path / "room.mp4")) as writer:
        writer.write(0, np.zeros((48, 64, 3), np.uint8))
    with pytest.raises(InputError, match="pass their limit"):
        videos_of([tmp_path / "room.mp4"], [], None)
