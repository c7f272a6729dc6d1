// One review, with its words marked, and the search of the reviews' text.
/** In characters. */
const [LONG_REVIEW, CONTEXT] = [500, 110];
const CUT = "cut";
const ACCENTED = ["aáàâãä", "eéèêë", "iíìîï", "oóòôõö", "uúùûü", "cç", "nñ"];

/** A pattern for each word, or "quoted phrase", that ignores letter case and accents. */
function searchPatterns(search = "") {
  const letter = (each) => {
    const forms = ACCENTED.find((group) => group.includes(each));
    return forms ? `[${forms}]\\p{M}?` : /\s/.test(each) ? "\\s+" : `\\u{${each.codePointAt(0).toString(16)}}`;
  };
  const terms = [...search.normalize().toLowerCase().matchAll(/["“]([^"“”]+)["”]|[^\s"“”]+/g)];
  return terms.map(([whole, quoted]) => new RegExp([...(quoted ?? whole).replace(/\s+/g, " ")].map(letter).join(""), "giu"));
}

/** The reviews that match every pattern, or nothing if the search stops being wanted. */
async function searched(reviews, patterns, isWanted) {
  const matches = new Set();
  let chunk, number;
  for (const review of reviews.slice().sort()) {
    if (number !== (number = Math.floor(review / report.chunk))) chunk = await chunkOf(review);
    if (!isWanted()) return undefined;
    const [text] = chunk[review % report.chunk];
    if (patterns.every((pattern) => text.search(pattern) >= 0)) matches.add(review);
  }
  return reviews.filter((review) => matches.has(review));
}

/** For each UTF-16 unit of a text, the classes of its mark. The opinions asked for stand out. */
function marksOf(review, { text, spans }, isAsked, patterns) {
  const marks = new Array(text.length).fill("");
  for (const asked of [false, true]) {
    eachOpinion(review, (i) => {
      if (isAsked(i) !== asked) return;
      const look = `${SIDES[columns.kind[i] % SIDES.length]}.${asked ? "asked" : "aside"}`;
      const [aspectStart, aspectEnd, opinionStart, opinionEnd] = spans[i - columns.first[review]];
      marks.fill(look, opinionStart, opinionEnd).fill(`${look}.aspect`, aspectStart, aspectEnd);
    });
  }
  for (const pattern of patterns) {
    for (const match of text.matchAll(pattern)) marks.fill("found", match.index, match.index + match[0].length);
  }
  return marks;
}

/** Of a long review, leaves only the words around those that the list is about. */
function shorten(text, marks) {
  const wanted = [...marks.keys()].filter((i) => /asked|found/.test(marks[i]));
  if (text.length < LONG_REVIEW || !wanted.length) return;
  for (const [i, next] of [...wanted, text.length + CONTEXT].entries()) {
    if (i && next - wanted[i - 1] < 3 * CONTEXT) continue;
    const start = i ? text.indexOf(" ", wanted[i - 1] + CONTEXT) : 0;
    const end = i < wanted.length ? text.lastIndexOf(" ", next - CONTEXT) : text.length;
    if (start >= 0 && end - start > CONTEXT) marks.fill(CUT, start, end);
  }
}

function article(review, stored, isAsked, patterns, whole = false) {
  const { text, rating, scale, boxes } = stored, marks = marksOf(review, stored, isAsked, patterns);
  if (!whole) shorten(text, marks);
  const paragraph = ([from, to, box]) => {
    const parts = [];
    for (let start = from, end = from + 1; end <= to; end++) {
      if (end < to && marks[end] === marks[start]) continue;
      if (marks[start] === CUT) parts.push(h("span.soft", " […]"));
      else parts.push(marks[start] ? h(`mark.${marks[start]}`, text.slice(start, end)) : text.slice(start, end));
      start = end;
    }
    return h("p", box && h(`span.box.${box}`, report.words[box] ?? box), h("span.text", { lang: report.languages[columns.language[review]] }, parts));
  };
  const about = [
    report.places.length > 1 && placeName(columns.place[review]),
    columns.day[review] !== NO_DAY && dayName(columns.day[review]),
    report.languages[columns.language[review]] && languageName(columns.language[review]),
  ];
  const own = scale && word("own_rating", { rating: rating.toLocaleString(LOCALE), scale });
  const readAll = () => {
    const full = article(review, stored, isAsked, patterns, true);
    node.replaceWith(full);
    full.focus({ preventScroll: true });
  };
  const node = h("article", { tabindex: -1 },
    h("header", own && h(`b.stars.band-${columns.band[review]}`, own), h("span.soft", about.filter(Boolean).join(" · "))),
    boxes.map(paragraph),
    marks.includes(CUT) && h("button", { onclick: readAll }, word("read_all")));
  return node;
}
