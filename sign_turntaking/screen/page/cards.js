// A card for each option, and a smaller one for each command.

import { button } from "./buttons.js";
import { element, text } from "./elements.js";
import { icon, iconOf } from "./icons.js";
import { signPicture } from "./pictures.js";

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

export function groupsOf(groups, words, touch) {
  return groups.map(({ heading, cards }) => {
    const columns = columnsFor(cards.length, groups.length);
    const grid = cardsOf("card", cards, words, touch);
    const group = element("section", "group", heading && element("h2", "", text(heading)), grid);
    group.style.setProperty("--columns", columns);
    group.style.setProperty("--rows", Math.ceil(cards.length / columns));
    return group;
  });
}

export function cardsOf(className, cards, words, touch) {
  const made = cards.map((each) => card(className, each, words, touch));
  return element("div", `${className}s`, ...made);
}

// Several slots share the height, so each has as few rows as possible.
function columnsFor(cards, groups) {
  if (groups > 1) return Math.min(cards, 4);
  return cards === 4 ? 2 : Math.min(cards, 3);
}

function card(className, { answer, label, icon: name, picture, touch_only }, words, touch) {
  const written = element("span", "label", icon(name), fitted(label));
  const face = element("span", "face", signPicture(picture), written);
  const badge = touch_only && element("span", "touch-only", iconOf("touch_only"));
  const made = button(className, () => touch(answer), face, badge);
  return Object.assign(made, { value: answer, title: touch_only ? words.touch_only : "" });
}

// Its letters shrink so that its longest word fits on a line.
function fitted(label) {
  ruler.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;
  const ems = label.split(/\s/).map((word) => ruler.measureText(word).width / 100);
  const made = text(label, "word");
  made.style.setProperty("--ems", Math.max(1, ...ems));
  return made;
}

// The cards stay as they are, so that a find neither starts their signs again nor loses a touch.
export function markFound(found) {
  for (const each of document.querySelectorAll(".card")) {
    each.setAttribute("aria-current", found.includes(each.value));
  }
}
