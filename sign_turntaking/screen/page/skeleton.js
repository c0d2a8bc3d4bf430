// A skeleton has the size of its picture, seven points of the body, and two hands of 21 points.

const FINGERS = [[0, 1, 2, 3, 4], [0, 5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16],
  [0, 17, 18, 19, 20], [5, 9, 13, 17]];
const BODY_COLOUR = "#8fa3b8";
const HAND_COLOUR = "#ffffff";
const WHERE_TO_STAND = {
  size: [1333, 1000],
  body: [[666, 250], [516, 420], [816, 420], [470, 690], [862, 690], [490, 930], [842, 930]],
  hands: [],
};

export function drawSkeleton(canvas, skeleton) {
  const pen = canvas.getContext("2d");
  const scale = canvas.classList.contains("sign") ? 0.4 : 0.6;
  const [width, height] = (skeleton?.size ?? WHERE_TO_STAND.size)
    .map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.globalAlpha = skeleton ? 1 : 0.35;
  skeleton ??= WHERE_TO_STAND;
  pen.scale(scale, scale);
  pen.lineCap = pen.lineJoin = "round";
  const [nose, left, right, leftElbow, rightElbow, ...wrists] = skeleton.body;
  const [leftWrist, rightWrist] = wrists.map((wrist, side) => skeleton.hands[side]?.[0] ?? wrist);
  const span = left && right ? Math.hypot(left[0] - right[0], left[1] - right[1]) : 300;
  Object.assign(pen, { strokeStyle: BODY_COLOUR, lineWidth: span / 12 });
  stroke(pen, [leftWrist, leftElbow, left, right, rightElbow, rightWrist]);
  if (nose) {
    pen.beginPath();
    pen.ellipse(nose[0], nose[1] - span / 15, span / 4.2, span / 3.2, 0, 0, 2 * Math.PI);
    pen.stroke();
  }
  Object.assign(pen, { strokeStyle: HAND_COLOUR, lineWidth: span / 24 });
  for (const hand of skeleton.hands.filter(Boolean)) {
    for (const finger of FINGERS) stroke(pen, finger.map((index) => hand[index]));
  }
}

function stroke(pen, points) {
  pen.beginPath();
  points.forEach((point, index) => {
    if (point && points[index - 1]) pen.lineTo(...point);
    else if (point) pen.moveTo(...point);
  });
  pen.stroke();
}
