// A topic's share of the reviews over time, and what moved since the period before.
const MOST_PERIODS = 24;
const charted = { topic: undefined, side: COMPLAINT, months: undefined };

/** The finest grain that fits the page and leaves enough reviews in a period. */
function usualGrain({ filters, reviews }) {
  const dated = reviews.filter((review) => columns.day[review] !== NO_DAY).map((review) => columns.month[review]);
  const [from, to] = filters.period ? monthsOf(filters.period) : [dated.at(-1), dated[0]];
  const grains = Object.values(report.grains).filter((months, i) => i === 0 || months <= to - from + 1);
  const suits = (months) => {
    const count = new Set(dated.map((month) => Math.floor(month / months))).size;
    return count <= MOST_PERIODS && dated.length / count >= 2 * report.fewReviews;
  };
  return grains.find(suits) ?? grains.at(-1);
}

function chart(filters, trend, months, topic, side) {
  const reach = (tally) => interval(tally.saying(topic, side), tally.reviews)[1];
  // The wide interval of a thin period is cut off, so that it does not flatten the others.
  const tallies = trend.map(({ tally }) => tally);
  const top = Math.max(...tallies.map((tally) => (isFew(tally) && !tallies.every(isFew) ? tally.share(topic, side) : reach(tally))));
  const column = ({ start, whole, period, partial, tally, before }, i) => {
    const moved = verdict(tally, before, topic, side), rose = tally.share(topic, side) > before.share(topic, side);
    return [
      i > 0 && start - trend[i - 1].start > months && h("li.gap", { title: word("no_reviews") }, "…"),
      h("li", { "data-period": periodName(whole) },
        h(`b.${moved ?? ""}`, { style: `--to: ${Math.min(reach(tally) / top, 1)}` }, h("span.moved", moved && (rose ? "▲" : "▼")), shareLink(filters, { period }, tally, topic, side)),
        shareBar(tally, topic, side, top, undefined, partial ? "partial" : ""),
        h("span.when", periodParts(start, months).map((part, line) => h("span", part, partial && !line && "*"))),
        h("small", opener(filters, { period }, tally.reviews, number(tally.reviews))),
        tally.rated > 0 && h("small", opener(filters, { period, only: "rated" }, tally.rated, `★${number(tally.rating, 1)}`))),
    ];
  };
  return h("ol.chart", trend.map(column));
}

function changes(filters, { start, whole, period, partial, tally, before }, months) {
  const earlier = periodOf(start - months, start - 1);
  const moves = [COMPLAINT, PRAISE].flatMap((side) => allTopics().map((topic) => {
    const moved = verdict(tally, before, topic, side);
    return moved && h("li", badge(moved), " ", phrase(`${SIDES[side]}_moved`, {
      topic: h("b", topicName(topic)),
      from: shareLink(filters, { period: earlier }, before, topic, side),
      to: shareLink(filters, { period }, tally, topic, side),
    }));
  })).filter(Boolean);
  const now = periodName(whole) + (partial ? ` (${word("partial")})` : "");
  return h(".changes", h("h3", word("since", { now, before: periodName(earlier) })),
    moves.length ? h("ul", moves) : h("p.soft", word(isFew(tally) || isFew(before) ? "too_few_to_tell" : "nothing_moved")));
}

function showTrendOf(view, topic) {
  Object.assign(charted, { topic, side: COMPLAINT });
  drawTrend(view);
  byId("trend").scrollIntoView();
  byId("trend-topic")?.focus({ preventScroll: true });
}

function drawTrend(view) {
  const { filters, tally } = view, months = charted.months ?? usualGrain(view);
  const trend = periods(filters, months), { topic = ANY, side } = charted;
  if (!trend.length) return redraw("trend");
  const choice = (id, key, options, chosen) => menu(`trend-${id}`, options, chosen, (value) => {
    charted[key] = value;
    drawTrend(view);
  });
  const topics = allTopics().map((each) => [each, topicName(each)]).sort(byName);
  const undated = tally.reviews - trend.reduce((sum, period) => sum + period.tally.reviews, 0);
  redraw("trend",
    heading("trend_title", word(`trend_${SIDES[side]}`, { topic: topicName(topic) }),
      choice("topic", "topic", [[ANY, topicName(ANY)], ...topics], topic),
      choice("show", "side", sideOptions(), side),
      choice("grain", "months", Object.entries(report.grains).map(([name, length]) => [length, word(name)]), months)),
    chart(filters, trend, months, topic, side),
    legend(["whisker", word("key_interval")],
      trend.some((period) => period.partial) && [`bar.${SIDES[side]}.partial`, word("key_partial")],
      trend.some((period) => isFew(period.tally)) && [`bar.${SIDES[side]}.few`, word("key_few", { few: report.fewReviews })],
      ["none", word("key_moved")], ["none", word(tally.rated ? "key_below_rated" : "key_below")],
      undated > 0 && ["none", counted("undated", undated)]),
    h(".pair", trend.slice(trend.at(-1).partial ? -2 : -1).reverse().map((period) => changes(filters, period, months))));
}
