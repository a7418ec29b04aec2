// The options of ECharts for each kind of plot in plots.py.

import { colour, colourOf, figure, moodColour, period, pointText, tip } from "./labels.js";

const MARKED_POINTS = 45; // with more, a line's dots would touch
const FILLED_RANGES = 3; // with more, the bands would hide each other
const BAND_HEIGHT = 30;
const NARROW = 520;

const number = (value) => (value === undefined ? null : Number(value));
const labelWidth = (width) => Math.min(380, width * 0.36);

function axis(type, rest = {}) {
  const line = { lineStyle: { color: colour("line") } };
  return {
    type,
    axisTick: { show: false },
    axisLine: { show: type === "category", ...line },
    splitLine: { show: type === "value", ...line },
    ...rest,
    axisLabel: { color: colour("muted"), fontSize: 12, hideOverlap: true, ...rest.axisLabel },
  };
}

function periodAxis(plot, rest = {}) {
  const axisLabel = { formatter: (label) => period(plot, label), margin: 12, ...rest.axisLabel };
  return axis("category", { data: plot.labels, ...rest, axisLabel });
}

function valueAxis(plot, format, rest = {}) {
  const ranges = {
    count: { minInterval: 1 },
    money: { scale: true, boundaryGap: ["6%", "6%"], min: ({ min, max }) => (min < (max - min) / 4 ? 0 : null) },
    sentiment: { min: -1, max: 1, interval: 0.5 },
  };
  const formatter = (value) => figure(value, format, plot.currency, true);
  return axis("value", { splitNumber: 4, ...ranges[format], ...rest, axisLabel: { formatter } });
}

function nameAxis(names, width) {
  const axisLabel = { color: colour("text"), width: labelWidth(width), overflow: "truncate", interval: 0 };
  return axis("category", { data: names, inverse: true, axisLine: { show: false }, axisLabel });
}

function grid(rest = {}) {
  return { left: 4, right: 22, top: 12, bottom: 4, outerBoundsMode: "same", ...rest };
}

function line(plot, one, shade, field) {
  const marked = one.points.filter(Boolean).length <= MARKED_POINTS;
  return {
    type: "line",
    data: one.points.map((point) => number(point?.[field] ?? point?.value)),
    step: one.shape === "step" && "end",
    connectNulls: true,
    symbol: "circle",
    symbolSize: 6,
    showSymbol: marked,
    showAllSymbol: true,
    lineStyle: { width: one.bold ? 3.5 : 2, type: field === "high" ? [4, 3] : "solid" },
    z: one.bold ? 4 : 3,
    color: shade,
  };
}

// The room between the lowest and the highest value, as two stacked lines.
function band(one, shade, stack) {
  const unseen = { type: "line", stack, step: one.shape === "step" && "end", connectNulls: true,
    symbol: "none", silent: true, lineStyle: { opacity: 0 } };
  const heights = one.points.map((point) => point && (point.high ?? point.value) - point.value);
  return [
    { ...unseen, data: one.points.map((point) => number(point?.value)) },
    { ...unseen, data: heights, areaStyle: { color: shade, opacity: 0.1 } },
  ];
}

// A flagged period is shaded by a bar on an axis of its own.
function shading(one) {
  return { type: "bar", yAxisIndex: 2, barWidth: "100%", silent: true, z: 0, color: colour("fill-warn"),
    itemStyle: { opacity: 0.16 }, data: one.points.map((point) => (point?.flag ? 1 : null)) };
}

function drawn(plot, one, shade, place) {
  if (one.shape === "bar") {
    const lane = one.below ? 1 : 0;
    return [{ type: "bar", stack: `lane ${lane}`, xAxisIndex: lane, yAxisIndex: lane, color: shade,
      barMaxWidth: one.below ? 34 : 52, itemStyle: { borderRadius: 2 }, data: one.points.map((p) => number(p?.value)) }];
  }
  const ranged = one.points.some((point) => point?.high);
  return [
    line(plot, one, shade, "value"),
    ...(ranged ? [line(plot, one, shade, "high")] : []),
    ...(ranged && plot.series.length <= FILLED_RANGES ? band(one, shade, `band ${place}`) : []),
    ...(one.points.some((point) => point?.flag) ? [shading(one)] : []),
  ];
}

