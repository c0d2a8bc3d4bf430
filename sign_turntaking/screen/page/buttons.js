// A press counts only for a button that the person had time to see where it is now.

import { element } from "./elements.js";

const TIME_TO_SEE_MS = 500;
const sightings = new WeakMap(); // of each button, its place and since when it has been there
let pressedAt = null;

// A click comes when the finger lifts, and by then another button may lie under it.
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, (event) => (pressedAt = event.timeStamp), { capture: true });
}
addEventListener("click", () => (pressedAt = null));

export function button(className, onPress, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", (event) => {
    const seenFor = (pressedAt ?? event.timeStamp) - sightings.get(made)?.since;
    if (seenFor >= TIME_TO_SEE_MS) onPress();
  });
  return made;
}

// To be called after each change of the page.
export function noteButtons() {
  for (const each of document.querySelectorAll("button")) {
    const place = [each.offsetLeft, each.offsetTop, each.offsetWidth, each.offsetHeight].join();
    if (sightings.get(each)?.place === place) continue;
    const sighting = { place, since: performance.now() };
    sightings.set(each, sighting);
    each.ariaDisabled = "true";
    setTimeout(() => {
      if (sightings.get(each) === sighting) each.ariaDisabled = null;
    }, TIME_TO_SEE_MS);
  }
}
