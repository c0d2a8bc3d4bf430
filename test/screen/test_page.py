"""The page in Chromium, with the real view and server and without ROS."""

from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image

from sign_translation.signs.taught_signs import TaughtSign, TaughtSigns
from sign_turntaking.core.events import (
    Behaviour,
    Button,
    Caption,
    Doubt,
    Framing,
    Label,
    Question,
    QuestionKind,
    SayingState,
    Show,
    SlotMenu,
    State,
    Touch,
)
from sign_turntaking.perception.track import utterance_of
from sign_turntaking.screen import poses
from test.screen.visit import COMMANDS, CONFIRM, MENU, NAME, TICKET, Visit
from test.support import puppet
from test.support.browser import LANDSCAPE, PORTRAIT, browser_page

MARKUP = "<img src=x onerror=alert(1)>"
# Before the page's own code: its sockets are kept at hand, and its frames are counted.
SPY = """
window.frameCount = 0;
const request = requestAnimationFrame;
window.requestAnimationFrame = (draw) => request((now) => { frameCount++; draw(now); });
window.WebSocket = class extends WebSocket { constructor(to) { super(to); window.socket = this; } };
"""
PLACES = """() => [...document.querySelectorAll("button:not(#time *)")]
  .map((each) => JSON.stringify(each.getBoundingClientRect()))"""
