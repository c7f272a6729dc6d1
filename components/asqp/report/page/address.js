// The filters and the open list live in the address, so that Back, reload and bookmarks work.
// A list's keys are its own filters, and what it asks of the reviews; they start with "list.".

/** A test of each key's value. An address can be edited, or be that of an earlier report. */
function validValues() {
  const below = (limit) => (text) => (/^\d+$/.test(text) && Number(text) < limit ? Number(text) : undefined);
  const named = (names) => (text) => (names.includes(text) ? names.indexOf(text) : undefined);
  return {
    place: named(report.places),
    language: named(report.languages),
    period: (text) => (/^-?\d{1,5}_-?\d{1,5}$/.test(text) ? text : undefined),
    rating: below(4),
    rest: below(2),
    topic: below(ANY + 1),
    side: below(SIDES.length),
    aspect: below(report.aspects.name.length),
    phrase: below(report.phrases.name.length),
    only: (text) => (["rated", "unexplained", "unread"].includes(text) ? text : undefined),
    search: (text) => text,
  };
}

function readAddress(hash = location.hash) {
  const valid = validValues(), state = { filters: {}, list: null };
  for (const [name, text] of new URLSearchParams(hash.slice(1))) {
    const [first, key] = name.split(".");
    const [target, own] = first === "list" ? [(state.list ??= {}), key] : [state.filters, first];
    const value = Object.hasOwn(valid, own) ? valid[own](text) : undefined;
    if (value !== undefined) target[own] = value;
  }
  return state;
}

function address(filters, list) {
  const names = { place: report.places, language: report.languages };
  const pairs = (values, prefix) =>
    Object.entries(values)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [prefix + key, names[key]?.[value] ?? value]);
  const opened = list ? [["list", ""], ...pairs(list, "list.")] : [];
  return `#${new URLSearchParams([...pairs(filters, ""), ...opened])}`;
}
