// Colours and words for the charts. Crawled text only ever goes into `textContent` or a canvas.

const LOCALE = "en";
const LEANING = 0.2; // the mean sentiment from which it is not neutral, as in the reports
const COLOURS = 10;
const PERIODS = {
  day: { day: "numeric", month: "short" },
  week: { day: "numeric", month: "short" },
  month: { month: "short", year: "numeric" },
};

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function swatch(colour) {
  const made = element("i", { className: "swatch" });
  made.style.background = colour;
  return made;
}

// A variable of the style sheet, as it is in the current theme.
export function colour(name) {
  const probe = document.body.appendChild(element("i", { hidden: true }));
  probe.style.color = `var(--${name})`;
  const found = getComputedStyle(probe).color;
  probe.remove();
  return found;
}

const { siteColours, shopColours } = document.querySelector(".panels").dataset;
const sites = new Map(JSON.parse(siteColours));
const spare = [...Array(COLOURS).keys()].filter((number) => !JSON.parse(shopColours).includes(number));
const taken = new Map();

// A site has one colour everywhere. Another name keeps its own in all charts of a page.
export function colourOf(name) {
  if (sites.has(name)) return colour(`colour-${sites.get(name)}`);
  if (!taken.has(name)) taken.set(name, taken.size % COLOURS);
  return colour(`colour-${taken.get(name)}`);
}

// A site's first series has its colour. A further one never has another shop's: it takes a colour
// that no shop has or, when those run out, a shade of its own shop's.
export function seriesColours(series) {
  const own = series.map((one) => (one.tone ? colour(`fill-${one.tone}`) : colourOf(one.site ?? one.name)));
  const free = (series.some((one) => one.site) ? spare : [...Array(COLOURS).keys()])
    .map((number) => colour(`colour-${number}`))
    .filter((shade) => !own.includes(shade));
  const repeats = new Map();
  return own.map((shade, index) => {
    if (series[index].tone || own.indexOf(shade) === index) return shade;
    if (free.length) return free.shift();
    repeats.set(shade, (repeats.get(shade) ?? 0) + 1);
    const step = repeats.get(shade);
    return echarts.color.lift(shade, (step % 2 ? -0.3 : 0.3) * Math.min(Math.ceil(step / 2), 2.6));
  });
}

export function moodColour(sentiment) {
  const leans = Math.abs(sentiment ?? 0) >= LEANING;
  return colour(`fill-${!leans ? "plain" : sentiment > 0 ? "good" : "bad"}`);
}

export function figure(value, format, currency, brief = false) {
  const places = brief && Number.isInteger(Number(value)) ? 0 : 2;
  const options = {
    count: { signDisplay: "never" }, // what disappeared is drawn downwards
    sentiment: { signDisplay: "exceptZero", minimumFractionDigits: brief ? 1 : 2, maximumFractionDigits: 2 },
    money: {
      ...(/^[A-Z]{3}$/.test(currency) && { style: "currency", currency }),
      ...((brief || !Number.isInteger(Number(value))) && { minimumFractionDigits: places }),
      maximumFractionDigits: 4,
    },
  }[format];
  return new Intl.NumberFormat(LOCALE, options).format(value).replace("-", "−");
}

export function period(plot, label, whole = false) {
  const years = new Set([plot.labels[0], plot.labels.at(-1)].map((time) => time.slice(0, 4)));
  const options = { ...PERIODS[plot.unit], timeZone: "UTC" };
  if (whole || years.size > 1) options.year = "numeric";
  const text = new Date(label).toLocaleDateString("en-GB", options);
  return whole && plot.unit === "week" ? `Week of ${text}` : text;
}

export function pointText(plot, series, point) {
  const format = series.below ? "count" : plot.format;
  const ends = [point.value, point.high].filter((value) => value !== undefined);
  const mood = point.sentiment === undefined ? "" : `sentiment ${figure(point.sentiment, "sentiment")}`;
  const range = ends.map((value) => figure(value, format, plot.currency)).join(" – ");
  return [range, point.flag, mood].filter(Boolean).join(", ");
}

// Each line is a colour, a name and a value.
export function tip(title, lines) {
  const rows = lines.map(([shade, name, value]) =>
    element("p", {}, swatch(shade), element("span", {}, name), element("b", {}, value)),
  );
  return element("div", { className: "tip" }, element("span", { className: "faint" }, title), ...rows);
}
