// Comforts around the forms and links. Pages and tables work without them.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const main = document.querySelector("main");

function remember(storage, key, value) {
  try {
    window[storage].setItem(key, value);
  } catch {
    // Storage is switched off.
  }
}

function setUpTheme() {
  const root = document.documentElement;
  document.querySelector(".theme").addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    remember("localStorage", "theme", root.dataset.theme);
    dispatchEvent(new Event("themechange"));
  });
}

// After Back, a browser brings back what was chosen last, which is not what the rows show.
function setUpReturn() {
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    for (const form of all(".filters, #picks")) form.reset();
    const custom = document.querySelector("option[data-custom]");
    for (const field of all(".field.day")) field.hidden = !custom.selected;
  });
}

function setUpMenus() {
  const closeBeside = ({ target }) =>
    all(".menu[open]").forEach((menu) => (menu.open = menu.contains(target)));
  document.addEventListener("click", closeBeside);
  document.addEventListener("focusin", (event) => event.target !== main && closeBeside(event));
  for (const menu of all(".several")) {
    const sumUp = () => {
      const ticked = all("label:has(:checked)", menu);
      menu.querySelector("summary span").textContent =
        ticked.length > 1 ? `${ticked.length} chosen` : (ticked[0]?.textContent ?? "All");
    };
    menu.addEventListener("change", sumUp);
    addEventListener("pageshow", sumUp);
    menu.querySelector("[type=search]")?.addEventListener("input", ({ target }) => {
      for (const label of all("label", menu)) {
        label.hidden = !label.textContent.toLowerCase().includes(target.value.toLowerCase());
      }
    });
  }
}

function setUpKeys() {
  document.addEventListener("keydown", (event) => {
    const open = document.querySelector(".menu[open]");
    if (event.key === "Escape" && open) {
      open.open = false;
      open.querySelector("summary").focus();
    } else if (event.key === "/" && !event.target.matches("input, select, textarea")) {
      event.preventDefault();
      document.querySelector(".find input").focus();
    }
  });
}

function setUpPeriod() {
  const custom = document.querySelector("option[data-custom]");
  custom?.parentElement.addEventListener("change", () => {
    for (const field of all(".field.day")) {
      field.hidden = !custom.selected;
      field.querySelector("input").value = "";
    }
  });
}

function setUpTicks() {
  for (const tick of all("input[form=picks]")) {
    tick.addEventListener("change", () => {
      tick.form.classList.add("changed");
      tick.form.querySelector("button").classList.add("primary");
    });
  }
}

function setUpLoading() {
  const show = (busy) => {
    document.querySelector(".loading").hidden = !busy;
    main.ariaBusy = busy ? "true" : null;
  };
  document.addEventListener("submit", (event) => {
    if (event.target.method === "post") {
      if (main.ariaBusy) event.preventDefault(); // a second press must not repeat the change
      return show(true);
    }
    event.preventDefault(); // so that the URL holds no empty filters
    const filled = [...new FormData(event.target)].filter(([, value]) => value.trim());
    show(true);
    const query = String(new URLSearchParams(filled));
    location.assign(event.target.getAttribute("action") + (query && `?${query}`));
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']:not([download])");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) show(true);
  });
  addEventListener("pageshow", () => show(false));
}

// Sorting, paging and switching load the page again. The reader stays at the same control.
function keepPlace() {
  const name = (link) => `${link.closest("section").id} ${link.textContent.trim()}`;
  const links = all("a[data-stay]");
  for (const link of links) {
    link.addEventListener("click", () => {
      const place = { href: link.href, name: name(link), top: scrollY };
      remember("sessionStorage", "place", JSON.stringify(place));
    });
  }
  try {
    const place = JSON.parse(sessionStorage.getItem("place"));
    sessionStorage.removeItem("place");
    if (place?.href !== location.href) return;
    scrollTo(0, place.top);
    links.find((link) => name(link) === place.name)?.focus();
  } catch {
    // Storage is switched off.
  }
}

setUpTheme();
setUpReturn();
setUpMenus();
setUpKeys();
setUpPeriod();
setUpTicks();
setUpLoading();
keepPlace();
const menu = document.querySelector(".side nav");
menu.scrollLeft = (menu.querySelector("[aria-current]")?.offsetLeft ?? 0) - 100;
