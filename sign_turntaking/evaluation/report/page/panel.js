// What was so at the cursor, and why, in words.
"use strict";

const NEAR_ERROR_S = 0.25;

/** An item still holds at its very end, where the decision that ends it falls. */
function during(items, t) {
  const item = latest(items, t);
  return item && t <= item.end + SAME_TIME_S ? item : undefined;
}

async function projectionAt(view, signer, t) {
  const [row] = await rowsAt(view.curve(signer), 2, t);
  if (!row) return "none";
  const chance = row.values[0] / 1000;
  const waits = view.lane(`waits ${signer}`);
  const level = during(waits.items, t)?.level ?? null;
  const text = `${chance.toFixed(3)} chance of more signing`;
  return level === null ? text : `${text}, ${chance < level ? "below" : "not below"} the threshold of ${level}${waits.note}`;
}

async function signerFacts(view, signer, t) {
  const fact = (title, name, otherwise) => {
    const { items, note } = view.lane(`${name} ${signer}`);
    return [view.titled(title, signer) + note, during(items, t)?.detail ?? otherwise];
  };
  const facts = [
    fact("Hands", "hands", "not in view"),
    [view.titled("Projection", signer), await projectionAt(view, signer, t)],
    fact("Waiting for", "waits", "no turn is open"),
    fact("Signs found", "found", "none"),
  ];
  return view.lane(`reference ${signer}`).items.length ? [...facts, fact("Reference", "reference", "no turn")] : facts;
}

function decisionFact(view, t) {
  const decision = latest(view.lane("decisions").items, t);
  if (!decision) return ["Last decision", "none yet"];
  const agoS = t - decision.start;
  return agoS <= SAME_TIME_S ? ["Decision", decision.detail, "now"] : ["Last decision", `${decision.detail} (${agoS.toFixed(2)} s ago)`];
}

function questionFact(view, t) {
  const { items, note } = view.lane("question");
  const attempt = during(items, t);
  if (attempt) return [`Question${note}`, attempt.detail];
  return ["Question", during(view.lane("open").items, t)?.detail ?? "none is open"];
}

async function showFacts(list, view, t) {
  const errors = view.lane("errors").items;
  const near = errors.slice(countUpTo(errors, t - NEAR_ERROR_S), countUpTo(errors, t + NEAR_ERROR_S));
  const facts = [
    ...near.map((error) => ["Error", error.detail, "error"]),
    decisionFact(view, t),
    ...(await Promise.all([...view.signers].map((signer) => signerFacts(view, signer, t)))).flat(),
    questionFact(view, t),
  ];
  const element = (tag, textContent, className = "") => Object.assign(document.createElement(tag), { textContent, className });
  list.replaceChildren(...facts.flatMap(([title, text, style]) => [element("dt", title), element("dd", text, style)]));
}
