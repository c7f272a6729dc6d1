// The title, the filters and the headline figures.

function periodOptions() {
  const { month, counted, day } = columns;
  const months = [...new Set(month.filter((_, review) => counted[review] && day[review] !== NO_DAY))].sort((a, b) => b - a);
  const recent = [3, 12].map((count) => [periodOf(months[0] - count + 1, months[0]), word("last_months", { count })]);
  const groups = Object.entries(report.grains).reverse().map(([grain, length]) => {
    const starts = new Set(months.map((month) => Math.floor(month / length) * length));
    const periods = [...starts].map((start) => periodOf(start, start + length - 1));
    return [word(grain), periods.map((period) => [period, periodName(period)])];
  });
  return [...recent, ...groups];
}

function drawFilters() {
  const alphabetical = (names, nameOf) => names.length > 1 && names.map((_, i) => [i, nameOf(i)]).sort(byName);
  const choices = {
    place: alphabetical(report.places, placeName),
    period: report.dated && periodOptions(),
    language: alphabetical(report.languages, languageName),
    rating: report.scale && [1, 2, 3].map((band) => [band, bandName(band)]),
  };
  const go = (changed, list) => (location.hash = address({ ...readAddress().filters, ...changed }, list));
  const menus = Object.entries(choices).map(([key, options]) =>
    options && menu(`filter-${key}`, [[undefined, word(`every_${key}`)], ...options], undefined, (value) => go({ [key]: value })));
  const search = (event) => {
    event.preventDefault();
    go({}, { search: byId("filter-search").value });
  };
  redraw("filters", menus, h("form", { role: "search", onsubmit: search },
    h("label", h("span", word("search")), h("input", { id: "filter-search", type: "search", placeholder: word("search_hint") }))));
}

function setFilters(filters) {
  for (const field of byId("filters").querySelectorAll("select")) {
    const key = field.id.replace("filter-", ""), value = filters[key];
    // An earlier report's bookmark can have a period that this one does not offer.
    if (!field.values.includes(value)) field.append(h("option", { value: field.values.push(value) - 1 }, filterNames({ [key]: value })));
    field.value = field.values.indexOf(value);
  }
}

function drawTitle({ filters, reviews }) {
  const place = filters.place ?? (report.places.length === 1 && report.places[0] ? 0 : undefined);
  const days = reviews.map((review) => columns.day[review]).filter((day) => day !== NO_DAY);
  const about = [
    days.length && word("from_to", { from: dayName(days.at(-1)), to: dayName(days[0]) }),
    ...filterNames({ language: filters.language, rating: filters.rating }),
  ];
  const title = place !== undefined ? placeName(place) : word(report.places.length > 1 ? "every_place" : "all_reviews");
  document.title = `${title} · ${word("title")}`;
  redraw("title", h("h1", title), h("p", about.filter(Boolean).join(" · ")));
}

function drawHeadline({ filters, tally, rest }) {
  const card = (id, figure, name, detail, ofRest) =>
    h(`.card.${id}`, h("span.soft", name), h("b", figure), h("span.soft", detail),
      rest && h("span.soft.rest", phrase("rest_has", { figure: ofRest() })));
  const sideCard = (side) =>
    card(SIDES[side], shareLink(filters, {}, tally, ANY, side), word(`with_${SIDES[side]}`),
      counted("n_reviews", tally.saying(ANY, side)), () => shareLink(filters, { rest: 1 }, rest, ANY, side));
  const reviews = (some, list) => opener(filters, list, some.reviews, number(some.reviews));
  const rating = (some, list) => opener(filters, { ...list, only: "rated" }, some.rated, some.rated ? number(some.rating, 2) : "–");
  redraw("headline",
    card("reviews", reviews(tally, {}), word("analysed"), isFew(tally) ? badge("few") : word("once_each"), () => reviews(rest, { rest: 1 })),
    tally.rated > 0 && card("rating", [rating(tally, {}), h("small", ` / ${report.scale}`)], word("average_rating"),
      counted("n_ratings", tally.rated), () => rating(rest, { rest: 1 })),
    sideCard(COMPLAINT), sideCard(PRAISE));
}

/** The reviews that no figure shows, and that a person should read. */
function drawUnseen({ filters }) {
  const listed = select(filters, true);
  const lists = { unexplained: listed.filter(isUnexplained), unread: listed.filter((review) => !columns.counted[review]) };
  redraw("unseen", Object.entries(lists).map(([only, { length }]) =>
    length > 0 && h("p", phrase(`${only}_note`, { reviews: opener(filters, { only }, length, counted("n_reviews", length)) }, length))));
}
