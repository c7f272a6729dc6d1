"use strict";
// Shows the reviews of a clicked aspect. Their text only ever goes into text nodes.
const PAGE_SIZE = 25;
const TONES = ["pos", "neg", "mixed"];
const dialog = document.querySelector("dialog");
const byId = (id) => document.getElementById(id);
const unpacked = new Map();
let term, view;

function unpack(id) {
  if (!unpacked.has(id)) {
    const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(id, new Response(stream).json());
  }
  return unpacked.get(id);
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function article([text, row, group, date, marks], tones) {
  const letters = Array.from(text); // Offsets count code points, not UTF-16 units.
  const kinds = letters.map(() => "");
  for (const [number, tone, aspectStart, aspectEnd, opinionStart, opinionEnd] of marks) {
    if (number !== term || !(tones & (1 << tone))) continue;
    kinds.fill(TONES[tone], opinionStart, opinionEnd).fill("aspect", aspectStart, aspectEnd);
  }
  const body = element("p", "");
  for (let start = 0, end = 1; end <= letters.length; end++) {
    if (kinds[end] === kinds[start]) continue;
    const part = letters.slice(start, end).join("");
    body.append(kinds[start] ? element("mark", kinds[start], part) : part);
    start = end;
  }
  const about = [group, date, `${dialog.dataset.row} ${row}`].filter(Boolean).join(" · ");
  return element("article", "", element("small", "", about), body);
}

async function showMore() {
  const current = view, size = Number(dialog.dataset.chunkSize);
  const load = async (number) => (await unpack(`chunk-${Math.floor(number / size)}`))[number % size];
  const reviews = await Promise.all(current.waiting.splice(0, PAGE_SIZE).map(load));
  if (current !== view) return; // Another aspect or filter was chosen meanwhile.
  byId("reviews").append(...reviews.map((review) => article(review, current.tones)));
  byId("more").hidden = !current.waiting.length;
}

async function showReviews() {
  const current = (view = { tones: Number(byId("tones").value), waiting: [] });
  const group = byId("group").value;
  byId("reviews").replaceChildren();
  const index = await unpack(`index-${term}`);
  if (current !== view) return;
  for (let i = 0; i < index.length; i += 3) {
    const inGroup = group === "" || Number(group) === index[i + 1];
    if (inGroup && index[i + 2] & current.tones) current.waiting.push(index[i]);
  }
  byId("count").textContent = current.waiting.length.toLocaleString(document.documentElement.lang);
  await showMore();
}

for (const button of document.querySelectorAll("[data-term]")) {
  button.addEventListener("click", () => {
    term = Number(button.dataset.term);
    byId("term").textContent = button.dataset.name;
    byId("tones").value = button.dataset.tones;
    byId("group").value = button.dataset.group ?? "";
    dialog.showModal();
    showReviews();
  });
}
byId("tones").addEventListener("change", showReviews);
byId("group").addEventListener("change", showReviews);
byId("more").addEventListener("click", showMore);
for (const chart of document.querySelectorAll(".latest")) chart.scrollLeft = chart.scrollWidth;
