// What to fix first, what to keep, and every topic's complaints and praise.
const [PRIORITIES, STRENGTHS, CHIPS] = [5, 5, 4];

/** A topic's commonest aspects, each with its commonest phrases. */
function chips({ filters, reviews }, topic, side) {
  const short = (text) => text.replace(/^(.{40}).{4,}$/u, "$1…");
  const chip = ({ number: aspect, name, count, phrases }) => {
    const said = phrases.filter((phrase) => phrase.name).slice(0, 2);
    const [list, total] = name ? [{ aspect }, count] : [{ aspect, phrase: said[0].number }, said[0].count];
    return h("li", opener(filters, { topic, side, ...list }, total,
      h("span", h("b", short(name || `“${said[0].name}”`)), " ", name && short(said.map((phrase) => phrase.name).join(", "))),
      h("small", number(total))));
  };
  const shown = ({ name, count, phrases }) => (name ? count : phrases[0].count);
  const aspects = aspectsOf(reviews, topic, side).sort((a, b) => shown(b) - shown(a));
  return h(`ul.chips.${SIDES[side]}`, aspects.slice(0, CHIPS).map(chip));
}

/** Costs of a hundredth of a point are common, and so are smaller ones. */
const points = (cost) => (cost < 0.005 ? `<${number(0.01, 2)}` : number(cost, 2));

function sentence({ filters, tally }, { topic, count, share, penalty, cost, margin }) {
  const reviews = opener(filters, { topic, side: COMPLAINT }, count, counted("n_reviews", count));
  const said = phrase("criticised_in", { reviews, share: percent(share) });
  if (cost === undefined) return said;
  if (cost <= margin) return [said, " ", word("unclear_cost")];
  const [rating, gain] = [tally.rating, cost].map((value) => Number(value.toFixed(2))); // As shown, so that they add up.
  const [now, then] = [rating, Math.min(rating + gain, report.scale)].map((value) => number(value, 2));
  const effect = word("penalty_is", { penalty: number(penalty, penalty < 0.1 ? 2 : 1) }, penalty < 1.95 ? 1 : 2);
  return [said, " ", effect, " ", now !== then && word("average_would", { now, then })];
}

function drawPriorities(view) {
  const { filters, tally } = view, rows = ranking(tally, filters), byShare = whyByShare(tally, filters);
  const rangeOf = (row) => (byShare ? interval(row.count, tally.reviews) : [row.cost - row.margin, row.cost + row.margin]);
  const top = Math.max(...rows.map((row) => rangeOf(row)[1]));
  const item = (row, rank) => {
    const [low, high] = rangeOf(row), list = { topic: row.topic, side: COMPLAINT };
    const standing = view.rest && verdict(tally, view.rest, row.topic, COMPLAINT);
    const isUnsure = byShare ? isFew(tally) : low <= 0;
    const figure = byShare ? percent(row.share) : points(row.cost);
    const [from, to] = [low, high].map((end) => (byShare ? percent(end) : number(Math.max(end, 0), 2)));
    return h(`li.priority.${rank < PRIORITIES ? "major" : "minor"}`,
      h("span.rank", String(rank + 1)),
      h(".what",
        h("h3", opener(filters, list, row.count, topicName(row.topic)),
          standing && h(`span.badge.${standing}`, word(`${standing}_than_rest`)),
          report.dated && h("button", { onclick: () => showTrendOf(view, row.topic) }, word("see_trend"))),
        h("p", sentence(view, row)),
        rank < PRIORITIES && chips(view, row.topic, COMPLAINT)),
      h(`.cost.${isUnsure ? "unsure" : ""}`,
        h("span", h("b", opener(filters, list, row.count, figure)), " ", word(byShare ? "of_reviews" : "points_lost")),
        bar(`complaint.${isUnsure ? "few" : ""}`, top, row.cost ?? row.share, [low, high]),
        h("small", word("likely", { from, to }))));
  };
  if (!rows.length) return redraw("priorities", heading("fix_first"), h("p.soft", word("no_complaints")));
  const tied = rows.findIndex((row) => !(rows[0].cost - row.cost < Math.hypot(rows[0].margin, row.margin)));
  const tie = !byShare && rows.length > 1 && tied !== 1 && word(tied > 1 && tied <= PRIORITIES ? "tied_first" : "tied_many", { count: tied });
  redraw("priorities", heading("fix_first", [word(byShare ?? "by_cost", { enough: report.enoughRatings }), " ", tie]),
    folded("ol", rows, PRIORITIES, item),
    legend(["bar.complaint", word(byShare ? "key_complaint" : "key_cost")], ["whisker", word("key_interval")],
      ["bar.complaint.few", word("key_unsure")], ["chip", word("key_chip")]));
}

const commonest = (tally, side) =>
  allTopics().filter((topic) => tally.saying(topic, side)).sort((a, b) => tally.saying(b, side) - tally.saying(a, side));

function drawStrengths(view) {
  const { filters, tally } = view;
  const topics = commonest(tally, PRAISE).filter((topic) => !report.verdicts.includes(topic));
  const item = (topic) => {
    const count = tally.saying(topic, PRAISE), list = { topic, side: PRAISE };
    const reviews = opener(filters, list, count, counted("n_reviews", count));
    return h("li", h("h3", opener(filters, list, count, topicName(topic))),
      h("p", phrase("praised_in", { reviews, share: percent(tally.share(topic, PRAISE)) })), chips(view, topic, PRAISE));
  };
  redraw("strengths", topics.length > 0 && [heading("keep", word("keep_about")), h("ol", topics.slice(0, STRENGTHS).map(item))]);
}

function drawTopics({ filters, tally }) {
  const both = (topic) => tally.saying(topic, COMPLAINT) + tally.saying(topic, PRAISE);
  const topics = allTopics().filter((topic) => both(topic) || tally.saying(topic, NEUTRAL)).sort((a, b) => both(b) - both(a));
  const top = Math.max(...topics.flatMap((topic) => [COMPLAINT, PRAISE].map((side) => tally.saying(topic, side))));
  const wing = (topic, side) => {
    const count = tally.saying(topic, side);
    const link = opener(filters, { topic, side }, count, h(`i.${SIDES[side]}`, { style: `--to: ${count / (top || 1)}` }), number(count));
    return h(`.wing.${SIDES[side]}`, { role: "cell" }, link);
  };
  redraw("topics", topics.length > 0 && [
    heading("all_topics", word("all_topics_about")),
    table("wings", ["topic", "complaint", "praise"], topics, Infinity, (topic) =>
      [h("div", { role: "rowheader" }, topicName(topic)), wing(topic, COMPLAINT), wing(topic, PRAISE)]),
  ]);
}
