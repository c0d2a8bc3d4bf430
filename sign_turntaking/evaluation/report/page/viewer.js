// Joins the timeline, the player and the panel by one cursor, which the page's address names.
"use strict";

const MOMENT_WIDTH_S = 14; // how much is shown around a moment that a link leads to
const FIRST_WIDTH_S = 120;
const BORROWED = /^(waits|question)/; // lanes that a bag may lack, and its replay has

/** One run of one recording. */
class View {
  static async load(place, run, before) {
    const recording = INDEX.recordings[place];
    const loading = () => Promise.all(recording.runs.map(async ([name]) => [name, await lanesOf(`${place}/${name}`)]));
    const runs = before?.place === place ? before.runs : new Map(await loading());
    return new View(place, recording, runs, runs.has(run) ? run : recording.runs[0][0]);
  }

  constructor(place, recording, runs, run) {
    Object.assign(this, { place, recording, runs, run });
    this.seconds = Math.max(recording.seconds, 1);
    this.signers = new Map(recording.runs).get(run);
  }

  lane(name) {
    const own = this.runs.get(this.run)[name];
    const replayed = this.runs.get("replay")[name] ?? [];
    const borrows = this.run === "recorded" && BORROWED.test(name) && !own.length && replayed.length;
    return borrows ? { items: replayed, note: " (replay)" } : { items: own, note: "" };
  }

  curve(signer) {
    return `${this.place}/${this.run}/curve ${signer}`;
  }

  titled(title, signer) {
    return this.signers.length > 1 ? `${signer}: ${title}` : title;
  }
}

class Viewer {
  constructor() {
    this.t = 0;
    this.isPlaying = false;
    this.element = (id) => document.getElementById(id);
    this.player = new Player(this.element("player"));
    this.timeline = new Timeline(this.element("timeline"), (t) => this.pick(t));
    this.refresh = oneAtATime(async () => {
      const { view, t } = this;
      const hasOnePartner = view.signers.length === 1;
      await Promise.all([this.player.show(t, this.isPlaying, hasOnePartner), showFacts(this.element("panel"), view, t)]);
      this.element("time").value = `${t.toFixed(2)} s`;
    });
    this.followAddress = oneAtATime(() => this.openAddress());
  }

  async start() {
    this.element("recording").append(...INDEX.recordings.map(({ name }) => new Option(name, name)));
    this.showLegend();
    await this.timeline.ready;
    await this.followAddress();
    this.listen();
  }

  showLegend() {
    for (const name of [...Object.keys(HAND_COLOURS), "projection", "threshold"]) {
      const swatch = document.createElement("i");
      swatch.style.background = COLOURS[name];
      this.element("legend").append(swatch, name === "projection" ? "chance of more signing" : name);
    }
  }

  listen() {
    const zoom = (factor) => this.timeline.lookAt(this.t, this.timeline.widthS * factor);
    this.element("zoom-in").onclick = () => zoom(1 / 2);
    this.element("zoom-out").onclick = () => zoom(2);
    this.element("whole").onclick = () => zoom(Infinity);
    this.element("play").onclick = () => this.play(!this.isPlaying);
    this.element("recording").onchange = (event) => this.switchTo(event.target.selectedIndex, this.view.run);
    addEventListener("hashchange", this.followAddress);
    addEventListener("keydown", (event) => this.onKey(event));
    // A link to the present address changes nothing, and so tells nobody.
    addEventListener("click", (event) => event.target.href === location.href && this.followAddress());
  }

  /** While the viewer is on the screen, and unless the key has another job. */
  onKey(event) {
    const box = this.element("viewer").getBoundingClientRect();
    const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.target.matches(event.key === " " ? "select, button, summary" : "select");
    if (isTaken || box.bottom < 0 || box.top > innerHeight) return;
    const stepS = event.shiftKey ? 1 : INDEX.stepS;
    const decisions = this.view.lane("decisions").items;
    const action = {
      " ": () => this.play(!this.isPlaying),
      arrowleft: () => this.pick(this.t - stepS),
      arrowright: () => this.pick(this.t + stepS),
      p: () => this.pick(latest(decisions, this.t - 3 * SAME_TIME_S)?.start ?? this.t),
      n: () => this.pick(decisions[countUpTo(decisions, this.t)]?.start ?? this.t),
    }[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }

  async openAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    const place = INDEX.recordings.findIndex(({ name }) => name === address.get("recording"));
    if (place < 0) return this.view ?? this.open(0);
    this.isPlaying = false;
    await this.open(place, address.get("run"));
    this.moveTo(Number(address.get("t")) || 0);
    this.timeline.lookAt(this.t, MOMENT_WIDTH_S);
    this.element("viewer").scrollIntoView();
  }

  async switchTo(place, run) {
    await this.open(place, run);
    this.pick(this.t);
  }

  async open(place, run) {
    const view = await View.load(place, run, this.view);
    const isAnother = place !== this.view?.place;
    this.view = view;
    this.timeline.show(view);
    this.element("recording").selectedIndex = place;
    if (isAnother) {
      this.player.open(view.recording, place);
      this.element("runs").replaceChildren(...[...view.runs.keys()].map((name) => this.runButton(name)));
      this.t = view.lane("hands A").items[0]?.start ?? 0;
      this.timeline.lookAt(this.t + 0.45 * FIRST_WIDTH_S, FIRST_WIDTH_S);
    }
    for (const button of this.element("runs").children) button.setAttribute("aria-pressed", button.textContent === view.run);
    this.moveTo(this.t);
  }

  runButton(run) {
    return Object.assign(document.createElement("button"), { textContent: run, onclick: () => this.switchTo(this.view.place, run) });
  }

  /** Stops there, and notes it in the address. */
  pick(t) {
    this.isPlaying = false;
    this.moveTo(t);
    const address = new URLSearchParams({ recording: this.view.recording.name, run: this.view.run, t: this.t.toFixed(3) });
    history.replaceState(null, "", `#${address}`);
  }

  moveTo(t) {
    this.t = Math.min(Math.max(t, 0), this.view.seconds);
    this.element("play").textContent = this.isPlaying ? "Pause" : "Play";
    this.timeline.moveCursor(this.t);
    this.refresh();
  }

  play(isWanted) {
    if (!isWanted) return this.pick(this.t);
    if (this.t >= this.view.seconds) this.t = 0;
    this.isPlaying = true;
    let before = performance.now();
    const advance = () => {
      if (!this.isPlaying) return;
      const now = performance.now();
      this.moveTo(this.t + (now - before) / 1000);
      before = now;
      if (this.t >= this.view.seconds) this.pick(this.t);
      this.nextFrame = requestAnimationFrame(advance);
    };
    cancelAnimationFrame(this.nextFrame);
    advance();
  }
}

Bokeh.logger.set_level("warn");
const viewer = new Viewer();
viewer.start();
