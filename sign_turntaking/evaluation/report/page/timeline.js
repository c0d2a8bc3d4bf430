// One run's lanes as a Bokeh plot. It is given only what is in view.
"use strict";

const HAND_COLOURS = { moving: "#0072b2", held: "#56b4e9", lowering: "#e69f00", resting: "#e2e5e9", unseen: "#555555" };
const COLOURS = {
  ...HAND_COLOURS,
  visit: "#e2e5e9", robot: "#9c8ac7", reference: "#f3e3b5", sign: "#cfe5f5",
  answered: "#bfe6d6", understood: "#bfe6d6", unanswered: "#f6d5c2", doubted: "#f6d5c2",
  claim: "#009e73", "give way": "#d55e00", repair: "#cc79a7", listen: "#aab3bd", continue: "#aab3bd",
  error: "#b3261e", projection: "#1d2630", threshold: "#d55e00",
};
const LANE_PX = 23;
const CURVE_LANES = 3.5; // the projection's height
const LETTER_PX = 7;
const LONGEST_CURVE_S = 900; // in a wider view it would be a blur
const CURVE_GAP_S = 0.5;

/** From the top down. Those with nothing in them are left out. */
function rowsOf(view) {
  const row = (title, { items, note }) => ({ title: title + note, items, height: 1 });
  const rows = [row("Visit", view.lane("visit")), row("Question", view.lane("question")), row("Robot signs", view.lane("robot"))];
  for (const signer of view.signers) {
    const own = (title, name) => row(view.titled(title, signer), view.lane(`${name} ${signer}`));
    const hands = own("Hands", "hands");
    rows.push(own("Reference", "reference"), own("Words read", "words"), own("Signs found", "signs"), hands);
    if (hands.items.length) rows.push({ ...own("", "waits"), title: view.titled("Projection, 0 to 1", signer), height: CURVE_LANES, signer });
  }
  for (const [run, lanes] of view.runs) rows.push(row(`Decisions, ${run}`, { items: lanes.decisions, note: "" }));
  rows.push(row("Errors", view.lane("errors")));
  let top = 0;
  const filled = rows.filter((each) => each.signer || each.items.length);
  return filled.map((each) => ({ ...each, top, bottom: (top += each.height) }));
}

/** Those in view, with no more than one to a pixel. */
function visible(items, start, end, pixelS) {
  const shown = [];
  for (const item of items.slice(Math.max(0, countUpTo(items, start) - 1), countUpTo(items, end))) {
    const last = shown.at(-1);
    const isHidden = last && item.end - last.start < pixelS && (last.label || !item.label);
    if (item.end >= start && !isHidden) shown.push(item);
  }
  return shown;
}

function fitted(text, pixels) {
  const letters = [...text.replace(/\s+/g, " ")];
  const room = Math.floor(pixels / LETTER_PX);
  if (letters.length <= room) return letters.join("");
  return room < 4 ? "" : `${letters.slice(0, room - 1).join("")}…`;
}

function fill(source, records) {
  const columns = Object.keys(source.data).map((name) => [name, records.map((record) => record[name])]);
  source.data = Object.fromEntries(columns);
}

class Timeline {
  constructor(element, onPick) {
    this.range = new Bokeh.Range1d({ start: 0, end: 1, min_interval: 0.5 });
    this.plot = Bokeh.Plotting.figure({
      x_range: this.range, y_range: new Bokeh.Range1d({ start: 1, end: 0 }), x_axis_label: "seconds",
      sizing_mode: "stretch_width", tools: [], toolbar_location: null, outline_line_color: null, min_border_left: 150, min_border_right: 20,
    });
    this.redraw = oneAtATime(() => this.draw());
    this.addGlyphs();
    this.styleAxes();
    const zoom = new Bokeh.WheelZoomTool({ dimensions: "width", maintain_focus: false, speed: 1 / 300 });
    this.plot.add_tools(zoom, new Bokeh.PanTool({ dimensions: "width" }));
    this.plot.toolbar.active_scroll = zoom;
    this.plot.on_event("tap", (event) => onPick(event.x));
    this.range.change.connect(this.redraw);
    this.plot.properties.inner_width.change.connect(this.redraw);
    this.ready = Bokeh.Plotting.show(this.plot, element);
  }

