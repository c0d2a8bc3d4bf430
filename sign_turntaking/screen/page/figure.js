// Draws a person. A pose is a list of points [x, y, z] in shoulder widths from between the
// shoulders, with null for what is not seen: the nose, then the left and the right eye, shoulder,
// elbow and wrist, and then the 21 points of each hand.

import { OUTLINE, between, depthOf, drawHand, stroke } from "./hand.js";

export const ROBOT = {
  shirt: "#16294d", sleeve: "#203a6d", face: "#c48c64", shade: "#a9734e", hair: "#33231c",
  hand: "#f8cfab", leftHand: "#e6af82",
  palm: "#fff0de", nail: "#fffaf5", crease: "#b3744b", line: "#2a160c",
};
// The visitor is given no colour of skin or hair.
export const VISITOR = {
  shirt: "#3f5d63", sleeve: "#52747b", face: "#a4b8bb", shade: "#8aa1a5", hair: "#7d969b",
  hand: "#e9f0f1", leftHand: "#cddadc",
  palm: "#ffffff", nail: "#ffffff", crease: "#7d969b", line: "#15282c",
};
const UNITS_A_SHOULDER_WIDTH = 400; // as the node sends them
const TORSO = new Path2D(
  "M-.135-.22C-.24-.13-.42-.14-.52-.06C-.6.02-.56.3-.5.55C-.44 1-.44 1.4-.5 2V9H.5V2"
  + "C.44 1.4.44 1 .5.55C.56.3.6.02.52-.06C.42-.14.24-.13.135-.22Q0-.06-.135-.22Z",
);
const HEAD = new Path2D("M-.235-.1C-.25-.44.25-.44.235-.1C.23.14.12.27 0 .27S-.23.14-.235-.1Z");
const HAIR = new Path2D(
  "M-.235-.04C-.34-.36-.12-.44.02-.43C.2-.44.33-.32.235-.04C.22-.16.19-.22.14-.27"
  + "C.04-.22-.1-.22-.18-.25C-.21-.18-.225-.12-.235-.04Z",
);

export const unpacked = (numbers) => numbers?.map((value) => value / UNITS_A_SHOULDER_WIDTH);
export const poseOf = (points) => points.map(unpacked);
export const handsOf = (pose) => [pose.slice(9, 30), pose.slice(30, 51)];

export function blend(from, to, share) {
  return to.map((point, index) => point && between(from[index] ?? point, point, share));
}

// Between two of the frames, which come at `rate` a second.
export function poseAt({ frames, rate }, seconds) {
  const place = Math.max(0, Math.min(seconds * rate, frames.length - 1));
  return blend(poseOf(frames[Math.floor(place)]), poseOf(frames[Math.ceil(place)]), place % 1);
}

export function framesOf({ frames, rate }, { start_s, end_s }) {
  return frames.slice(start_s * rate, end_s * rate + 1);
}

// The [left, top, right, bottom] that holds `box` and every raised hand of the frames.
export function boxAround(frames, box) {
  const margin = 0.07;
  const hands = frames.flatMap((frame) => handsOf(poseOf(frame)));
  for (const [x, y] of hands.filter((hand) => hand[9][1] < 1.05).flat()) {
    const [left, top, right, bottom] = box;
    box = [Math.min(left, x - margin), Math.min(top, y - margin)];
    box.push(Math.max(right, x + margin), Math.max(bottom, y + margin));
  }
  return box;
}

// All of `box` is shown, as large as the canvas allows.
export function drawFigure(canvas, pose, box, colours = ROBOT) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (!width || !height) return;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const [left, top, right, bottom] = box;
  const scale = Math.min(width / (right - left), height / (bottom - top));
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.translate(width / 2, height / 2);
  pen.scale(scale, scale);
  pen.translate(-(left + right) / 2, -(top + bottom) / 2);
  pen.lineCap = pen.lineJoin = "round";

  drawTrunk(pen, pose, colours);
  const arms = handsOf(pose).map((hand, side) => ({
    hand: hand[0] && hand,
    isLeft: side === 0,
    shoulder: pose[3 + side],
    elbow: pose[5 + side],
    wrist: hand[0] ?? pose[7 + side],
    depth: hand[0] ? depthOf(hand) : 0,
  }));
  arms.sort((a, b) => b.depth - a.depth);
  // No sleeve hides a hand, since the hands carry the sign.
  for (const arm of arms) drawArm(pen, arm, colours);
  for (const { hand, isLeft, elbow } of arms) if (hand) drawHand(pen, hand, isLeft, elbow, colours);
}

function drawTrunk(pen, [nose, leftEye, rightEye, left, right], colours) {
  const tilt = (from, to) => (from && to ? Math.atan2(to[1] - from[1], to[0] - from[0]) : 0);
  if (nose) stroke(pen, [[0, -0.05], nose], 0.23, colours.shade);
  pen.save();
  pen.rotate(tilt(right, left));
  pen.fillStyle = colours.shirt;
  pen.fill(TORSO);
  pen.restore();
  if (!nose) return;
  pen.save();
  pen.translate(nose[0], nose[1]);
  pen.rotate(tilt(rightEye, leftEye));
  drawFace(pen, colours);
  pen.restore();
}

// Around the nose. It has no expression, because in a sign language that would be grammar.
function drawFace(pen, colours) {
  const curve = (path, width, colour) => {
    Object.assign(pen, { lineWidth: width, strokeStyle: colour });
    pen.stroke(new Path2D(path));
  };
  curve("M-.24-.07v.05M.24-.07v.05", 0.07, colours.shade);
  pen.fillStyle = colours.face;
  pen.fill(HEAD);
  pen.fillStyle = colours.hair;
  pen.fill(HAIR);
  curve("M-.135-.16q.045-.022.09-.005M.135-.16q-.045-.022-.09-.005", 0.016, colours.hair);
  curve("M-.09-.1v.012M.09-.1v.012", 0.042, colours.line);
  curve("M-.03.015q.03.025.06 0", 0.015, colours.shade);
  curve("M-.065.115q.065.04.13 0", 0.016, colours.line);
}

function drawArm(pen, { shoulder, elbow, wrist, isLeft }, colours) {
  if (!elbow) return;
  stroke(pen, [[shoulder[0] * 0.92, shoulder[1] + 0.04], elbow], 0.23, colours.sleeve);
  if (!wrist) return;
  const length = Math.hypot(wrist[0] - elbow[0], wrist[1] - elbow[1]);
  const cuff = between(wrist, elbow, Math.min(1, 0.17 / length));
  stroke(pen, [between(elbow, cuff, 0.3), cuff], 0.17 + 2 * OUTLINE, colours.shirt);
  stroke(pen, [cuff, wrist], 0.105 + 2 * OUTLINE, colours.line);
  stroke(pen, [cuff, wrist], 0.105, isLeft ? colours.leftHand : colours.hand);
  stroke(pen, [elbow, between(elbow, cuff, 0.3)], 0.2, colours.sleeve);
  stroke(pen, [elbow, cuff], 0.17, colours.sleeve);
}