function columnTip(plot, shown, index, title) {
  const lines = shown
    .filter(({ one }) => one.points[index])
    .map(({ one, shade }) => [shade, one.name, pointText(plot, one, one.points[index])]);
  return tip(title, lines);
}

// After a first crawl, lines would be lone dots. Bars compare them better.
export function isOnePeriod(plot) {
  return plot.labels.length === 1 && plot.series.every((one) => one.shape !== "bar");
}

function onePeriod(plot, shown, width) {
  const title = period(plot, plot.labels[0], true);
  const bar = ({ one, shade, place }, row, field, rest) => ({
    id: `${place}.${Number(field === "high")}`, name: one.name, type: "bar", color: shade,
    barWidth: 18, barGap: "-100%", data: [[number(one.points[0][field] ?? one.points[0].value), row]], ...rest,
  });
  const label = (one) => ({ show: true, position: "right", color: colour("text"),
    formatter: () => pointText(plot, one, one.points[0]) });
  return {
    height: 50 + BAND_HEIGHT * shown.length,
    grid: grid({ top: 0, right: Math.min(130, width / 4), bottom: 4 }),
    xAxis: valueAxis(plot, plot.format, { ...(plot.format === "money" && { min: 0 }), splitNumber: width < NARROW ? 2 : 4,
      name: title, nameLocation: "middle", nameGap: 26, nameTextStyle: { color: colour("muted") } }),
    yAxis: nameAxis(shown.map(({ one }) => one.name), width),
    tooltip: { formatter: ({ seriesIndex }) => columnTip(plot, [shown[Math.floor(seriesIndex / 2)]], 0, title) },
    series: shown.flatMap((entry, row) => [
      bar(entry, row, "value", { itemStyle: { borderRadius: 3 } }),
      bar(entry, row, "high", { itemStyle: { borderRadius: 3, opacity: 0.3 }, label: { ...label(entry.one), opacity: 1 } }),
    ]),
  };
}

// `shown` has each series that the legend lets through: itself, its colour and its place.
function timeline(plot, shown, width) {
  if (isOnePeriod(plot)) return onePeriod(plot, shown.filter(({ one }) => one.points[0]), width);
  const lanes = plot.series.some((one) => one.below);
  const fixed = { left: 62, outerBoundsMode: "none" }; // so that the lanes' periods line up
  return {
    height: lanes ? 370 : 290,
    grid: lanes
      ? [grid({ ...fixed, bottom: 122 }), grid({ ...fixed, top: null, height: 62, bottom: 28 })]
      : [grid(), grid()],
    xAxis: [
      periodAxis(plot, { axisLabel: { show: !lanes } }),
      periodAxis(plot, { gridIndex: 1, show: lanes, axisPointer: { show: lanes } }),
    ],
    yAxis: [
      valueAxis(plot, plot.format),
      valueAxis(plot, "count", { gridIndex: 1, show: lanes, splitNumber: 1 }),
      { show: false, max: 1 },
    ],
    axisPointer: { link: [{ xAxisIndex: "all" }] },
    tooltip: {
      trigger: "axis",
      axisPointer: { lineStyle: { color: colour("edge") } },
      formatter: ([{ dataIndex }]) => columnTip(plot, shown, dataIndex, period(plot, plot.labels[dataIndex], true)),
    },
    series: shown.flatMap(({ one, shade, place }) =>
      drawn(plot, one, shade, place).map((part, n) => ({ ...part, id: `${place}.${n}`, name: one.name })),
    ),
  };
}

