"use strict";
const byId = (id) => document.getElementById(id);
const form = byId("filters");
const findings = [...document.querySelectorAll(".finding")];

function filter() {
  const levels = [...form.querySelectorAll("[name=level]:checked")].map((box) => box.value);
  const words = byId("search").value.toLowerCase().split(/\s+/);
  for (const finding of findings) {
    const text = finding.textContent.toLowerCase();
    finding.hidden = !(
      levels.includes(finding.dataset.level) &&
      ["", finding.dataset.rule].includes(byId("rule").value) &&
      ["", finding.parentElement.dataset.component].includes(byId("component").value) &&
      words.every((word) => text.includes(word))
    );
  }
  for (const group of document.querySelectorAll(".component")) {
    group.hidden = !group.querySelector(".finding:not([hidden])");
  }
  byId("shown").textContent = `${findings.filter((finding) => !finding.hidden).length} of ${findings.length} shown`;
}

// A link to a finding opens it, even if a filter had hidden it.
function reveal(hash) {
  const finding = byId(hash.slice(1));
  if (!findings.includes(finding)) return;
  if (finding.hidden) {
    form.reset();
    filter();
  }
  finding.open = true;
  finding.scrollIntoView({ block: "center" });
  finding.firstElementChild.focus({ preventScroll: true });
}

if (form) {
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("change", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("expand").addEventListener("click", ({ target }) => {
    const open = target.textContent === "Expand all";
    for (const finding of findings) finding.open = open;
    target.textContent = open ? "Collapse all" : "Expand all";
  });
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[href^='#finding-']");
    if (link) setTimeout(reveal, 0, link.hash);
  });
  filter();
  reveal(location.hash);
}
