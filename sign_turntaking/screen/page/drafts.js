// What a visitor has typed, by question. It lives only in this page's memory, for their visit.

export class Drafts {
  #drafts = new Map();
  #visit = 0;
  generation = 0; // rises whenever they are forgotten

  // The first key may be what begins the visit, so drafts made outside one pass into it.
  enter(visit) {
    if (this.#visit && visit !== this.#visit) this.#forget();
    this.#visit = visit;
  }

  // While the page is told nothing, visits may come and go.
  loseTrack() {
    if (!this.#visit) this.#forget();
  }

  // A question that is asked again may have a new first line, such as "I cannot find that".
  of({ kind, keys, range, prompt }) {
    const name = JSON.stringify([kind, keys, range, prompt.trim().split("\n").at(-1)]);
    if (!this.#drafts.has(name)) this.#drafts.set(name, { symbols: [], isSent: false });
    const draft = this.#drafts.get(name);
    // What was sent and taken is shown again, but a key replaces it: 17 must not become 1718.
    for (const other of this.#drafts.values()) {
      if (other !== draft || kind === "number") other.isSelected = other.isSent;
    }
    return draft;
  }

  #forget() {
    this.#drafts.clear();
    this.generation += 1;
  }
}