  addGlyphs() {
    const add = (glyph, columns, style) => {
      const source = new Bokeh.ColumnDataSource({ data: Object.fromEntries(columns.map((name) => [name, []])) });
      const fields = columns.filter((name) => name !== "detail").map((name) => [name, { field: name }]);
      return this.plot[glyph]({ source, ...Object.fromEntries(fields), ...style });
    };
    this.boxes = add("quad", ["left", "right", "top", "bottom", "fill_color", "detail"], { line_color: null });
    this.thresholds = add("segment", ["x0", "x1", "y0", "y1"], { line_color: COLOURS.threshold, line_width: 3 });
    this.curves = add("multi_line", ["xs", "ys"], { line_color: COLOURS.projection, line_width: 1.5 });
    this.labels = add("text", ["x", "y", "text"], { text_font_size: "12px", text_baseline: "middle", x_offset: 5, text_color: "#1d2630" });
    // Bokeh inserts a field's value as text.
    this.plot.add_tools(new Bokeh.HoverTool({ renderers: [this.boxes], tooltips: "@detail", point_policy: "follow_mouse" }));
    this.cursor = new Bokeh.Span({ dimension: "height", location: 0, line_color: "#000000", line_width: 1.5, level: "overlay" });
    this.plot.add_layout(this.cursor);
  }

  styleAxes() {
    const plain = { axis_line_color: null, minor_tick_line_color: null, major_tick_line_color: null, major_label_text_font_size: "12px" };
    const xAxis = this.plot.below[0];
    this.yAxis = this.plot.left[0];
    xAxis.setv({ ...plain, axis_label_text_font_style: "normal", axis_label_standoff: 0 });
    xAxis.formatter.use_scientific = false;
    this.yAxis.setv(plain);
    this.rules = this.plot.center.find((each) => each.dimension === 1);
  }

  show(view) {
    this.view = view;
    this.rows = rowsOf(view);
    const height = this.rows.at(-1)?.bottom ?? 1;
    const titles = new Map(this.rows.map((row) => [(row.top + row.bottom) / 2, row.title]));
    this.yAxis.setv({ ticker: new Bokeh.FixedTicker({ ticks: [...titles.keys()] }), major_label_overrides: titles });
    this.rules.ticker = new Bokeh.FixedTicker({ ticks: this.rows.map((row) => row.bottom) });
    this.plot.y_range.start = height;
    this.plot.height = Math.round(height * LANE_PX) + 50;
    this.range.bounds = [0, view.seconds];
    this.redraw();
  }

  get widthS() {
    return this.range.end - this.range.start;
  }

  lookAt(t, widthS) {
    const width = Math.min(Math.max(widthS, this.range.min_interval), this.view.seconds);
    const start = Math.max(0, Math.min(t - width / 2, this.view.seconds - width));
    this.range.setv({ start, end: start + width });
  }

  moveCursor(t) {
    this.cursor.location = t;
    if (t < this.range.start || t > this.range.end) this.lookAt(t + 0.3 * this.widthS, this.widthS);
  }

  async draw() {
    if (!this.view) return;
    const { start, end } = this.range;
    const pixelS = this.widthS / (this.plot.properties.inner_width.is_unset ? 1000 : this.plot.inner_width || 1000);
    const drawn = { boxes: [], labels: [], curves: [], thresholds: [] };
    for (const row of this.rows) {
      const items = visible(row.items, start, end, pixelS);
      if (row.signer) await this.drawProjection(row, items, drawn);
      else this.drawItems(row, items, pixelS, drawn);
    }
    for (const [name, records] of Object.entries(drawn)) fill(this[name].data_source, records);
  }

  drawItems(row, items, pixelS, { boxes, labels }) {
    items.forEach((item, index) => {
      const isMark = item.start === item.end;
      const gap = item.label ? pixelS : 0; // between neighbours of one colour
      const left = isMark ? item.start - 2 * pixelS : item.start;
      const right = isMark ? item.start + 2 * pixelS : Math.max(item.end - gap, left + pixelS);
      boxes.push({ left, right, top: row.top + 0.1, bottom: row.bottom - 0.1, fill_color: COLOURS[item.style], detail: item.detail });
      const x = Math.max(item.start, this.range.start);
      const next = items.slice(index + 1, index + 4).find((other) => other.label);
      const limit = Math.min(next?.start ?? Infinity, this.range.end); // a label may reach past its box
      const text = fitted(item.label, (limit - x) / pixelS - LETTER_PX); // it is set in a little
      if (text) labels.push({ x, y: row.top + 0.5, text });
    });
  }

  async drawProjection(row, waits, { curves, thresholds, labels }) {
    const { start, end } = this.range;
    const y = (p) => row.bottom - 0.2 - p * (row.height - 0.4);
    if (this.widthS > LONGEST_CURVE_S) {
      labels.push({ x: start, y: y(0.5), text: "Zoom in to see the projection." });
      return;
    }
    for (const wait of waits.filter((each) => each.level !== null)) {
      thresholds.push({ x0: wait.start, x1: wait.end, y0: y(wait.level), y1: y(wait.level) });
    }
    let before = -Infinity;
    for (const { start: t, values } of await rowsBetween(this.view.curve(row.signer), 2, start, end)) {
      if (t - before > CURVE_GAP_S) curves.push({ xs: [], ys: [] });
      curves.at(-1).xs.push(t);
      curves.at(-1).ys.push(y(values[0] / 1000));
      before = t;
    }
  }
}
