// Strings become text nodes, so that no prompt or option is ever read as markup.

export const part = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

// The owner's text, which may run in another direction than the page.
export function text(content, className = "") {
  return Object.assign(element("span", className, content), { dir: "auto" });
}

const filled = new Map();

// A part is made anew only when `value` has changed.
export function fill(id, value, make) {
  const key = JSON.stringify(value ?? null);
  if (filled.get(id) === key) return;
  filled.set(id, key);
  part(id).replaceChildren(...(value ? make() : []).filter(Boolean));
}

export function forgetFillings() {
  filled.clear();
}
