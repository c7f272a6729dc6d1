// Draws what the address asks for, and follows it.
const dialog = byId("list");
const SECTIONS = {
  headline: drawHeadline,
  priorities: drawPriorities,
  places: drawPlaces,
  trend: drawTrend,
  strengths: drawStrengths,
  topics: drawTopics,
};
/** The address of the filters that are drawn, and whether Back would return to them. */
let drawn, canGoBack = false;

function drawPage(filters) {
  const reviews = select(filters), tally = tallyOf(reviews);
  const rest = filters.place !== undefined && tallyOf(select({ ...filters, rest: 1 }));
  const view = { filters, reviews, tally, rest: rest.reviews > 0 && rest };
  setFilters(filters);
  drawTitle(view);
  drawUnseen(view);
  const way = Object.keys(filters).length ? [word("no_match"), " ", h("a", { href: "#" }, word("clear"))] : word("nothing");
  redraw("nothing", !reviews.length && way);
  for (const [id, draw] of Object.entries(SECTIONS)) {
    if (reviews.length) draw(view);
    else redraw(id);
  }
}

function follow() {
  const { filters, list } = readAddress(), isDrawn = drawn === address(filters);
  if (!isDrawn) drawPage(filters);
  drawn = address(filters);
  if (!list) {
    openList = undefined;
    return dialog.close();
  }
  if (!dialog.open) {
    canGoBack = isDrawn;
    for (const id of ["list-sides", "list-aspects", "list-reviews"]) redraw(id);
    dialog.showModal();
  }
  return drawList(filters, list);
}

// A list is one step of the history, whatever is done inside it: Back always closes it.
function listen() {
  addEventListener("hashchange", follow);
  dialog.addEventListener("close", () => {
    if (dialog.open || !readAddress().list) return;
    if (canGoBack) history.back();
    else location.replace(drawn);
  });
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog) return dialog.close(); // The backdrop.
    const link = event.target.closest("a");
    if (!link) return;
    event.preventDefault();
    location.replace(link.href);
  });
  byId("list-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const { filters, list } = readAddress();
    location.replace(address(filters, { ...list, search: byId("list-search").value || undefined }));
  });
  byId("list-search").addEventListener("input", ({ target }) => target.value || target.form.requestSubmit());
  byId("places").addEventListener("click", ({ target }) => target.matches("a.place") && scrollTo(0, 0));
  byId("print").addEventListener("click", () => print());
  // Paper has no buttons, so it gets every row; and an open list follows the report.
  addEventListener("beforeprint", () => {
    for (const button of document.querySelectorAll("main .unfold")) button.click();
    const copies = dialog.open ? ["list-title", "list-about", "list-reviews"].map((id) => byId(id).cloneNode(true)) : [];
    for (const node of copies.flatMap((copy) => [copy, ...copy.querySelectorAll("[id]")])) node.removeAttribute("id");
    redraw("appendix", copies);
  });
}

load().then(() => {
  drawFilters();
  listen();
  follow();
  document.body.dataset.ready = "";
});
