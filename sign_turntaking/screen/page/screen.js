// Shows what the screen node sends.

import { button, noteButtons } from "./buttons.js";
import { cardsOf, groupsOf, markFound } from "./cards.js";
import { connect } from "./connection.js";
import { Drafts } from "./drafts.js";
import { element, fill, forgetFillings, part, text } from "./elements.js";
import { icon, iconOf } from "./icons.js";
import { keyboard } from "./keyboard.js";
import { drawMirror } from "./mirror.js";
import { moveSigns, signPicture } from "./pictures.js";
import { Stage } from "./stage.js";

const BUTTONS = { answer: 0, command: 1, more_time: 2, replay: 3, slower: 4 }; // as in Touch.msg
const TEXT_SIZES = [1, 0.85, 0.7, 0.55, 0.4];
const HANDOVER_MS = 300;
const NO_MENU = { question: { id: 0, keys: [] }, groups: [], commands: [] };

const told = { words: {}, view: { turn: "down" } }; // the latest of each kind of news
let handover = null; // the timer that shows the visitor's turn
const drafts = new Drafts();
const stage = new Stage({ onPlaying: (playing) => send({ playing }), onChange: letSignsMove });

const send = connect({
  onMessage(news) {
    Object.assign(told, news);
    if (news.words) useWords(news.words);
    if (news.rest) stage.rest = news.rest;
    if (news.row) stage.begin(news.row);
    if (news.words || news.view || news.menu || news.row) show();
    if (news.view || "visitor" in news) showMirror();
  },
  onLoss() {
    told.view = { turn: "down" };
    show();
  },
});

// A touch begins a visit, even when the camera sees nobody. On a button, the visit's first question
// would take that away before the finger lifts.
addEventListener("pointerdown", ({ target }) => {
  if (told.view.turn === "idle" && !target.closest("button")) touch("answer", 0);
});
addEventListener("resize", () => {
  fitTexts();
  noteButtons();
  showMirror();
});
show();

function touch(name, question_id, answer = "") {
  send({ question_id, answer, button: BUTTONS[name] });
}

function useWords(words) {
  forgetFillings();
  document.title = words.title;
  Object.assign(document.documentElement, { lang: words.language, dir: words.direction });
  part("mirror").ariaLabel = words.mirror;
  part("figure").ariaLabel = words.figure;
}

function show() {
  const { view, words } = told;
  const isDown = view.turn === "down";
  const menu = isDown ? NO_MENU : told.menu;
  if (isDown) drafts.loseTrack();
  else drafts.enter(view.visit);
  if (view.row !== stage.id) stage.stop();
  showState(view, menu.question.id);
  showMessage(isDown ? { text: words.down_advice, steps: [] } : view.message);
  showMenu(menu, view.turn === "idle");
  markFound(view.found ?? []);
  fill("framing", view.framing, () => labelled(`framing_${view.framing}`));
  fill("replay", !isDown && view.can_replay, () =>
    ["replay", "slower"].map((name) => button("", () => touch(name, 0), ...labelled(name))),
  );
  fitTexts();
  noteButtons();
  letSignsMove();
}

// Between an answer and the next prompt it is the visitor's turn for a moment, which would flash.
function showTurn(turn) {
  const paint = () => {
    document.body.dataset.turn = turn;
    fill("turn", turn, () => (["doubt", "shown"].includes(turn) ? [] : labelled(`turn_${turn}`)));
  };
  if (turn === "yours" && document.body.dataset.turn === "robot") {
    handover ??= setTimeout(paint, HANDOVER_MS);
  } else {
    clearTimeout(handover);
    handover = null;
    paint();
  }
}

function showState({ turn, result, seconds_left }, questionId) {
  showTurn(turn);
  part("result").dataset.state = result?.state ?? "";
  fill("result", result, () => labelled(`result_${result.state}`, result.text));
  fill("time", seconds_left > 0 && [questionId], () => [
    Object.assign(element("strong", ""), { id: "seconds", role: "timer" }),
    button("", () => touch("more_time", questionId), ...labelled("more_time")),
  ]);
  part("seconds")?.replaceChildren(seconds_left);
}

function showMessage({ text: written, icon: name, picture, steps }) {
  fill("message-text", written, () => [written]);
  fill("message-picture", picture ?? name, () => [signPicture(picture) ?? icon(name)]);
  fill("steps", steps, () => steps.map(stepOf));
}

function stepOf(step, index, steps) {
  const symbol = step.done ? iconOf("step_done") : (icon(step.icon) ?? `${index + 1}`);
  const mark = element("span", "mark", symbol);
  const made = element("li", step.done ? "done" : "", mark, text(step.text, "word"));
  if (step === steps.find((each) => !each.done)) made.ariaCurrent = "step";
  return made;
}

// Each question gets new buttons, even if they look the same, so that no press carries over.
function showMenu({ number, question, groups, commands }, isIdle) {
  const answer = (given) => touch("answer", question.id, given);
  const command = (given) => touch("command", question.id, given);
  const hasAnswers = groups.length > 0 || question.keys.length > 0;
  fill("answers", hasAnswers ? [number, drafts.generation] : isIdle, () => {
    if (!hasAnswers) return [button("start", () => touch("answer", 0), ...labelled("start"))];
    const draft = drafts.of(question);
    if (question.keys.length) return [keyboard(question, draft, told.words, answer)];
    return groupsOf(groups, told.words, answer);
  });
  fill("commands", commands.length > 0 && number, () => [
    cardsOf("command", commands, told.words, command),
  ]);
}

function showMirror() {
  if (told.rest) drawMirror(told.visitor, told.rest);
}

function letSignsMove() {
  moveSigns(told.view.turn !== "idle" && !stage.isBusy);
}

// A long text shrinks before anything scrolls or is cut off.
function fitTexts() {
  for (const box of [part("talk"), part("result")]) {
    for (const size of TEXT_SIZES) {
      box.style.setProperty("--size", size);
      if (box.scrollHeight <= box.clientHeight + 1) break;
    }
  }
}

function labelled(key, said) {
  const label = told.words[key] && element("span", "", told.words[key]);
  return [iconOf(key), said && element("strong", "", text(said)), label];
}
