"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

// The view lives in the address, so that it can be linked and Back restores it. Each part of it has a key,
// a way to read its value off the page, and a way to show a value. The empty value is how the page starts.
const parts = new Map();

function addPart(kind, read, show) {
  parts.set(kind + [...parts.keys()].filter(key => key.startsWith(kind)).length, { read, show });
}

function remember(isStep = true) {
  const values = [...parts].map(([key, part]) => [key, part.read()]).filter(([, value]) => value);
  const query = new URLSearchParams(values).toString();
  if (query === location.search.slice(1)) return;
  history[isStep ? "pushState" : "replaceState"](null, "", location.pathname + (query && "?" + query) + location.hash);
}

function restore() {
  const values = new URLSearchParams(location.search);
  parts.forEach((part, key) => part.show(values.get(key) ?? ""));
}

function labelled(text, control) {
  // A browser would otherwise restore the control by itself, but not what it did to the page.
  control.setAttribute("autocomplete", "off");
  const label = make("label", { textContent: text + " " });
  label.append(control);
  return label;
}

function addFolding(fold) {
  addPart("open", () => (fold.open ? "1" : ""), value => (fold.open = value !== ""));
  fold.ontoggle = () => remember();
}

function addSorting(table) {
  const titles = all("th", table);
  const rows = [...table.tBodies[0].rows];
  // The column, from 1, with a minus for falling order.
  let current = 0;
  const show = signed => {
    current = Math.abs(signed) <= titles.length ? Math.trunc(signed) : 0;
    const [column, sign] = [Math.abs(current) - 1, Math.sign(current)];
    titles.forEach((title, at) => (title.ariaSort = at !== column ? null : sign > 0 ? "ascending" : "descending"));
    const value = row => row.cells[column].dataset.value;
    const text = row => row.cells[column].textContent;
    // Rows with no figure go last, whichever way the rest are sorted.
    const order = (one, other) => value(one) && value(other)
      ? sign * (value(one) - value(other))
      : !value(one) - !value(other) || sign * text(one).localeCompare(text(other), "en", { numeric: true });
    table.tBodies[0].append(...(current ? [...rows].sort(order) : rows));
  };
  titles.forEach((title, column) => {
    const button = make("button", { textContent: title.textContent });
    title.replaceChildren(button);
    button.onclick = () => {
      show(current === column + 1 ? -current : column + 1);
      remember();
    };
  });
  addPart("sort", () => (current ? String(current) : ""), value => show(Number(value)));
}

// A name must have every word. Commas part alternatives.
function matches(name, filter) {
  const choices = filter.toLowerCase().split(",").map(choice => choice.split(/\s+/).filter(Boolean)).filter(words => words.length);
  return choices.length === 0 || choices.some(words => words.every(word => name.toLowerCase().includes(word)));
}

function addFilter(section) {
  const input = make("input", { type: "search", placeholder: "words in a name" });
  const none = make("p", { role: "status" });
  const rows = all("table.sortable tbody tr", section);
  const name = row => row.querySelector(".name").firstChild?.textContent ?? "";
  const ranked = new Set([...rows[0].parentElement.rows].map(name));
  const show = value => {
    input.value = value;
    for (const table of all("table.sortable", section)) {
      const own = [...table.tBodies[0].rows];
      // A table of other things, such as inputs, stays whole.
      const isOthers = !own.some(row => ranked.has(name(row)) || matches(name(row), value));
      own.forEach(row => (row.hidden = !isOthers && !matches(name(row), value)));
    }
    none.textContent = rows.some(row => matches(name(row), value)) ? "" : `No name has “${value}”.`;
    section.dataset.filter = value;
    all("figure:has(.series)", section).forEach(showLines);
  };
  let isTyping = false;
  input.oninput = () => {
    show(input.value);
    remember(!isTyping);
    isTyping = true;
  };
  input.onblur = () => (isTyping = false);
  section.querySelector(":scope > details, :scope > .scroll").before(labelled("Filter", input), none);
  addPart("filter", () => input.value, show);
}

