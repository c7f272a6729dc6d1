// The list that a number opens: a topic's aspects and phrases, and the reviews.
const [PAGE_SIZE, ASPECTS, PHRASES] = [25, 12, 6];
/** The list that is open. Work for an earlier one stops when it sees another here. */
let openList;

/** The test of an opinion: is it one of those that the list is about? */
function askedBy({ topic = ANY, side, aspect, phrase }) {
  const { kind, said } = columns;
  if (phrase !== undefined) return (i) => said[i] === phrase;
  if (aspect !== undefined) return (i) => report.phrases.aspect[said[i]] === aspect;
  if (side === undefined) return () => true;
  return (i) => (topic === ANY ? kind[i] % SIDES.length === side : kind[i] === kindOf(topic, side));
}

const ONLY = {
  rated: (review) => columns.band[review] > 0,
  unexplained: isUnexplained,
  unread: (review) => !columns.counted[review],
};

const aspectName = (aspect) => report.aspects.name[aspect] || word("no_aspect");
const phraseName = (phrase) => report.phrases.name[phrase] || word("no_opinion");

function listTitle({ topic = ANY, side, aspect, phrase, only }) {
  if (only) return word(`${only}_title`);
  if (side === undefined) return word("reviews");
  const path = [topic === ANY ? word(`with_${SIDES[side]}`) : topicName(topic)];
  if (aspect !== undefined) path.push(aspectName(aspect));
  if (phrase !== undefined) path.push(phraseName(phrase));
  return path.join(" › ");
}

/** A link to another list, with its count. The open one is marked. */
function listLink(filters, list, changed, count, name) {
  const target = { ...list, aspect: undefined, phrase: undefined, ...changed };
  const link = opener(filters, target, count, h("span", name), h("small", number(count)));
  link.id = `link-${[target.side, target.aspect, target.phrase].join("-")}-${Object.keys(changed).length}`;
  if (Object.entries(changed).every(([key, value]) => list[key] === value)) link.ariaCurrent = "true";
  return link;
}

function sideTabs(filters, list, reviews) {
  const tally = tallyOf(reviews), { topic = ANY } = list;
  return SIDES.map((name, side) => {
    const count = tally.saying(topic, side);
    return (count > 0 || side === list.side) && h(`span.${name}`, listLink(filters, list, { side }, count, word(name)));
  });
}

function aspectMenu(filters, list, reviews) {
  const aspects = aspectsOf(reviews, list.topic, list.side);
  const upTo = (entries, chosen, least) => Math.max(least, entries.findIndex(({ number }) => number === chosen) + 1);
  const item = ({ number: aspect, count, phrases }) => {
    const isOpen = aspect === list.aspect;
    const said = ({ number: phrase, count }) => h("li", listLink(filters, list, { aspect, phrase }, count, phraseName(phrase)));
    return h("li", listLink(filters, list, { aspect, phrase: undefined }, count, aspectName(aspect)),
      isOpen ? folded("ul", phrases, upTo(phrases, list.phrase, 2 * PHRASES), said) : h("ul", phrases.slice(0, PHRASES / 2).map(said)));
  };
  return aspects.length > 0 && [h("h3", word("aspects_and_phrases")), folded("ul", aspects, upTo(aspects, list.aspect, ASPECTS), item)];
}

function drawReviews(list, reviews, patterns) {
  const shown = h("div");
  const showMore = async () => {
    more.disabled = true;
    const next = [...reviews.slice(shown.childElementCount, shown.childElementCount + PAGE_SIZE)];
    const stored = await Promise.all(next.map(reviewOf));
    shown.append(...next.map((review, i) => article(review, stored[i], askedBy(list), patterns)));
    Object.assign(more, { disabled: false, hidden: shown.childElementCount === reviews.length });
    fill(progress, word("shown_of", { shown: number(shown.childElementCount), total: number(reviews.length) }));
  };
  const more = h("button", { id: "more", hidden: "", onclick: showMore }, word("show_more")), progress = h("span.soft");
  if (!reviews.length) return redraw("list-reviews", h("p.nothing", word(patterns.length ? "no_match_search" : "no_match")));
  const hasAside = list.side !== undefined;
  const marks = [COMPLAINT, PRAISE, NEUTRAL].map((side) => h(`mark.asked.${SIDES[side]}`, word(`a_${SIDES[side]}`)));
  redraw("list-reviews", h("p.legend", marks, h("b", word("key_aspect")), hasAside && h("mark.aside.neutral", word("key_aside")),
    report.dated && h("span", word("newest_first"))), shown, h("footer", more, progress));
  byId("list-reviews").scrollTop = 0;
  return showMore();
}

async function drawList(filters, list) {
  openList = list;
  const scope = { ...filters, ...list }, patterns = searchPatterns(list.search), hasSide = list.side !== undefined;
  redraw("list-title", listTitle(list));
  if (document.activeElement !== byId("list-search")) byId("list-search").value = list.search ?? "";
  let reviews = select(scope, ["unexplained", "unread"].includes(list.only));
  if (list.only) reviews = reviews.filter(ONLY[list.only]);
  if (patterns.length) {
    redraw("list-about", word("searching"));
    if (!(reviews = await searched(reviews, patterns, () => openList === list))) return;
  }
  redraw("list-sides", hasSide && sideTabs(filters, list, reviews));
  redraw("list-aspects", hasSide && list.topic < ANY && aspectMenu(filters, list, reviews));
  const isAsked = askedBy(list);
  if (hasSide) reviews = reviews.filter((review) => hasOpinion(review, isAsked));
  const about = [...filterNames(scope), list.search?.trim() && `“${list.search}”`].filter(Boolean);
  redraw("list-about", h("b", { id: "list-count" }, counted("n_reviews", reviews.length)), about.map((name) => ` · ${name}`));
  await drawReviews(list, reviews, patterns);
}
