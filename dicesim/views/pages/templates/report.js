"use strict";

// A cell such as "-1,204.5% ±0.2" sorts by its first number. Blank cells come last.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const isText = heading.classList.contains("text");
  const order = heading.getAttribute("aria-sort");
  const isRising = order ? order === "descending" : isText;
  const keyed = [...body.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    const key = isText ? text : parseFloat(text.replaceAll(",", ""));
    return { row, key, isBlank: key === "" || Number.isNaN(key) };
  });
  const compare = isText ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
  keyed.sort((a, b) => a.isBlank - b.isBlank || (isRising ? 1 : -1) * compare(a.key, b.key));
  const printed = keyed.filter(({ row }) => !row.classList.contains("unprinted")).length;
  keyed.forEach(({ row }, place) => row.classList.toggle("unprinted", place >= printed));
  body.append(...keyed.map(({ row }) => row));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isRising ? "ascending" : "descending");
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("th button")) sortBy(target.parentElement);
});
