// The page's data. It lies in compressed blocks, which are unpacked when they are needed.
"use strict";

const INDEX = JSON.parse(document.getElementById("index").textContent);
const MOST_KEPT = 100; // unpacked chunks
const SAME_TIME_S = 0.0015; // times are rounded to the millisecond

function bytesOf(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function inflated(id) {
  return new Response(new Response(bytesOf(id)).body.pipeThrough(new DecompressionStream("deflate")));
}

/** A trial's lanes by name. */
async function lanesOf(id) {
  const item = ([start, end, style, label, detail, level]) => ({ start, end, style, label, detail, level });
  const lanes = Object.entries(await inflated(`${id}/lanes`).json());
  return Object.fromEntries(lanes.map(([name, items]) => [name, items.map(item)]));
}

/** The reverse of `pack` in packing.py, in the order of time. */
async function unpacked(id, chunk, columns) {
  if (!document.getElementById(id)) return [];
  const bytes = new Uint8Array(await inflated(id).arrayBuffer());
  const half = bytes.length / 2;
  const rows = Array.from({ length: half / columns }, () => new Int16Array(columns));
  for (let column = 0, at = 0; column < columns; column++) {
    let value = 0;
    for (const row of rows) {
      row[column] = value + bytes[at] + 256 * bytes[half + at];
      value = row[column];
      at++;
    }
  }
  const timed = rows.map((row) => ({ start: chunk * INDEX.chunkS + row[0] / 1000, values: row.subarray(1) }));
  return timed.sort((one, other) => one.start - other.start);
}

const keptChunks = new Map();

/** The rows of every chunk that reaches into that time. */
async function rowsBetween(series, columns, start, end) {
  const wanted = [];
  for (let chunk = Math.floor(start / INDEX.chunkS); chunk * INDEX.chunkS <= end + SAME_TIME_S; chunk++) {
    const id = `${series}/${chunk}`;
    if (!keptChunks.has(id)) keptChunks.set(id, unpacked(id, chunk, columns));
    wanted.push(keptChunks.get(id));
    if (keptChunks.size > MOST_KEPT) keptChunks.delete(keptChunks.keys().next().value);
  }
  return (await Promise.all(wanted)).flat();
}

/** How many of the items have started by then. */
function countUpTo(items, t) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].start <= t + SAME_TIME_S) low = middle + 1;
    else high = middle;
  }
  return low;
}

function latest(items, t) {
  return items[countUpTo(items, t) - 1];
}

/** The rows of the latest frame, unless that is too old to stand for this moment. */
async function rowsAt(series, columns, t) {
  const staleS = 0.3;
  const rows = await rowsBetween(series, columns, t - staleS, t);
  const last = latest(rows, t);
  return last && t - last.start <= staleS ? rows.filter((row) => row.start === last.start) : [];
}

/** A function that runs `work` once at a time, and once more if it was called meanwhile. */
function oneAtATime(work) {
  let [isRunning, isDue] = [false, false];
  return async () => {
    isDue = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isDue) {
        isDue = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}