function bars(plot, shown, width) {
  const look = (point) => point.sentiment !== undefined && { color: moodColour(point.sentiment) };
  return {
    height: 30 + BAND_HEIGHT * plot.labels.length,
    grid: grid({ top: 0 }),
    xAxis: valueAxis(plot, "count", { max: plot.most }),
    yAxis: nameAxis(plot.labels, width),
    tooltip: {
      trigger: "axis",
      axisPointer: { type: "none" },
      formatter: ([{ dataIndex }]) => columnTip(plot, shown, dataIndex, plot.labels[dataIndex]),
    },
    series: shown.map(({ one, shade, place }) => ({
      id: `${place}.0`, name: one.name, type: "bar", stack: "all", color: shade, barMaxWidth: 20,
      data: one.points.map((p) => p && { value: p.value, itemStyle: { borderRadius: 3, ...look(p) } }),
    })),
  };
}

function bubbles(plot, shown, width) {
  const most = Math.max(...shown.flatMap(({ one }) => one.points.map((point) => point?.value ?? 0)));
  const room = Math.max(10, Math.min(BAND_HEIGHT, (1.6 * (width - labelWidth(width))) / plot.labels.length));
  const size = (value) => Math.max(6, room * Math.sqrt(value / most));
  const rules = { splitLine: { show: true, alignWithLabel: true, lineStyle: { color: colour("line") } } };
  return {
    height: 40 + (BAND_HEIGHT + 4) * shown.length,
    grid: grid({ top: 0 }),
    xAxis: periodAxis(plot),
    yAxis: { ...nameAxis(shown.map(({ one }) => one.name), width), ...rules },
    tooltip: {
      formatter: ({ seriesIndex, dataIndex }) => {
        const { one } = shown[seriesIndex];
        const only = [{ one, shade: moodColour(one.points[dataIndex].sentiment) }];
        return columnTip(plot, only, dataIndex, period(plot, plot.labels[dataIndex], true));
      },
    },
    series: shown.map(({ one, place }, row) => ({
      id: `${place}.0`, name: one.name, type: "scatter",
      data: one.points.map((point, column) => point && {
        value: [column, row, point.value],
        symbolSize: size(point.value),
        itemStyle: { color: moodColour(point.sentiment), opacity: 0.9 },
      }),
    })),
  };
}

function flow(plot, _, width) {
  const deepest = Math.max(...plot.nodes.map((node) => node.depth));
  const column = (depth) => plot.nodes.filter((node) => node.depth === depth).length;
  const tallest = Math.max(...plot.nodes.map((node) => column(node.depth)));
  const name = (index) => plot.nodes[Number(index)].name;
  const links = (count) => `${figure(count, "count")} link${count === 1 ? "" : "s"}`;
  return {
    height: Math.max(360, 48 * tallest),
    tooltip: {
      formatter: ({ dataType, data, value }) =>
        dataType === "edge"
          ? tip(`From ${name(data.source)}`, [[colourOf(name(data.target)), `to ${name(data.target)}`, links(value)]])
          : tip("Passing through", [[colourOf(name(data.name)), name(data.name), links(value)]]),
    },
    series: [{
      type: "sankey", left: 4, right: 4, top: 10, bottom: 12, nodeWidth: 12, nodeGap: 16, draggable: false,
      emphasis: { focus: "trajectory" },
      lineStyle: { color: "gradient", opacity: 0.28 },
      label: { color: colour("text"), fontSize: width < NARROW ? 10 : 12.5, overflow: "truncate",
        textBorderColor: colour("card"), textBorderWidth: 2.5, width: width / deepest / 2 - 24, formatter: ({ data }) => name(data.name) },
      data: plot.nodes.map((node, index) => ({
        name: String(index), depth: deepest - node.depth,
        itemStyle: { color: colourOf(node.name), borderRadius: 3 },
        label: { position: node.depth ? "right" : "left" },
      })),
      links: plot.links.map((link) => ({ ...link, source: String(link.source), target: String(link.target) })),
    }],
  };
}

export const SHAPES = { timeline, bars, bubbles, flow };
