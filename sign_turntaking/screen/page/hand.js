// A solid hand from MediaPipe's 21 points [x, y, z], in shoulder widths. A lesser z is nearer.

const FINGERS = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16], [17, 18, 19, 20]];
const WIDTHS = [0.066, 0.056, 0.057, 0.054, 0.048];
const TAPER = [1, 0.94, 0.86];
const PALM = [0, 1, 5, 9, 13, 17];
const PALM_WIDTH = 0.066; // of the flesh around those points
const THUMB_LIFT = 0.018; // trackers put a thumb that lies on the fingers into them
export const OUTLINE = 0.009;

const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const unit = (a) => a.map((value) => value / (Math.hypot(...a) || 1));
const cross = (a, b) => [1, 2, 0].map((i) => a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);
export const between = (a, b, share) => a.map((value, axis) => value + share * (b[axis] - value));
export const depthOf = (points) => points.reduce((sum, point) => sum + point[2], 0) / points.length;

export function stroke(pen, points, width, colour) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  Object.assign(pen, { lineWidth: width, strokeStyle: colour });
  pen.stroke();
}

function blob(pen, points, width, colour) {
  stroke(pen, [...points, points[0]], width, colour);
  pen.fillStyle = colour;
  pen.fill();
}

// The left hand is a shade darker, so that two hands that touch can be told apart.
export function drawHand(pen, hand, isLeft, elbow, palette) {
  const colours = isLeft ? { ...palette, hand: palette.leftHand } : palette;
  // Seen from the little finger to the index finger, a left hand curls the other way.
  const across = unit(isLeft ? minus(hand[17], hand[5]) : minus(hand[5], hand[17]));
  const facing = -unit(cross(across, minus(hand[9], hand[0])))[2]; // 1 if the palm is shown
  const bones = FINGERS.flatMap((joints, finger) =>
    TAPER.map((taper, step) => ({
      points: [hand[joints[step]], hand[joints[step + 1]]],
      width: WIDTHS[finger] * taper,
      finger,
      step,
    })),
  );
  for (const bone of bones) {
    bone.depth = depthOf(bone.points) - (bone.finger === 0 ? THUMB_LIFT * facing : 0);
  }
  // Trackers measure depth poorly, but fingers only ever curl to the palm's side.
  const palm = { points: PALM.map((index) => hand[index]), width: PALM_WIDTH, step: -1 };
  palm.depth = depthOf(palm.points) + 0.2 * facing ** 3;

  for (const { points, width } of bones) stroke(pen, points, width + 3.5 * OUTLINE, colours.line);
  const drawn = [];
  for (const piece of [palm, ...bones].sort((a, b) => b.depth - a.depth)) {
    blob(pen, piece.points, piece.width + 2 * OUTLINE, colours.line);
    blob(pen, piece.points, piece.width, colours.hand);
    for (const other of drawn) join(pen, piece, other, colours.hand);
    if (piece === palm) markPalm(pen, hand, facing, elbow, colours);
    if (piece.step === 2) markTip(pen, piece, piece.finger ? across : null, facing, colours);
    drawn.push(piece);
  }
}

// Wipes out the outline at a joint, except where a finger folds over itself.
function join(pen, piece, other, colour) {
  const [inner, outer] = piece.step < other.step ? [piece, other] : [other, piece];
  const isOnPalm = inner.step < 0;
  if (outer.step !== inner.step + 1 || !(isOnPalm || inner.finger === outer.finger)) return;
  const [joint, end] = outer.points;
  const start = inner.points[0];
  const flat = (a, b) => [b[0] - a[0], b[1] - a[1], 0];
  if (dot(unit(flat(start, joint)), unit(flat(joint, end))) < -0.2) return;
  const toward = other === outer ? end : start;
  const share = Math.min(1, 0.02 / Math.hypot(...flat(joint, toward)));
  stroke(pen, [joint, between(joint, toward, share)], outer.width, colour);
}

// The palm is light and has creases, and the back has tendons. Both fade as the hand turns.
function markPalm(pen, hand, facing, elbow, colours) {
  if (elbow) {
    const share = Math.min(1, 0.03 / Math.hypot(elbow[0] - hand[0][0], elbow[1] - hand[0][1]));
    stroke(pen, [hand[0], between(hand[0], elbow, share)], 0.09, colours.hand);
  }
  const up = (knuckle, share) => between(hand[0], hand[knuckle], share);
  pen.save();
  pen.globalAlpha *= Math.min(1, 2.5 * Math.abs(facing));
  if (facing > 0) {
    blob(pen, [up(9, 0.15), up(1, 0.7), up(5, 0.9), up(9, 0.9), up(17, 0.9)], 0.045, colours.palm);
    stroke(pen, [up(17, 0.78), up(13, 0.74), up(9, 0.82)], OUTLINE * 0.7, colours.crease);
    stroke(pen, [up(5, 0.72), up(9, 0.5), up(9, 0.2)], OUTLINE * 0.7, colours.crease);
  } else {
    for (const knuckle of [5, 9, 13, 17]) {
      stroke(pen, [up(knuckle, 0.62), up(knuckle, 0.92)], OUTLINE * 0.8, colours.crease);
    }
  }
  pen.restore();
}

// A nail where the finger's back is seen. A thumb turns too freely, so it goes by the hand's back.
function markTip(pen, { points: [joint, tip], width }, across, facing, colours) {
  const shown = across ? cross(across, unit(minus(tip, joint)))[2] : -facing;
  if (shown < 0.1) return;
  const nail = [between(joint, tip, 0.72), tip];
  pen.save();
  pen.globalAlpha *= Math.min(1, 3 * (shown - 0.1));
  stroke(pen, nail, width * 0.56 + OUTLINE, colours.crease);
  stroke(pen, nail, width * 0.56, colours.nail);
  pen.restore();
}
