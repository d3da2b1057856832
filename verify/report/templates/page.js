const words = document.querySelector("nav input");
const verdict = document.querySelector("nav select");
const articles = [...document.querySelectorAll("article")].map((element) => {
  const own = [...element.children].filter((child) => !child.matches(".related"));
  return { element, text: own.map((child) => child.textContent).join(" ").toLowerCase() };
});

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const { element, text } of articles) {
    const otherVerdict = verdict.value && element.dataset.verdict !== verdict.value;
    element.hidden = otherVerdict || !wanted.every((word) => text.includes(word));
  }
  for (const section of document.querySelectorAll("section")) {
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  const filtering = Boolean(wanted.length || verdict.value);
  const shown = articles.filter(({ element }) => !element.hidden).length;
  document.body.classList.toggle("filtering", filtering);
  document.querySelector("nav output").value = filtering ? `${shown} of ${articles.length}` : "";
}
words.addEventListener("input", filter);
verdict.addEventListener("input", filter);

// A link must reach its target even when the filter hides it.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a")?.getAttribute("href");
  if (link && document.getElementById(decodeURIComponent(link.slice(1)))?.hidden) {
    words.value = verdict.value = "";
    filter();
  }
});

for (const graph of document.querySelectorAll(".graph svg")) {
  const edges = [...graph.querySelectorAll("path")];
  graph.addEventListener("mouseover", (event) => {
    const under = new Set([event.target.closest("a")?.dataset.id]);
    for (const id of under) edges.filter((edge) => edge.dataset.user === id).forEach((edge) => under.add(edge.dataset.used));
    for (const edge of edges) edge.classList.toggle("lit", under.has(edge.dataset.user));
  });
}
