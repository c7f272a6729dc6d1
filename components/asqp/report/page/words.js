// Wording, numbers and dates in the reader's language.
const LOCALE = document.documentElement.lang;
const formats = [0, 1, 2].map(
  (digits) => new Intl.NumberFormat(LOCALE, { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);
const dates = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeZone: "UTC" });
const collator = new Intl.Collator(LOCALE, { numeric: true });
const languages = new Intl.DisplayNames(LOCALE, { type: "language" });

const number = (value, digits = 0) => formats[digits].format(value);
const percent = (share) => `${number(100 * share, share > 0 && share < 0.0995 ? 1 : 0)}%`;
const dayName = (day) => dates.format(day * DAY);
/** Orders [value, name] pairs. */
const byName = (a, b) => collator.compare(a[1], b[1]);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A phrase of words.toml, as a list of its text and `values`, which may be elements. */
function phrase(key, values = {}, count) {
  const forms = report.words[key].split("|");
  const parts = (count === 1 ? forms[0] : forms.at(-1)).split(/\{(\w+)\}/);
  return parts.map((part, i) => (i % 2 ? values[part] : part));
}

const word = (key, values, count) => phrase(key, values, count).join("");
const counted = (key, count) => word(key, { count: number(count) }, count);
const topicName = (topic) => (topic === ANY ? word("any_topic") : report.topics[topic]);
const placeName = (place) => report.places[place] || word("no_place");

function languageName(language) {
  const code = report.languages[language];
  return /^[a-z]{2,3}$/.test(code) ? capital(languages.of(code)) : code || word("no_language");
}

function bandName(band) {
  const [middle, high] = report.bands.map((part) => number(part * report.scale));
  return word(`band_${band}`, { middle, high });
}

/** A month, quarter or year, as its name within the year (if any) and the year. */
function periodParts(start, months) {
  const month = ((start % 12) + 12) % 12, year = String(1970 + (start - month) / 12);
  if (months === 12) return [year];
  return [months === 3 ? word("nth_quarter", { n: month / 3 + 1 }) : word("months").split(" ")[month], year];
}

function periodName(period) {
  const [from, to] = monthsOf(period), months = to - from + 1;
  const name = (start, length) => periodParts(start, length).join(" ");
  const isWhole = Object.values(report.grains).includes(months) && from % months === 0;
  return isWhole ? name(from, months) : `${name(from, 1)} – ${name(to, 1)}`;
}

/** The filters in force, in words. */
function filterNames({ place, rest, period, language, rating }) {
  return [
    place !== undefined && (rest ? word("all_but", { place: placeName(place) }) : placeName(place)),
    period && periodName(period),
    language !== undefined && languageName(language),
    rating !== undefined && bandName(rating),
  ].filter(Boolean);
}
