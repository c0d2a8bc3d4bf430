// The people at the cursor: their skeletons, over the video if the report has one.
"use strict";

const SKELETON_COLUMNS = 4 + 2 * INDEX.skeleton.points; // as in skeletons.py
const MOST_DRIFT_S = 0.2; // of a playing video from the cursor

class Player {
  constructor(canvas) {
    this.canvas = canvas;
    this.video = Object.assign(document.createElement("video"), { muted: true });
    this.people = [];
    for (const event of ["seeked", "loadeddata"]) this.video.addEventListener(event, () => this.paint());
  }

  open(recording, place) {
    this.recording = recording;
    this.place = place;
    URL.revokeObjectURL(this.video.src);
    if (recording.videoStart === null) this.video.pause();
    else this.video.src = URL.createObjectURL(new Blob([bytesOf(`${place}/video`)], { type: "video/webm" }));
  }

  async show(t, isPlaying, dimsBystanders) {
    this.dimsBystanders = dimsBystanders;
    this.people = await rowsAt(`${this.place}/skeletons`, SKELETON_COLUMNS, t);
    if (this.recording.videoStart !== null) this.follow(t - this.recording.videoStart + SAME_TIME_S, isPlaying);
    this.paint();
  }

  follow(t, isPlaying) {
    const { video } = this;
    if (!isPlaying) video.pause();
    else if (video.paused && !video.ended) video.play().catch(() => {}); // a pause may overtake it
    if (!isPlaying || (!video.seeking && Math.abs(video.currentTime - t) > MOST_DRIFT_S)) video.currentTime = Math.max(0, t);
  }

  /** Where a camera's picture goes: left, top, width and height. */
  frameOf(camera, aspect) {
    const share = this.canvas.width / this.recording.cameras;
    const width = Math.min(share, this.canvas.height * aspect);
    return [(camera + 0.5) * share - width / 2, (this.canvas.height - width / aspect) / 2, width, width / aspect];
  }

  paint() {
    const { canvas, video } = this;
    const pen = canvas.getContext("2d");
    const hasVideo = this.recording.videoStart !== null && video.videoWidth > 0;
    if (hasVideo && video.seeking) return; // it is painted once it has arrived
    pen.clearRect(0, 0, canvas.width, canvas.height);
    if (hasVideo) pen.drawImage(video, ...this.frameOf(0, video.videoWidth / video.videoHeight));
    Object.assign(pen, { lineWidth: hasVideo ? 2 : 4, lineJoin: "round", lineCap: "round" });
    const hasPartner = this.dimsBystanders && this.people.some(({ values }) => values[2]);
    for (const { values } of this.people) {
      const [camera, aspect, isPartner] = values;
      pen.globalAlpha = isPartner || !hasPartner ? 1 : 0.45;
      this.paintSkeleton(pen, values.subarray(3), this.frameOf(camera, aspect / 1000));
    }
    pen.globalAlpha = 1;
    if (!hasVideo && !this.people.length) {
      Object.assign(pen, { font: "28px system-ui, sans-serif", textAlign: "center", fillStyle: "#aab3bd" });
      pen.fillText("Nobody is in view", canvas.width / 2, canvas.height / 2);
    }
  }

  paintSkeleton(pen, places, [left, top, width, height]) {
    const { parts, steps, missing } = INDEX.skeleton;
    for (const { colour, lines } of parts) {
      pen.strokeStyle = `rgb(${colour})`;
      pen.beginPath();
      for (const line of lines) {
        let isJoined = false;
        for (const point of line) {
          const [x, y] = places.subarray(2 * point);
          if (x !== missing) pen[isJoined ? "lineTo" : "moveTo"](left + (x / steps) * width, top + (y / steps) * height);
          isJoined = x !== missing;
        }
      }
      pen.stroke();
    }
  }
}
