// A sign as a video or as the skeleton of a taught example, or a still picture.

import { element } from "./elements.js";
import { drawSkeleton } from "./skeleton.js";

const FRAME_MS = 1000 / 15;
const PAUSE_FRAMES = 10;
const repeats = !matchMedia("(prefers-reduced-motion: reduce)").matches;

export function signPicture(picture, { loop }) {
  if (!picture) return null;
  let made;
  if (picture.video) made = video(picture.video, loop);
  else if (picture.image) made = Object.assign(element("img", "sign"), { src: picture.image });
  else made = skeleton(picture.skeleton);
  made.setAttribute("aria-hidden", "true"); // the text beside it says the same
  return made;
}

function video(src, loop) {
  const options = { src, loop: loop && repeats, autoplay: loop, muted: true, playsInline: true };
  return Object.assign(element("video", "sign"), options);
}

function skeleton(frames) {
  const canvas = element("canvas", "sign");
  let index = 0;
  drawSkeleton(canvas, frames[0]);
  const timer = setInterval(() => {
    index = (index + 1) % (frames.length + PAUSE_FRAMES);
    if (index < frames.length) drawSkeleton(canvas, frames[index]);
    if (!canvas.isConnected || (index === 0 && !repeats)) clearInterval(timer);
  }, FRAME_MS);
  return canvas;
}
