// Lucide's icons. Each state has a shape of its own, so that none depends on colour or on reading.

import { element } from "./elements.js";

const OURS = {
  turn_idle: "smile",
  turn_yours: "hand",
  turn_watching: "eye",
  turn_robot: "bot",
  turn_wait: "hourglass",
  turn_down: "triangle-alert",
  start: "pointer",
  replay: "rotate-ccw",
  slower: "turtle",
  more_time: "timer-reset",
  step_done: "check",
  touch_only: "pointer",
  framing_too_close: "shrink",
  framing_too_far: "expand",
  framing_hands_cut_off: "fold-horizontal",
  framing_too_dark: "moon",
  framing_not_upright: "rotate-cw-square",
  framing_hands_unreadable: "hand",
  key_delete: "delete",
  key_done: "check",
  result_answer: "check",
  result_touched: "pointer",
  result_reading: "hand",
  result_found: "search-check",
  result_unsure: "repeat",
  result_unknown_sign: "circle-question-mark",
  result_unexpected: "list-x",
  result_too_long: "pause",
  result_unseen: "eye-off",
  result_negated: "x",
  result_spelling: "hand",
};

// As a mask, it takes the colour of the text around it.
export function icon(name) {
  if (!name) return null;
  const made = element("span", "icon");
  made.dataset.name = name;
  made.style.maskImage = `url("icons/${encodeURIComponent(name)}.svg")`;
  return made;
}

// The one that goes with a key of the language file.
export const iconOf = (key) => icon(OURS[key]);
