"use strict";
// The filters are kept in the address's query and the open finding in its fragment, so both can be linked to.
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const form = byId("filters");
const findings = all(".finding");
const fields = ["search", "component", "origin", "rule"].filter((name) => byId(name));
const boxes = all("[name=level]");
const words = new Map(
  findings.map((finding) => {
    const texts = all("summary > *, figcaption > *, pre, dd", finding).map((part) => part.textContent);
    return [finding, [finding.dataset.words, ...texts].join(" ").toLowerCase()];
  }),
);

function filter() {
  const levels = boxes.filter((box) => box.checked).map((box) => box.value);
  const wanted = byId("search").value.toLowerCase().split(/\s+/);
  for (const finding of findings) {
    finding.hidden = !(
      levels.includes(finding.dataset.level) &&
      ["", finding.dataset.rule].includes(byId("rule").value) &&
      ["", finding.dataset.origin].includes(byId("origin")?.value ?? "") &&
      ["", finding.parentElement.dataset.component].includes(byId("component").value) &&
      wanted.every((word) => words.get(finding).includes(word))
    );
  }
  recount();
}

function recount() {
  const shown = (level, within) => all(`.finding.${level}:not([hidden])`, within).length;
  for (const group of all(".component")) {
    group.hidden = !group.querySelector(".finding:not([hidden])");
    for (const count of all(".count", group)) {
      const number = shown(count.dataset.level, group);
      count.textContent = `${number} ${count.dataset.level}${number === 1 ? "" : "s"}`;
      count.hidden = !number;
    }
  }
  for (const tile of all("[data-tile]")) {
    const [number, total] = [shown(tile.dataset.tile), all(`.finding.${tile.dataset.tile}`).length];
    tile.textContent = number === total ? total : `${number} of ${total}`;
  }
  const number = findings.filter((finding) => !finding.hidden).length;
  byId("shown").textContent = `${number} of ${findings.length} shown`;
  byId("none").hidden = number > 0;
  byId("results").classList.toggle("filtered", number < findings.length);
}

function remember(asNewEntry, hash) {
  const address = new URL(location.href);
  const hide = boxes.filter((box) => !box.checked).map((box) => box.value);
  for (const [name, value] of [...fields.map((name) => [name, byId(name).value]), ["hide", hide.join()]]) {
    if (value) address.searchParams.set(name, value);
    else if (address.searchParams.has(name)) address.searchParams.delete(name);
  }
  address.hash = hash;
  try {
    if (address.href !== location.href) history[asNewEntry ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // A page in a sandboxed frame has no address of its own.
  }
}

function restore() {
  const query = new URLSearchParams(location.search);
  for (const name of fields) {
    const [field, value] = [byId(name), query.get(name) ?? ""];
    // After a rerun, a component or a rule in a stored address may have no findings left.
    if (field.options && ![...field.options].some((option) => option.value === value)) field.add(new Option(value));
    field.value = value;
  }
  for (const box of boxes) box.checked = !(query.get("hide") ?? "").split(",").includes(box.value);
  filter();
  reveal(location.hash);
}

// A finding that has since been merged into another is found by its old link too.
function targetOf(hash) {
  const id = hash.slice(1);
  return byId(id) ?? findings.find((finding) => finding.dataset.also?.split(" ").includes(id));
}

// A link to a finding or a rule opens it, even if a filter had hidden it.
function reveal(hash) {
  const target = targetOf(hash);
  sayIfGone(hash);
  if (!target?.matches("details")) return;
  if (target.hidden) {
    form.reset();
    filter();
    remember(false, hash);
  }
  target.open = true;
  target.scrollIntoView();
  target.firstElementChild.focus({ preventScroll: true });
}

function sayIfGone(hash) {
  byId("gone").hidden = !hash.startsWith("#finding-") || Boolean(targetOf(hash));
  if (!byId("gone").hidden) byId("gone").focus();
}

function measureBar() {
  const covers = getComputedStyle(form).position === "sticky";
  document.documentElement.style.setProperty("--bar", `${covers ? form.offsetHeight : 0}px`);
}

// The matrix's headings stay in place as it scrolls, so whatever gets the focus is scrolled out from under them.
const matrix = document.querySelector(".scroll");
function measureHeadings() {
  const corner = matrix.querySelector("thead th");
  matrix.style.setProperty("--head", `${corner.offsetHeight}px`);
  matrix.style.setProperty("--side", `${corner.offsetWidth}px`);
}
if (matrix) {
  measureHeadings();
  new ResizeObserver(measureHeadings).observe(matrix);
}

let typing = false;
function changed({ target }) {
  const wasStuck = byId("findings").getBoundingClientRect().top < 0;
  filter();
  if (wasStuck) byId("findings").scrollIntoView();
  remember(!(typing && target.id === "search"), "");
  typing = target.id === "search";
}

if (form) {
  form.hidden = false;
  measureBar();
  new ResizeObserver(measureBar).observe(form);
  form.addEventListener("input", (event) => event.target.id === "search" && changed(event));
  form.addEventListener("change", (event) => event.target.id !== "search" && changed(event));
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("expand").addEventListener("click", ({ target }) => {
    const open = target.textContent === "Expand all";
    for (const finding of findings) finding.open = open;
    target.textContent = open ? "Collapse all" : "Expand all";
  });
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[href^='#']");
    const finding = link?.closest(".finding");
    if (finding && link.hash.startsWith("#rule-")) remember(false, `#${finding.id}`); // Back then returns to it
    if (link) setTimeout(reveal, 0, link.hash);
  });
  addEventListener("popstate", () => {
    typing = false;
    restore();
  });
  addEventListener("hashchange", () => reveal(location.hash)); // after the browser has moved the focus itself
  addEventListener("pageshow", restore);
  restore();
} else {
  sayIfGone(location.hash);
}
