// The case list. Case text is hostile, so it only ever reaches the page as a text node.
"use strict";

const PAGE_SIZE = 50;
const byId = (id) => document.getElementById(id);

// Each case has two lines of JSON: its row, and its account, which is parsed when it is opened.
const data = byId("case-data").textContent.split("\n");
const cases = [];
for (let i = 0; i + 1 < data.length; i += 2) {
  const c = JSON.parse(data[i]);
  c.account = data[i + 1];
  c.words = `${c.id} ${c.class} ${c.words}`.toLowerCase();
  cases.push(c);
}

// The values under which each menu lists a case.
const menus = new Map([
  [byId("outcome"), (c) => (c.residual ? [c.outcome.t, "residual"] : [c.outcome.t])],
  [byId("class"), (c) => [c.class]],
  [byId("layer"), (c) => (c.layers ? c.layers.split(", ") : [])],
]);

let matches = [];

function element(tag, className, children) {
  const node = document.createElement(tag);
  node.className = className;
  for (const child of children) node.append(child);
  return node;
}

const spans = (list) => list.map((s) => element(s.k === "mark" ? "mark" : "span", s.k ?? "", [s.t]));

function block(b) {
  const parts = [element("p", "head", spans(b.head))];
  if (b.quote) parts.push(element("pre", "", spans(b.quote)));
  if (b.lines) parts.push(element("dl", "", b.lines.flatMap((l) => [element("dt", "", [l.l]), element("dd", "", spans(l.s))])));
  return element("div", `block ${b.kind}`, parts);
}

function row(c) {
  const outcome = [element("span", `pill ${c.outcome.k}`, [c.outcome.t]), element("span", "dim", [c.residual ? " residual" : ""])];
  const summary = element("summary", "row", [
    element("span", "id", [c.id]),
    element("span", "", [c.class]),
    element("span", "", outcome),
    element("span", "dim", [c.layers]),
  ]);
  const details = element("details", "", [summary]);
  const fill = () => details.append(element("div", "account", JSON.parse(c.account).map(block)));
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

// showMore adds a page of rows to the list, and returns the first of them.
function showMore() {
  const list = byId("list");
  const rows = matches.slice(list.childElementCount, list.childElementCount + PAGE_SIZE).map(row);
  list.append(...rows);
  const filtered = matches.length < cases.length ? `, filtered from ${cases.length}` : "";
  byId("count").textContent = `Showing ${list.childElementCount} of ${matches.length}${filtered}`;
  byId("more").hidden = list.childElementCount === matches.length;
  return rows[0];
}

function show(found) {
  matches = found;
  byId("list").replaceChildren();
  return showMore();
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const chosen = [...menus].filter(([menu]) => menu.value);
  show(cases.filter((c) => words.every((w) => c.words.includes(w)) && chosen.every(([menu, values]) => values(c).includes(menu.value))));
}

// reveal opens the case that a fragment such as #case=ID names.
function reveal(fragment) {
  const id = new URLSearchParams(fragment.slice(1)).get("case");
  if (id === null) return;
  byId("search").value = id;
  for (const menu of menus.keys()) menu.value = "";
  const details = show(cases.filter((c) => c.id === id));
  if (details) {
    details.open = true;
    details.firstChild.focus();
  }
  byId("cases").scrollIntoView();
}

for (const [menu, values] of menus) {
  for (const value of [...new Set(cases.flatMap(values))].sort()) menu.add(new Option(value, value));
  menu.addEventListener("change", filter);
}
byId("search").addEventListener("input", filter);
byId("more").addEventListener("click", () => showMore().firstChild.focus());

addEventListener("hashchange", () => reveal(location.hash));
byId("findings").addEventListener("click", (event) => {
  // Following a link to the current fragment changes nothing, so it fires no hashchange.
  if (event.target.hash === location.hash) reveal(location.hash);
});

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    byId("search").focus();
  }
});

byId("theme").hidden = false;
byId("theme").addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
});

filter();
reveal(location.hash);
