// The case list. Case text is hostile, so it only ever reaches the page as a text node.
"use strict";

const PAGE_SIZE = 200;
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
  [byId("only"), (c) => c.marks ?? []],
  [byId("outcome"), (c) => c.outcomes.map((o) => (o.l ? `${o.l}: ${o.s[0].t}` : o.s[0].t))],
  [byId("class"), (c) => [c.class]],
  [byId("layer"), (c) => (c.layers ? c.layers.split(", ") : [])],
]);
const controls = [byId("search"), ...menus.keys()];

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
  const outcomes = c.outcomes.map((o) => element("span", `pill ${o.s[0].k}`, [o.l ? `${o.l}: ` : "", o.s[0].t]));
  const summary = element("summary", "row", [
    element("span", "id", [c.id]),
    element("span", "", [c.class]),
    element("span", "outcomes", [...outcomes, element("span", "dim", [c.note ?? ""])]),
    element("span", "dim", [c.layers]),
  ]);
  const details = element("details", "", [summary]);
  const fill = () => {
    const link = element("a", "link", ["Link to this case"]);
    link.href = `#${new URLSearchParams({ case: c.id })}`;
    details.append(element("div", "account", [link, ...JSON.parse(c.account).map(block)]));
  };
  details.addEventListener("toggle", fill, { once: true });
  summary.addEventListener("click", () => {
    const other = [...byId("list").children].find((d) => d.open && d !== details);
    record(details.open ? other?.querySelector(".id").textContent : c.id); // the click has not toggled it yet
  });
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

function matching() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const chosen = [...menus].filter(([menu]) => menu.value);
  return cases.filter((c) => words.every((w) => c.words.includes(w)) && chosen.every(([menu, values]) => values(c).includes(menu.value)));
}

function show(found) {
  matches = found;
  byId("missing").textContent = "";
  byId("list").replaceChildren();
  showMore();
}

// record puts the filters and the open case in the address, so that a reload or a colleague sees the same.
function record(id) {
  const state = new URLSearchParams(controls.filter((c) => c.value).map((c) => [c.id, c.value]));
  if (id) state.set("case", id);
  history.replaceState(null, "", `#${state}`);
}

// restore shows what the address says, and nothing of what was shown before.
function restore() {
  const state = new URLSearchParams(location.hash.slice(1));
  const wanted = cases.find((c) => c.id === state.get("case"));
  for (const control of controls) {
    control.value = state.get(control.id) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
  const found = matching();
  const onFirstPage = !wanted || found.slice(0, PAGE_SIZE).includes(wanted);
  show(onFirstPage ? found : [wanted, ...found.filter((c) => c !== wanted)]);
  if (wanted) {
    const details = byId("list").children[matches.indexOf(wanted)];
    details.open = true;
    // Only its account makes the page long enough to scroll there.
    details.addEventListener("toggle", () => details.scrollIntoView(), { once: true });
    details.firstChild.focus();
    return;
  }
  if (state.has("case")) byId("missing").textContent = `Not found: this report has no case “${state.get("case")}”.`;
  if (location.hash.includes("=")) byId("cases").scrollIntoView();
}

for (const [menu, values] of menus) {
  for (const value of [...new Set(cases.flatMap(values))].sort()) menu.add(new Option(value, value));
  menu.parentElement.hidden = menu.length === 1;
}
for (const control of controls) {
  control.addEventListener(menus.has(control) ? "change" : "input", () => {
    show(matching());
    record();
  });
}
byId("more").addEventListener("click", () => showMore().firstChild.focus());

addEventListener("hashchange", restore);
addEventListener("click", (event) => {
  const { hash } = event.target;
  if (hash && event.target.matches("nav a")) {
    event.preventDefault(); // or the address would lose the filters
    byId(hash.slice(1)).scrollIntoView();
  } else if (hash && hash === location.hash) {
    event.preventDefault(); // it would fire no hashchange
    restore();
  }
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

restore();