// Two selects, as one part of the view. `start` are their first choices.
function addPair(kind, selects, start, changed) {
  const read = () => selects.map(select => select.selectedIndex).join("-");
  selects.forEach(select => (select.onchange = () => {
    changed();
    remember();
  }));
  addPart(kind, () => (read() === start ? "" : read()), value => {
    (value || start).split("-").slice(0, 2).forEach((index, side) => (selects[side].selectedIndex = index));
    changed();
  });
}

function addPicking(picker) {
  const selects = all("select", picker);
  picker.hidden = false;
  addPair("pair", selects, "0-1", () => {
    const [first, second] = selects.map(select => select.selectedIndex);
    const pair = picker.querySelector(`template[data-pair="${first} ${second}"]`);
    const excuse = first === second ? "Pick two that differ." : "These two were not measured on the same inputs.";
    picker.querySelector("div").replaceChildren(pair ? pair.content.cloneNode(true) : excuse);
  });
}

// Lines that are picked are shown alone, with their values. With none, the chart follows the filter.
function showLines(figure) {
  const picked = all("select", figure.previousElementSibling).filter(one => one.selectedIndex > 0).map(one => one.value);
  const filter = figure.closest("section").dataset.filter ?? "";
  for (const line of all(".series", figure)) {
    const name = line.dataset.name;
    line.classList.toggle("picked", picked.includes(name));
    line.classList.toggle("aside", picked.length > 0 ? !picked.includes(name) : !matches(name, filter));
  }
}

function addLinePicking(figure) {
  const lines = all(".series", figure);
  const selects = ["all lines", "no other"].map(first => {
    const select = make("select");
    select.append(new Option(first), ...lines.map(line => new Option(line.dataset.name, line.dataset.name)));
    return select;
  });
  const controls = make("p");
  controls.append(labelled("Show", selects[0]), labelled("and", selects[1]));
  figure.before(controls);
  addPair("lines", selects, "0-0", () => showLines(figure));
  lines.forEach((line, index) => (line.onclick = () => {
    const own = selects.find(select => select.selectedIndex === index + 1);
    const select = own ?? selects.find(one => one.selectedIndex === 0) ?? selects[1];
    select.selectedIndex = own ? 0 : index + 1;
    select.onchange();
  }));
}

// A click gives a bar the whole width. Its callers stay above it, so a click on one of them zooms out.
function addZooming(flame) {
  const bars = all("svg", flame).map(bar => {
    const [left, width] = ["x", "width"].map(name => parseFloat(bar.getAttribute(name)));
    return { bar, left, width, text: bar.querySelector("text") };
  });
  const zoom = to => bars.forEach(({ bar, left, width, text }) => {
    const [start, end] = [left, left + width].map(at => Math.min(Math.max((100 * (at - to.left)) / to.width, 0), 100));
    bar.setAttribute("x", `${start}%`);
    bar.setAttribute("width", `${end - start}%`);
    if (end - start > 2 * width) text.textContent ||= bar.querySelector("title").textContent;
  });
  bars.forEach(one => (one.bar.onclick = () => zoom(one)));
  const reset = make("button", { textContent: "Zoom out", onclick: () => zoom({ left: 0, width: 100 }) });
  flame.closest("figure").before(make("p", { textContent: "Click a bar to zoom in. " }));
  flame.closest("figure").previousElementSibling.append(reset);
}

all("details").forEach(addFolding);
all("table.sortable").filter(table => table.tBodies[0].rows.length > 1).forEach(addSorting);
all(".picker").forEach(addPicking);
all("figure:has(.series)").forEach(addLinePicking);
all("section:has(table.sortable tbody tr:nth-child(6))").forEach(addFilter);
all(".flame").forEach(addZooming);
restore();
onpopstate = restore;
