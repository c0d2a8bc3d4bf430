// The ways to answer by touch: cards for a choice, and keys for letters and digits.

import { button, element } from "./elements.js";
import { icon } from "./icons.js";
import { signPicture } from "./pictures.js";

const MAX_TYPED = 40;

export function answersOf({ question, groups }, words, send) {
  const touch = (answer) => send({ question_id: question.id, answer });
  if (question.keys) return keyboard(question, words, touch);
  const made = groups.map(({ heading, cards }) => {
    const buttons = cards.map((each) => card(each, question.kind, words, touch));
    const grid = element("div", cards.length > 6 ? "cards many" : "cards", ...buttons);
    return element("section", "group", heading && element("h2", "", heading), grid);
  });
  return element("div", "groups", ...made);
}

// The cards stay as they are, so that a find neither starts their videos again nor loses a touch.
export function markFound(found) {
  for (const each of document.querySelectorAll(".card")) {
    each.setAttribute("aria-current", found.includes(each.value));
  }
}

function card({ answer, label: text, icon: name, picture, touch_only }, kind, words, touch) {
  const own = name && Object.assign(element("img", "icon"), { src: `icons/${name}.svg`, alt: "" });
  const sign = signPicture(picture, { loop: true });
  const mark = own || (kind === "yes_no" && !sign && icon(`answer_${answer}`));
  const badge = touch_only && element("span", "touch-only", icon("result_touched"));
  const made = button("card", () => touch(answer), sign, label(text, mark), badge);
  return Object.assign(made, { value: answer, title: touch_only ? words.touch_only : "" });
}

// Its letters shrink so that its longest word fits on a line.
function label(text, mark) {
  const span = element("span", "", text);
  span.dir = "auto";
  span.style.setProperty("--letters", Math.max(...text.split(" ").map((word) => word.length)));
  return element("span", "label", mark, span);
}

function keyboard({ kind, keys: alphabet, range }, words, touch) {
  const line = element("output", "hint", words[`hint_${kind}`]);
  const [least, greatest] = range;
  const limits = range.length > 0 && element("span", "range", `${least} – ${greatest}`);
  let typed = "";

  function type(text) {
    typed = text.slice(0, MAX_TYPED);
    line.className = typed ? "typed" : "hint";
    line.textContent = typed || words[`hint_${kind}`];
    done.disabled = Boolean(typed) && (Number(typed) < least || Number(typed) > greatest);
    touch(""); // so that the robot waits, and takes the typing hand for no sign
  }

  function command(name, onPress) {
    const key = button(`key ${name}`, onPress, icon(name));
    key.setAttribute("aria-label", words[name]);
    return key;
  }

  const keys = [...alphabet].map((symbol) => button("key", () => type(typed + symbol), symbol));
  keys.push(command("key_delete", () => type(typed.slice(0, -1))));
  const done = command("key_done", () => touch(typed));
  const top = element("div", "entry", limits, line);
  return element("div", "keyboard", top, element("div", `keys ${kind}`, ...keys, done));
}
