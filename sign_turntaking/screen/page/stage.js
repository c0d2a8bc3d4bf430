// The robot's side: the figure that signs a row, or the owner's video in its place.

import { element, fill, part, text } from "./elements.js";
import { blend, boxAround, drawFigure, framesOf, poseAt, poseOf } from "./figure.js";
import { between } from "./hand.js";
import { video } from "./pictures.js";

const BOX = [-0.86, -1.08, 0.86, 0.7];
const ROOM_FOR_WORD = 0.3; // below the hands
const BLEND_MS = 350;

export class Stage {
  #row = null; // while the figure signs it
  #film = null; // the video of a whole text, while it plays
  #rest = null;
  #shown = null; // the pose and its box
  #from = null; // what was shown at the last change
  #changedAt = 0;
  #request = 0;
  #isPlaying = false;

  // `onPlaying` is told whether a whole text's video plays, and `onChange` follows `isBusy`.
  constructor({ onPlaying, onChange }) {
    Object.assign(this, { onPlaying, onChange, id: 0 });
    new ResizeObserver(() => this.#wake()).observe(part("figure"));
  }

  get isBusy() {
    return Boolean(this.#row || this.#film);
  }

  set rest(points) {
    this.#rest = { pose: poseOf(points), box: boxOf([]) };
    this.#wake();
  }

  begin(row) {
    this.id = row.id;
    const signed = row.parts?.flatMap((word) => framesOf(row, word));
    this.#change(signed && { ...row, box: boxOf(signed) }, row.video);
    if (this.#film) this.#film.playbackRate = row.speed;
  }

  stop() {
    if (this.isBusy) this.#change(null);
  }

  #change(row, address) {
    this.#row = row;
    this.#from = this.#shown;
    this.#changedAt = performance.now();
    this.#film = address ? video(address) : null;
    fill("video", address && [this.id], () => [this.#film]);
    if (this.#film) this.#watch(this.#film);
    else this.#report(false);
    this.#wake();
    this.onChange();
  }

  #watch(film) {
    film.onplaying = () => film === this.#film && this.#report(true);
    film.onended = film.onerror = () => film === this.#film && this.stop();
  }

  #report(isPlaying) {
    if (isPlaying !== this.#isPlaying) this.onPlaying(isPlaying);
    this.#isPlaying = isPlaying;
  }

  #wake() {
    cancelAnimationFrame(this.#request);
    if (this.#rest) this.#request = requestAnimationFrame((now) => this.#draw(now));
  }

  // It asks for another frame only while something moves.
  #draw(now) {
    const row = this.#row;
    const elapsedMs = Math.max(0, now - this.#changedAt);
    const seconds = (elapsedMs / 1000) * (row?.speed ?? 1);
    const goal = row ? { pose: poseAt(row, seconds), box: row.box } : this.#rest;
    const from = this.#from ?? goal;
    const share = (1 - Math.cos(Math.PI * Math.min(1, elapsedMs / BLEND_MS))) / 2;
    const [pose, box] = [blend(from.pose, goal.pose, share), between(from.box, goal.box, share)];
    this.#shown = { pose, box };
    drawFigure(part("figure"), pose, box);
    this.#showWord(row, seconds);
    if (row && seconds * row.rate >= row.frames.length) this.stop();
    else if (row || share < 1) this.#wake();
  }

  // A word stays until the next begins, so that there is time to read it.
  #showWord(row, seconds) {
    const hasBegun = (each) => each.start_s <= seconds;
    const word = row?.parts.findLast(hasBegun);
    const letter = word?.letters.findLast(hasBegun);
    fill("signed", word && [word, letter], () => [caption(word, letter)]);
    if (this.#film) return;
    const address = word && seconds < word.end_s && word.video;
    fill("video", address && [row.id, word], () => [
      Object.assign(video(address), { playbackRate: row.speed }),
    ]);
  }
}

function boxOf(frames) {
  const [left, top, right, bottom] = boxAround(frames, BOX);
  return [left, top, right, bottom + ROOM_FOR_WORD];
}

function caption({ word, letters }, current) {
  const made = letters.length ? text("", "letters") : text(word);
  for (const each of letters) {
    made.append(element(each === current ? "mark" : "span", "", each.symbol));
  }
  made.style.setProperty("--letters", made.textContent.length);
  return made;
}
