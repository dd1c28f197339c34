"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

function labelled(text, control) {
  // After Back, a browser would otherwise restore the control, but not what it did to the page.
  control.setAttribute("autocomplete", "off");
  const label = make("label", { textContent: text + " " });
  label.append(control);
  return label;
}

function addSorting(table) {
  const titles = all("th", table);
  titles.forEach((title, column) => {
    const button = make("button", { textContent: title.textContent });
    title.replaceChildren(button);
    button.onclick = () => {
      const sign = title.ariaSort === "ascending" ? -1 : 1;
      titles.forEach(other => (other.ariaSort = null));
      title.ariaSort = sign > 0 ? "ascending" : "descending";
      const value = row => row.cells[column].dataset.value;
      const text = row => row.cells[column].textContent;
      // Rows with no figure go last, whichever way the rest are sorted.
      const order = (one, other) =>
        value(one) && value(other) ? sign * (value(one) - value(other))
        : !value(one) - !value(other) || sign * text(one).localeCompare(text(other), "en", { numeric: true });
      table.tBodies[0].append(...[...table.tBodies[0].rows].sort(order));
    };
  });
}

function addFilter(table) {
  const input = make("input", { type: "search", placeholder: "parts of names" });
  const none = make("p", { role: "status" });
  input.oninput = () => {
    const words = input.value.toLowerCase().split(/[\s,]+/).filter(Boolean);
    for (const row of table.tBodies[0].rows) {
      const name = row.querySelector(".name").firstChild?.textContent.toLowerCase() ?? "";
      row.hidden = words.length > 0 && !words.some(word => name.includes(word));
    }
    none.textContent = [...table.tBodies[0].rows].every(row => row.hidden) ? `No name contains “${input.value}”.` : "";
  };
  table.parentElement.before(labelled("Filter", input));
  table.after(none);
}

function addPicking(picker) {
  const selects = all("select", picker);
  const show = () => {
    const [first, second] = selects.map(select => select.selectedIndex).sort((one, other) => one - other);
    const pair = picker.querySelector(`template[data-pair="${first} ${second}"]`);
    const excuse = first === second ? "Pick two that differ." : "These two were not measured on the same inputs.";
    picker.querySelector("div").replaceChildren(pair ? pair.content.cloneNode(true) : excuse);
  };
  selects[1].selectedIndex = 1;
  selects.forEach(select => (select.onchange = show));
  picker.hidden = false;
  show();
}

function addLinePicking(figure) {
  const lines = all(".series", figure);
  const select = make("select");
  select.append(new Option("all lines"), ...lines.map(line => new Option(line.dataset.name)));
  select.onchange = () => lines.forEach((line, index) => {
    const isPicked = index + 1 === select.selectedIndex;
    line.classList.toggle("picked", isPicked);
    // The last one is drawn on top.
    if (isPicked) line.parentNode.append(line);
  });
  lines.forEach((line, index) => (line.onclick = () => {
    select.selectedIndex = select.selectedIndex === index + 1 ? 0 : index + 1;
    select.onchange();
  }));
  figure.before(labelled("Pick out", select));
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

for (const table of all("table.sortable")) {
  if (table.tBodies[0].rows.length > 1) addSorting(table);
  if (table.tBodies[0].rows.length > 5) addFilter(table);
}
all(".picker").forEach(addPicking);
all("figure:has(.series)").forEach(addLinePicking);
all(".flame").forEach(addZooming);
