// What a card or a message shows: a video, a still picture, or a sign that the figure makes.

import { element } from "./elements.js";
import { boxAround, drawFigure, framesOf, poseAt } from "./figure.js";

const FACE_AND_CHEST = [-0.28, -0.9, 0.28, 0];
const PAUSE_S = 0.3;
const FRAME_MS = 30; // many cards may move at once, so they leave out every second frame
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const signs = new WeakMap(); // of each canvas, its form, its box and the time that it shows
const watched = new Set();
const inView = new Set();
let isMoving = false;
let [request, drawnAt] = [0, 0];

const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => draw(target)));
const crossings = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) inView.add(target);
    else inView.delete(target);
  }
  wake();
});

export function video(src) {
  const options = { src, autoplay: true, muted: true, playsInline: true };
  return Object.assign(element("video", "sign"), options);
}

export function signPicture(picture) {
  if (!picture) return null;
  let made;
  if (picture.video) made = Object.assign(video(picture.video), { loop: !reducedMotion.matches });
  else if (picture.image) made = Object.assign(element("img", "sign"), { src: picture.image });
  else made = formPicture(picture.form);
  made.setAttribute("aria-hidden", "true"); // the text beside it says the same
  return made;
}

// To be called after each change of the page. Signs hold still while they would only distract.
export function moveSigns(shouldMove) {
  if (isMoving && !shouldMove) inView.forEach(rewind);
  isMoving = shouldMove;
  for (const canvas of watched) {
    if (canvas.isConnected) continue;
    for (const observer of [resizes, crossings]) observer.unobserve(canvas);
    for (const set of [watched, inView]) set.delete(canvas);
  }
  wake();
}

function formPicture(form) {
  const canvas = element("canvas", "sign");
  const length_s = form.frames.length / form.rate + PAUSE_S;
  const box = boxAround(framesOf(form, form), FACE_AND_CHEST);
  signs.set(canvas, { form, box, length_s, played_s: 0 });
  watched.add(canvas);
  for (const observer of [resizes, crossings]) observer.observe(canvas);
  return canvas;
}

// A sign begins in its middle, which is what a still card shows.
function draw(canvas) {
  const { form, box, length_s, played_s } = signs.get(canvas);
  const seconds = (played_s + (form.start_s + form.end_s) / 2) % length_s;
  drawFigure(canvas, poseAt(form, seconds), box);
}

function rewind(canvas) {
  signs.get(canvas).played_s = 0;
  draw(canvas);
}

// With reduced motion, a sign is made once.
function isDue(canvas) {
  const { length_s, played_s } = signs.get(canvas);
  return !reducedMotion.matches || played_s < length_s;
}

function wake() {
  if (request) return;
  drawnAt = performance.now();
  request = requestAnimationFrame(advance);
}

function advance(now) {
  const due = isMoving ? [...inView].filter(isDue) : [];
  request = due.length ? requestAnimationFrame(advance) : 0;
  if (now - drawnAt < FRAME_MS) return;
  for (const canvas of due) {
    signs.get(canvas).played_s += (now - drawnAt) / 1000;
    draw(canvas);
  }
  drawnAt = now;
}
