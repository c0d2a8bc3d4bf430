// Shows the view that the screen node sends. A part is made anew only when it has changed.

import { answersOf, markFound } from "./answers.js";
import { connect } from "./connection.js";
import { element } from "./elements.js";
import { icon } from "./icons.js";
import { signPicture } from "./pictures.js";
import { drawSkeleton } from "./skeleton.js";

const DOWN = { turn: "down", question: {}, groups: [], found: [], framing: null, result: null };
const part = (id) => document.getElementById(id);
const shown = new Map();
let words = {};
let clip = null; // the message's video, while it has not ended

const send = connect({
  onMessage(message) {
    if (message.words) useWords(message.words);
    if (message.view) show(message.view.turn === "down" ? DOWN : message.view);
    if ("skeleton" in message) drawSkeleton(part("mirror"), message.skeleton);
  },
  onLoss: () => show(DOWN),
});

// A touch begins a visit, even when the camera sees nobody.
document.addEventListener("pointerdown", () => {
  if (document.body.dataset.turn === "idle") send({ question_id: 0 });
});

function useWords(newWords) {
  words = newWords;
  shown.clear();
  document.title = words.title;
  document.documentElement.lang = words.language;
  part("mirror").setAttribute("aria-label", words.mirror);
}

function show(view) {
  const { turn, framing, result, question } = view;
  const message = view.message ?? { text: words.down_advice };
  document.body.dataset.turn = turn;
  part("result").dataset.state = result?.state ?? "";
  update("turn", turn, () => labelled(`turn_${turn}`));
  update("framing", framing, () => (framing ? labelled(`framing_${framing}`) : []));
  update("result", result, () => (result ? labelled(`result_${result.state}`, result.text) : []));
  update("message-text", message.text, () => [message.text]);
  update("message-picture", [message.number, message.picture], () => [messagePicture(message, view.clip_is_over)]);
  update("answers", [question, message.number], () => [answersOf(view, words, send)]);
  markFound(view.found);
  if (view.clip_is_over) stopClip();
}

function update(id, value, make) {
  const key = JSON.stringify(value ?? null);
  if (shown.get(id) === key) return;
  shown.set(id, key);
  part(id).replaceChildren(...make().filter(Boolean));
}

function labelled(name, said) {
  const label = words[name] && element("span", "", words[name]);
  return [icon(name), said && element("strong", "", said), label];
}

// While the message's video plays, the robot counts as active.
function messagePicture({ picture, number }, isOver) {
  stopClip();
  const made = signPicture(picture, { loop: false });
  if (picture?.video && !isOver) {
    clip = made;
    clip.onplaying = () => send({ playing: true });
    clip.onended = clip.onerror = () => stopClip(number);
    clip.classList.add("playing");
    clip.autoplay = true;
  }
  return made;
}

function stopClip(endedNumber = 0) {
  if (!clip) return;
  clip.onplaying = clip.onended = clip.onerror = null;
  clip.pause();
  clip.classList.remove("playing");
  clip = null;
  send({ playing: false, clip_number: endedNumber });
}