# What scrolls, and each button that is small, covered or off the screen.
MISFITS = """() => [
  ...[document.documentElement, talk].filter((each) =>
    each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth),
  ...[...document.querySelectorAll("button")].filter((each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    const onTop = document.elementFromPoint(x + width / 2, y + height - 3);
    return Math.min(width, height) < 44 || !each.contains(onTop);
  }),
].map((each) => each.id || each.innerText)"""
LEAST_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((value) => value / 255)
    .map((value) => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
    .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0.05);
  const behind = (each) => getComputedStyle(each).backgroundColor.startsWith("rgba")
    ? behind(each.parentElement) : getComputedStyle(each).backgroundColor;
  const ratios = [...document.querySelectorAll("body *")]
    .filter((each) => [...each.childNodes].some((node) => node.data?.trim()))
    .map((each) => light(getComputedStyle(each).color) / light(behind(each)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture(scope="module")
def page(chromium):
    with browser_page() as page:
        page.add_init_script(SPY)
        yield page


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    clips, signs = tmp_path_factory.mktemp("clips"), tmp_path_factory.mktemp("signs")
    Image.new("RGB", (40, 30), "blue").save(clips / "Room 2.png")
    for name, seconds in (("Welcome", 300), ("lift", 100)):
        with av.open(clips / f"{name}.webm", "w") as file:
            stream = file.add_stream("libvpx", 1, width=32, height=32)
            for _ in range(seconds):
                file.mux(stream.encode(av.VideoFrame(32, 32, "yuv420p")))
            file.mux(stream.encode())
    example = utterance_of(np.stack(puppet.signing(1)), 4 / 3)
    TaughtSigns(signs).save(TaughtSign("kiosk", [example]))
    return {"screen_clips": str(clips), "taught_signs": str(signs)}


@pytest.fixture
def visit(page, folders):
    with Visit(page, **folders) as visit:
        yield visit


def picture(page, selector):
    return page.eval_on_selector(selector, "canvas => canvas.toDataURL()")


def comes_to_rest(visit):
    def is_still():
        before = visit.page.evaluate("frameCount")
        visit.page.wait_for_timeout(200)
        return visit.page.evaluate("frameCount") == before

    visit.wait(is_still)


def test_prompts_and_options_stay_text_and_a_taught_sign_moves(page, visit):
    asked = visit.ask(Question(QuestionKind.CHOICE, (MARKUP, "Kiosk|shop"), MARKUP))
    page.locator(".card:has(canvas)").tap()
    assert (page.inner_text("h1"), page.locator("img").count()) == (MARKUP, 0)
    assert page.locator(".card").all_inner_texts() == [MARKUP, "Kiosk"]
    assert visit.touches_until(Touch(asked, "Kiosk|shop"))
    before = picture(page, ".card canvas")
    visit.wait(lambda: picture(page, ".card canvas") != before)


def test_slots_are_groups_of_labelled_cards_and_a_find_is_marked(page, visit):
    slots = (SlotMenu("wish", ("pills", "room"), MARKUP), SlotMenu("day", ("today", "tomorrow")))
    labels = (Label("pills", "دواء", "pill"), Label("room", MARKUP, picture="room_2"))
    question = Question(QuestionKind.SLOTS, slots=slots, labels=labels, touch_only=("room",))
    asked = visit.ask(question, caption=Caption.FOUND, text="pills", options=("pills",))
    page.locator(".card:has(.touch-only)").tap()
    assert visit.touches_until(Touch(asked, "room"))
    assert page.locator("h2").all_inner_texts() == [MARKUP, "day"]
    assert page.locator(".group").first.locator(".card").all_inner_texts() == ["دواء", MARKUP]
    assert page.inner_text("[aria-current=true]") == page.inner_text("#result") == "دواء"
    page.wait_for_function("() => document.images.length == 1 && document.images[0].naturalWidth")


def test_a_range_is_shown_and_a_number_outside_it_cannot_be_sent(page, visit):
    visit.ask(replace(TICKET, range=(5, 12)))
    assert page.inner_text(".range") == "5 \N{EN DASH} 12"
    for key, is_allowed in (("1", False), ("2", True), ("0", False)):
        visit.tap(key)
        assert page.get_by_role("button", name="OK").is_enabled() == is_allowed


def test_a_press_counts_only_for_what_there_was_time_to_see(page, visit):
    visit.ask(TICKET)
    page.get_by_role("button", name="5").hover()
    page.mouse.down()  # on the last question's key
    page.evaluate(
        """() => new MutationObserver((_, observer) => {
          document.querySelectorAll(".key, .command").forEach((each) => each.click());
          observer.disconnect();
        }).observe(answers, { childList: true })"""
    )
    asked = visit.ask(TICKET)
    page.wait_for_selector(".key:not([aria-disabled])")
    page.mouse.up()
    page.get_by_role("button", name="1").dblclick()
    page.get_by_role("button", name="7").press("Enter")
    visit.tap("OK")
    assert visit.touches_until(Touch(asked, "117")) == [Touch(asked)] * 3 + [Touch(asked, "117")]


def test_a_press_that_began_too_soon_does_not_count_however_long_it_lasts(page, visit):
    page.evaluate(
        """() => new MutationObserver(() => {
          answers.querySelector(".key").dispatchEvent(new PointerEvent("pointerdown"));
        }).observe(answers, { childList: true })"""
    )
    visit.ask(TICKET)
    page.wait_for_selector(".key:not([aria-disabled])").dispatch_event("click")
    visit.tap("7")
    assert page.inner_text("output") == "7"


def test_what_was_typed_lasts_for_the_visit_and_no_longer(page, visit):
    visit.ask(NAME, visit=0)  # the first key begins the visit
    visit.tap("A", "N")
    visit.ask(CONFIRM, visit=8)
    asked = visit.ask(NAME)
    assert page.inner_text("output") == "AN"
    visit.tap("N", "OK")
    assert {touch.answer for touch in visit.touches_until(Touch(asked, "ANN"))} == {"", "ANN"}
    visit.ask(replace(NAME, prompt="I cannot find that.\nYour name?"))
    page.evaluate("socket.onclose()")
    visit.tap("A")
    assert page.inner_text("output") == "ANNA"
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    visit.ask(replace(NAME, prompt="Your town?"))
    assert not page.locator(".typed").count()
    visit.ask(NAME, visit=9)
    assert not page.locator(".typed").count()


def test_a_number_that_was_sent_comes_back_and_a_new_one_replaces_it(page, visit):
    visit.ask(TICKET)
    visit.tap("1", "7", "OK")
    visit.ask(CONFIRM)
    visit.ask(TICKET)
    assert page.inner_text("output") == "17"
    visit.tap("1", "8")
    assert page.inner_text("output") == "18"


def test_commands_keep_their_place_from_the_idle_screen_on(page, visit):
    visit.view.offer(Behaviour("desk", COMMANDS[-1:]))
    visit.tell(state=State.EMPTY, visit=0)
    visit.tap("Call a person", "Touch to start")
    assert visit.touches_until(Touch()) == [Touch(0, "help", Button.COMMAND), Touch()]
    page.locator("#figure").tap()
    assert visit.touches_until(Touch()) == [Touch()]
    comes_to_rest(visit)
    place = page.locator(".command").last.bounding_box()
    asked = visit.ask(MENU, state=State.WAITING, visit=8)
    assert page.locator(".command").last.bounding_box() == pytest.approx(place, abs=1)
    visit.tap("Back")
    assert visit.touches_until(Touch(asked, "back", Button.COMMAND))
    visit.tell(state=State.NO_BEHAVIOUR)
    page.get_by_text("Not working").wait_for()
    assert not page.locator("button").count()


def test_a_doubt_and_the_countdown_take_the_turns_place_and_move_nothing(page, visit):
    asked = visit.ask(NAME)
    places = page.evaluate(PLACES)
    visit.tell(seconds_left=9, caption=Caption.DOUBTED, doubt=Doubt.UNSURE)
    visit.tap("More time")
    assert visit.touches_until(Touch(asked, button=Button.MORE_TIME))
    assert page.inner_text("#state").split() == ["Again,", "please", "9", "More", "time"]
    assert page.evaluate(PLACES) == places
    visit.tell(seconds_left=8)
    page.get_by_role("timer").get_by_text("8").wait_for()
    assert page.get_by_role("button", name="More time").is_enabled()  # the count is no change


def test_the_visitors_turn_is_shown_only_once_the_robot_has_stayed_still(page, visit):
    visit.ask(CONFIRM, state=State.RESPONDING)
    page.evaluate(
        """() => new MutationObserver(() => (window.turnAtFirst ??= turn.innerText))
          .observe(answers, { childList: true })"""
    )
    visit.ask(NAME, state=State.WAITING)
    page.get_by_text("Your turn").wait_for()
    assert page.evaluate("turnAtFirst") == "My turn"


def test_the_figure_signs_a_row_once_and_goes_back_to_rest(page, visit):
    comes_to_rest(visit)
    rest = picture(page, "#figure")
    visit.say("kiosk", "fs-" + "b" * 30, speed=2)
    page.wait_for_function("() => signed.querySelector('mark')?.textContent == 'B'")
    assert picture(page, "#figure") != rest
    visit.tap("Again", "Slower")
    slower = Touch(button=Button.SLOWER)
    assert visit.touches_until(slower) == [Touch(button=Button.REPLAY), slower]
    visit.end_row(SayingState.STOPPED)
    page.wait_for_selector("#signed", state="hidden")
    comes_to_rest(visit)
    assert picture(page, "#figure") == rest
    visit.say(text="Kiosk", speed=0.3)
    page.get_by_text("Kiosk").wait_for()
    visit.load()
    comes_to_rest(visit)
    assert (picture(page, "#figure"), page.inner_text("#signed")) == (rest, "")


def test_a_texts_video_runs_past_the_rows_end_until_it_is_stopped(page, visit):
    visit.ask(replace(CONFIRM, prompt="Welcome!"))
    assert not page.locator("video").count()
    visit.say("hello", text="Welcome!", speed=0.5)
    visit.wait(lambda: visit.server.is_playing)
    visit.end_row(SayingState.FINISHED)
    visit.tell(state=State.RESPONDING)
    page.get_by_text("My turn").wait_for()
    assert page.eval_on_selector("video", "v => [v.paused, v.playbackRate]") == [False, 0.5]
    visit.end_row(SayingState.STOPPED)
    visit.wait(lambda: not visit.server.is_playing)
    assert not page.locator("video").count()
    visit.say("lift", "please")
    page.wait_for_function("() => document.querySelector('[src*=lift]')?.currentTime")
    assert page.inner_text("#signed") == "lift"


def test_with_reduced_motion_a_card_makes_its_sign_once(page, visit):
    page.emulate_media(reduced_motion="reduce")
    visit.ask(CONFIRM)
    page.wait_for_function("() => frameCount > 10")
    comes_to_rest(visit)
    page.emulate_media(reduced_motion="null")
    assert page.locator(".card canvas").count() == 2


def test_the_fullest_screens_fit_and_can_be_read(page):
    days = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
    questions = (
        MENU,
        replace(NAME, prompt="I cannot find that.\nYour name?", icon="user"),
        replace(MENU, prompt="When?", slots=(MENU.slots[0], SlotMenu("day", days))),
        replace(CONFIRM, kind=QuestionKind.CHOICE, options=(*days, "today", "tomorrow")),
    )
    with Visit(page, language="de") as visit:  # whose words are the longer
        visit.view.framing = Framing.TOO_CLOSE
        visit.tell(seconds_left=10, caption=Caption.DOUBTED, doubt=Doubt.UNSEEN)
        visit.say("help")
        for size in (PORTRAIT, LANDSCAPE):
            page.set_viewport_size(size)
            for question in questions:
                visit.ask(question)
                assert page.evaluate(MISFITS) == []
                assert page.evaluate(LEAST_CONTRAST) >= 7


def test_a_long_caption_is_shown_whole(page, visit):
    sentence = "I would like to see the doctor tomorrow morning because my daughter has a fever"
    visit.ask(CONFIRM, caption=Caption.UNDERSTOOD, text=sentence)
    shown, box = (page.locator(each).bounding_box() for each in ("#result strong", "#result"))
    assert shown["height"] <= box["height"]


def test_arabic_runs_from_the_right_but_digits_and_pictures_do_not(page, tmp_path):
    (file := tmp_path / "ar.yaml").write_text("language: ar\nturn_yours: دورك\n", "utf-8")

    def lefts(*selectors):
        return [page.locator(each).first.bounding_box()["x"] for each in selectors]

    with Visit(page, language=str(file)) as visit:
        visit.ask(replace(NAME, alphabet="ابتثجحخدذرزسشصضطظعغفقكلمنهوي"))
        assert np.diff(lefts("#robot", "[value=back]", "[value=help]")).max() < 0
        assert np.diff(lefts(".key:text('ب')", ".key:text('ت')")) < 0
        assert page.evaluate(MISFITS) == []
        visit.ask(replace(TICKET, icon="arrow-left"))
        assert np.diff(lefts(".key:text('1')", ".key:text('2')")) > 0
        flips = "all => all.map((each) => getComputedStyle(each).scale)"
        pictures = page.locator("#figure, #mirror, #message .icon")
        assert pictures.evaluate_all(flips) == ["none", "-1 1", "none"]


def test_a_shown_direction_has_its_arrow_and_the_mirror_fills_its_space(page, visit):
    visit.view.show(Show("Room 2 is on the left", icon="arrow-left"))
    visit.tell(state=State.NOT_ASKING)
    visit.server.send({"visitor": poses.of_visitor(puppet.frames(puppet.signing(1))[15])})
    page.wait_for_selector("#mirror:not(.empty)")
    assert page.inner_text("body").strip() == "Room 2 is on the left"
    assert page.locator("[data-name=arrow-left]").bounding_box()["height"] > 100
    assert page.locator("#mirror").bounding_box() == page.locator("#visitor").bounding_box()
    painted = "c => c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data[3]"
    assert page.eval_on_selector("#mirror", painted) == 255
