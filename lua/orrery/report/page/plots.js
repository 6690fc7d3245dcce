// The plots: one for each unit among the chosen columns, all over the same span of time, with one cursor.
"use strict";

const PALETTE = ["#1f62b0", "#d9620f", "#2a8a4a", "#c22f3d", "#7a52b3", "#8a5a44", "#c2459b", "#0f8f9e"];
const FIRST_CHOSEN = 15, MOST_LISTED = 300, BUCKETS = 800;

/**
 * The rows worth drawing between two times: in each bucket of rows, those where some column is least or greatest,
 * so that no peak is lost. The run's first and last rows are kept too, since they bound a zoom.
 */
function outstandingRows(times, columns, [from, to]) {
  const first = indexAt(times, from), last = Math.min(indexAt(times, to) + 1, times.length - 1);
  const size = Math.ceil((last - first + 1) / BUCKETS), rows = new Set([0, first, last, times.length - 1]);
  for (const values of columns) {
    for (let start = first; start <= last; start += size) {
      let least = start, greatest = start;
      for (let row = start; row < start + size && row <= last; row++) {
        if (values[row] < values[least]) least = row;
        if (values[row] > values[greatest]) greatest = row;
      }
      rows.add(least).add(greatest);
    }
  }
  return [...rows].sort((a, b) => a - b);
}

/** A tick's label, with as many digits as tell it from its neighbours. */
function tickLabel(value, [low, high]) {
  const digits = Math.ceil(Math.log10(Math.abs(value) / (high - low))) + 3;
  return digits > 0 ? format(value, Math.min(digits, 13)) : "0";
}

class Plot {
  constructor(plots, unit, indices) {
    this.times = plots.times;
    this.columns = indices.map((index) => plots.columns.get(index));
    this.readouts = indices.map(() => element("output"));
    this.cursor = element("div", { className: "cursor" });
    const colors = indices.map((_, i) => PALETTE[i % PALETTE.length]), chart = element("div", { className: "chart" });
    const keys = indices.map((index, i) =>
      element("span", { style: `color: ${colors[i]}` }, "━ " + plots.names[index], this.readouts[i]));
    byId("plots").append(
      element("figure", {}, element("figcaption", {}, element("b", {}, unit), ...keys), chart, this.cursor));

    this.span = plots.span;
    this.graph = new Dygraph(chart, this.rows(), {
      labels: ["time", ...indices.map(String)], // dygraphs would take a name as HTML
      colors, dateWindow: this.span, legend: "never", strokeWidth: 1.3, yRangePad: 6,
      gridLineColor: "#e3e7ed", axisLineColor: "#aab3bf",
      axes: {
        x: { axisLabelFormatter: (time, _, __, graph) => tickLabel(time, graph.xAxisRange()), pixelsPerLabel: 60 },
        y: { axisLabelFormatter: (y, _, __, graph) => tickLabel(y, graph.yAxisRange()), pixelsPerLabel: 24, axisLabelWidth: 58 },
      },
      underlayCallback: (pen, area, graph) => this.markRestarts(plots.restarts, pen, area, graph),
      drawCallback: (graph, isFirst) => isFirst || plots.zoom(graph.xAxisRange()),
      highlightCallback: (_, time) => plots.read(time),
      unhighlightCallback: () => plots.read(plots.time),
      clickCallback: (_, time) => plots.onClick(time),
    });
  }

  rows() {
    const { times, columns } = this;
    return outstandingRows(times, columns, this.span).map((row) => [times[row], ...columns.map((values) => values[row])]);
  }

  markRestarts(restarts, pen, area, graph) {
    pen.save();
    Object.assign(pen, { strokeStyle: "#8893a1", fillStyle: "#647082", font: "10px sans-serif" });
    pen.setLineDash([4, 3]);
    pen.beginPath();
    for (const x of restarts.map((time) => graph.toDomXCoord(time))) {
      pen.moveTo(x, area.y);
      pen.lineTo(x, area.y + area.h);
      if (restarts.length <= 4) pen.fillText("RESTART", x + 4, area.y + 10);
    }
    pen.stroke();
    pen.restore();
  }

  zoom(span) {
    this.span = span;
    this.graph.updateOptions({ file: this.rows(), dateWindow: span });
  }

  read(row) {
    this.readouts.forEach((readout, i) => (readout.value = format(this.columns[i][row])));
  }

  point(time) {
    this.cursor.hidden = time < this.span[0] || time > this.span[1];
    this.cursor.style.left = `${this.graph.toDomXCoord(time)}px`;
  }
}

class Plots {
  constructor({ names, units, restarts }, columns, onClick) {
    Object.assign(this, { names, units, restarts, columns, onClick, list: [], chosen: new Set() });
    this.times = columns.get(0);
    this.time = this.times[0];
    this.span = [this.time, this.times.length > 1 ? this.times.at(-1) : this.time + 1];

    // At first, show columns that change; failing those, any.
    for (let index = 1; index < names.length && this.chosen.size < FIRST_CHOSEN; index++) {
      if (columns.get(index).some((value, _, values) => value !== values[0])) this.chosen.add(index);
    }
    if (this.chosen.size === 0 && names.length > 1) this.chosen.add(1);
    byId("filter").oninput = () => this.listChoices();
    this.listChoices();
    this.rebuild();
  }

  listChoices() {
    const filter = byId("filter").value.toLowerCase();
    const found = [...this.names.keys()].filter((index) => index > 0 && this.names[index].toLowerCase().includes(filter));
    const choices = found.slice(0, MOST_LISTED).map((index) => {
      const onchange = () => {
        if (!this.chosen.delete(index)) this.chosen.add(index);
        this.rebuild();
      };
      const box = element("input", { type: "checkbox", checked: this.chosen.has(index), onchange });
      return element("label", {}, box, " " + this.names[index]);
    });
    const more = found.length > MOST_LISTED ? `and ${found.length - MOST_LISTED} more` : "";
    byId("choices").replaceChildren(...choices, more);
  }

  rebuild() {
    for (const plot of this.list) plot.graph.destroy();
    byId("plots").replaceChildren();
    byId("picker").firstElementChild.textContent = `Columns: ${this.chosen.size} of ${this.names.length - 1}`;
    const groups = new Map();
    for (const index of [...this.chosen].sort((a, b) => a - b)) {
      const key = this.units[index] || index; // columns of unknown unit may have nothing in common
      groups.set(key, [...(groups.get(key) ?? []), index]);
    }
    this.list = [];
    for (const indices of groups.values()) this.list.push(new Plot(this, this.units[indices[0]] || "", indices));
    this.seek(this.time);
  }

  /** Called whenever a plot has been drawn, which the others then follow. */
  zoom(span) {
    if (span[0] !== this.span[0] || span[1] !== this.span[1]) {
      this.span = span;
      for (const plot of this.list) plot.zoom(span);
    }
    for (const plot of this.list) plot.point(this.time);
  }

  read(time) {
    for (const plot of this.list) plot.read(indexAt(this.times, time));
  }

  seek(time) {
    this.time = time;
    this.read(time);
    for (const plot of this.list) plot.point(time);
  }
}
