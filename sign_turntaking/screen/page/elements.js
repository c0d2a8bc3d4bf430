// Strings become text nodes, so that no prompt or option is ever read as markup.

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

export function button(className, onPress, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", onPress);
  return made;
}
