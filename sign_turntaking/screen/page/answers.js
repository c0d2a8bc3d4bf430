// The ways to answer by touch: cards for a choice, and keys for letters and digits.

import { button, element } from "./elements.js";
import { icon } from "./icons.js";
import { signPicture } from "./pictures.js";

const MAX_TYPED = 40;

export function answersOf({ question, cards }, words, send) {
  const touch = (answer) => send({ question_id: question.id, answer });
  if (question.keys) return keyboard(question, words, touch);
  const made = cards.map((card) => {
    const mark = question.kind === "yes_no" && icon(`answer_${card.answer}`);
    const picture = signPicture(card.picture, { loop: true }) ?? mark;
    return button("card", () => touch(card.answer), picture, label(card.label));
  });
  return element("div", cards.length > 6 ? "cards many" : "cards", ...made);
}

// Its letters shrink so that its longest word fits on a line.
function label(text) {
  const span = element("span", "", text);
  span.style.setProperty("--letters", Math.max(...text.split(" ").map((word) => word.length)));
  return element("span", "label", span);
}

function keyboard({ kind, keys: alphabet }, words, touch) {
  const line = element("output", "hint", words[`hint_${kind}`]);
  let typed = "";

  function type(text) {
    typed = text.slice(0, MAX_TYPED);
    line.className = typed ? "typed" : "hint";
    line.textContent = typed || words[`hint_${kind}`];
    touch(""); // so that the robot waits, and takes the typing hand for no sign
  }

  function command(name, onPress) {
    const key = button(`key ${name}`, onPress, icon(name));
    key.setAttribute("aria-label", words[name]);
    return key;
  }

  const keys = [...alphabet].map((symbol) => button("key", () => type(typed + symbol), symbol));
  keys.push(command("key_delete", () => type(typed.slice(0, -1))));
  keys.push(command("key_done", () => touch(typed)));
  return element("div", "keyboard", line, element("div", `keys ${kind}`, ...keys));
}
