// Keys for the speller's letters or digits.

import { button } from "./buttons.js";
import { element, text } from "./elements.js";
import { iconOf } from "./icons.js";

const MAX_TYPED = 40;
const ROWS = 4;

export function keyboard({ kind, keys: symbols, direction, range }, draft, words, touch) {
  const line = element("output", "");
  const [least, greatest] = range;
  const limits = range.length > 0 && text(`${least} – ${greatest}`, "range");
  const typed = () => draft.symbols.join("");

  function show() {
    line.className = typed() ? "typed" : "hint";
    line.dir = typed() ? direction : "auto";
    const content = typed() || words[`hint_${kind}`];
    line.replaceChildren(element(draft.isSelected ? "mark" : "span", "", content));
    done.disabled = !typed() || Number(typed()) < least || Number(typed()) > greatest;
  }

  function edit(edited) {
    Object.assign(draft, { symbols: edited.slice(0, MAX_TYPED), isSent: false, isSelected: false });
    show();
    touch(""); // so that the robot waits, and takes the typing hand for no sign
  }

  function submit() {
    draft.isSent = true;
    touch(typed());
  }

  function command(name, onPress) {
    return Object.assign(button(`key ${name}`, onPress, iconOf(name)), { ariaLabel: words[name] });
  }

  const type = (symbol) => edit([...(draft.isSelected ? [] : draft.symbols), symbol]);
  const keys = symbols.map((symbol) => button("key", () => type(symbol), symbol));
  const zero = kind === "number" && keys.shift(); // it comes last, as on a telephone
  const erase = command("key_delete", () => edit(draft.symbols.slice(0, -1)));
  const done = command("key_done", submit);
  const grid = element("div", "keys", ...keys, erase, zero, done);
  grid.dir = direction;
  grid.style.setProperty("--columns", Math.ceil(grid.children.length / ROWS));
  show();
  return element("div", `keyboard ${kind}`, element("div", "entry", limits, line), grid);
}
