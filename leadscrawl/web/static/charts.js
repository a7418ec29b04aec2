// Draws each figure's plot, with a legend, and lets mouse and keyboard open what lies behind a point.

import { colour, element, period, pointText, seriesColours, swatch } from "./labels.js";
import { isOnePeriod, SHAPES } from "./shapes.js";

class Chart {
  constructor(figure) {
    this.figure = figure;
    this.plot = JSON.parse(figure.dataset.plot);
    this.canvas = figure.querySelector(".canvas");
    this.hidden = new Set();
    this.canvas.replaceChildren();
    this.chart = echarts.init(this.canvas);
    this.draw();
    this.drawLegend();
    this.chart.on("click", ({ seriesId, dataIndex }) => this.open(parseInt(seriesId), dataIndex));
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    if (this.plot.series) this.takeKeys();
  }

  draw() {
    const series = this.plot.series ?? [];
    this.shades = this.plot.kind === "bubbles" ? [] : seriesColours(series);
    const shown = series
      .map((one, place) => ({ one, place, shade: this.shades[place] }))
      .filter(({ place }) => !this.hidden.has(place));
    this.width = this.canvas.clientWidth;
    const { height, tooltip, ...options } = SHAPES[this.plot.kind](this.plot, shown, this.width);
    this.canvas.style.minHeight = `${height}px`;
    const box = { confine: true, backgroundColor: colour("raised"), borderColor: colour("line"),
      borderRadius: 10, padding: [9, 12] };
    const textStyle = { fontFamily: getComputedStyle(document.body).fontFamily };
    this.chart.resize();
    this.chart.setOption({ ...options, textStyle, animation: false, tooltip: { ...box, ...tooltip } }, true);
  }

  resize() {
    if (this.canvas.clientWidth === this.width) this.chart.resize();
    else this.draw();
  }

  drawLegend() {
    const { kind, series } = this.plot;
    const named = kind === "timeline" ? !isOnePeriod(this.plot) : kind === "bars" && series.length > 1;
    const buttons = (named ? series : []).map((one, place) => {
      const button = element("button", { type: "button", ariaPressed: !this.hidden.has(place), title: one.name },
        swatch(this.shades[place]), element("span", {}, one.name));
      button.addEventListener("click", () => {
        if (!this.hidden.delete(place)) this.hidden.add(place);
        button.ariaPressed = !this.hidden.has(place);
        this.draw();
      });
      return button;
    });
    this.figure.querySelector(".legend").replaceChildren(...buttons);
  }

  open(place, index) {
    const link = this.plot.series?.[place]?.points[index]?.link;
    if (link) location.assign(link);
  }

  // Left and right move along a series, up and down between them, and Enter opens the point.
  takeKeys() {
    const { series } = this.plot;
    const filled = (place) => series[place].points.flatMap((point, index) => (point ? [index] : []));
    let place = 0;
    let index = -1;
    this.canvas.tabIndex = 0;
    this.canvas.role = "application";
    this.canvas.ariaLabel += ". Arrow keys move between points, and Enter opens one.";
    this.canvas.addEventListener("keydown", (event) => {
      if (event.key === "Enter") return this.open(place, index);
      if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
      event.preventDefault();
      place = (place + series.length + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? 0)) % series.length;
      const from = index + ({ ArrowRight: 1, ArrowLeft: -1 }[event.key] ?? 0);
      const indexes = event.key === "ArrowLeft" ? filled(place).reverse() : filled(place);
      const onwards = (other) => (event.key === "ArrowLeft" ? other <= from : other >= from);
      index = indexes.find(onwards) ?? indexes.at(-1) ?? -1;
      this.point(place, index);
    });
    this.canvas.addEventListener("blur", () => this.chart.dispatchAction({ type: "hideTip" }));
  }

  point(place, index) {
    const { plot, chart } = this;
    const one = plot.series[place];
    if (!one.points[index]) return;
    const label = plot.unit ? period(plot, plot.labels[index], true) : plot.labels[index];
    this.figure.querySelector("[aria-live]").textContent =
      `${one.name}, ${label}: ${pointText(plot, one, one.points[index])}`;
    const seriesIndex = chart.getOption().series.findIndex(({ id }) => id === `${place}.0`);
    if (seriesIndex >= 0) chart.dispatchAction({ type: "showTip", seriesIndex, dataIndex: index });
  }
}

const charts = [...document.querySelectorAll("figure[data-plot]")].map((figure) => new Chart(figure));

function repaint() {
  for (const chart of charts) {
    chart.draw();
    chart.drawLegend();
  }
}
addEventListener("themechange", repaint);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
