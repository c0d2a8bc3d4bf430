// Each state has a shape of its own, so that none depends on colour or on reading.

const HAND = "M9 14V4M12.5 11V2.5M16 11V4M19.5 7v8a7 7 0 0 1-13 3.5L3 13";
const EYE = "M1.5 12C6 4 18 4 22.5 12 18 20 6 20 1.5 12zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z";
const PERSON = "M12 3a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM5 21v-2a7 6 0 0 1 14 0v2";
const AGAIN = "M20 12a8 8 0 1 1-2.5-5.8M19 2v5h-5";
const CROSS = "M5 5l14 14M19 5L5 19";
const CHECK = "M3 13l6 6L21 6";

const PATHS = {
  turn_idle: PERSON,
  turn_yours: HAND,
  turn_watching: EYE,
  turn_robot: "M4 8h16v12H4zM12 8V3M9 12v1.5M15 12v1.5M9 17h6M1 12v4M23 12v4",
  turn_down: "M12 2.5L1.5 21h21zM12 9v6M12 18v.1",
  framing_too_close: "M2 2l7 7M9 4v5H4M22 22l-7-7M15 20v-5h5M22 2l-7 7M20 9h-5V4M2 22l7-7M4 15h5v5",
  framing_too_far: "M9 9L3 3M3 8V3h5M15 15l6 6M21 16v5h-5M15 9l6-6M16 3h5v5M9 15l-6 6M8 21H3v-5",
  framing_hands_cut_off: "M12 3v18M1 12h7M5 8l4 4-4 4M23 12h-7M19 8l-4 4 4 4",
  framing_too_dark: "M20 15A9 9 0 1 1 10 3a8 8 0 0 0 10 12z",
  framing_not_upright: "M2 10l15-7 5 11-15 7zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  framing_hands_unreadable: HAND,
  answer_yes: CHECK,
  answer_no: CROSS,
  key_delete: "M8 5h14v14H8l-7-7zM12 9l6 6M18 9l-6 6",
  key_done: CHECK,
  result_answer: CHECK,
  result_touched: "M10 15V4a2 2 0 0 1 4 0v7l6 2-1 9h-9l-6-8z",
  result_reading: HAND,
  result_found: EYE,
  result_unsure: AGAIN,
  result_unknown_sign: "M7 8a5 5 0 1 1 7.5 4.3C13 13.2 12 14 12 16M12 21v.1",
  result_unexpected: "M3 6h.1M3 12h.1M3 18h.1M8 6h13M8 12h13M8 18h13",
  result_too_long: "M8 4v16M16 4v16",
  result_unseen: `${EYE}M3 21L21 3`,
  result_negated: CROSS,
  result_spelling: HAND,
};

export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  const path = document.createElementNS(namespace, "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
