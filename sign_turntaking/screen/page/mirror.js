// The visitor as the robot sees them. The style sheet turns the picture into a mirror's.

import { part } from "./elements.js";
import { VISITOR, drawFigure, poseOf, unpacked } from "./figure.js";

const LEAST_SIDE = 2.1; // in shoulder widths, so that the head and the hands fit
const CHEST = [0, -0.08];
const canvas = part("mirror");

// Without a visitor, `rest` shows faintly where to stand.
export function drawMirror(visitor, rest) {
  canvas.classList.toggle("empty", !visitor);
  const picture = visitor ? unpacked(visitor.picture) : [-1, -1.1, 1, 1];
  drawFigure(canvas, poseOf(visitor?.points ?? rest), cropOf(picture), VISITOR);
}

// As much of the camera's picture as has the canvas's shape, around the person.
function cropOf([left, top, right, bottom]) {
  const shape = canvas.clientWidth / canvas.clientHeight;
  const covering = Math.min(bottom - top, (right - left) / shape);
  const height = Math.max(covering, LEAST_SIDE, LEAST_SIDE / shape);
  const [x0, x1] = span(CHEST[0], height * shape, left, right);
  const [y0, y1] = span(CHEST[1], height, top, bottom);
  return [x0, y0, x1, y1];
}

function span(middle, size, least, greatest) {
  const limits = [least, greatest - size];
  const start = Math.min(Math.max(middle - size / 2, Math.min(...limits)), Math.max(...limits));
  return [start, start + size];
}
