// The review queue's keys, and parts of a page that follow a crawl by themselves.

const REFRESH_MILLISECONDS = 2000;

// J and K move between the items, and a button's own key presses it in the current one.
function setUpQueue() {
  const cases = [...document.querySelectorAll(".case")];
  let place = 0;
  const choose = (next, preventScroll = false) => {
    place = Math.max(0, Math.min(next, cases.length - 1));
    cases.forEach((one, index) => (one.ariaCurrent = index === place ? "true" : null));
    if (!cases[place]?.contains(document.activeElement)) cases[place]?.focus({ preventScroll });
  };
  cases.forEach((one, index) => {
    one.addEventListener("focusin", () => choose(index));
    // The next item moves up into its place.
    for (const back of one.querySelectorAll("[name=_back]")) back.value += `#at-${index}`;
  });
  const at = Number(location.hash.match(/^#at-(\d+)$/)?.[1] ?? 0);
  choose(at, at === 0);
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, select, textarea")) return;
    const step = { j: 1, k: -1 }[key];
    if (step) return choose(place + step);
    const controls = [cases[place], document.querySelector(".notice")].flatMap((root) => [
      ...(root?.querySelectorAll("[data-key]") ?? []),
    ]);
    // A key that is held down must not decide item after item.
    if (!event.repeat) controls.find((control) => control.dataset.key === key)?.click();
  });
}

// The server sends the page on to another once there is nothing left to wait for.
async function follow() {
  try {
    const answer = await fetch(location.href);
    if (answer.redirected) return location.assign(answer.url);
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    for (const shown of document.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(shown.id);
      if (fresh && !fresh.isEqualNode(shown) && !shown.matches(":active")) renew(shown, fresh);
    }
  } catch {
    // The dashboard is restarting. The next try may reach it.
  }
  if (document.querySelector("[data-live]")) setTimeout(follow, REFRESH_MILLISECONDS);
}

function renew(shown, fresh) {
  const controls = (root) => [...root.querySelectorAll("a, button")];
  const focused = controls(shown).indexOf(document.activeElement);
  const scrolled = shown.querySelector(".scroll")?.scrollLeft ?? 0;
  shown.replaceWith(fresh);
  fresh.querySelector(".scroll")?.scrollTo(scrolled, 0);
  controls(fresh)[focused]?.focus({ preventScroll: true });
}

setUpQueue();
if (document.querySelector("[data-live]")) setTimeout(follow, REFRESH_MILLISECONDS);

for (const list of document.querySelectorAll("select[data-reloads]")) {
  list.addEventListener("change", () => location.assign(`?${new URLSearchParams({ [list.dataset.reloads]: list.value })}`));
}
