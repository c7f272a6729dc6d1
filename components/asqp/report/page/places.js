// Every place against the rest, or the chosen one against the rest, topic by topic.
const [PLACES, STANDING_OUT] = [10, 3];
let comparedSide = COMPLAINT;

function drawLeague({ filters, reviews, tally: whole }) {
  const places = [...tallyBy(reviews, (review) => columns.place[review])].sort((a, b) => b[1].reviews - a[1].reviews);
  const cells = ([place, tally]) => {
    const rest = whole.less(tally), [first] = ranking(tally, { ...filters, place });
    const about = (topic) => opener(filters, { place, topic, side: COMPLAINT }, tally.saying(topic, COMPLAINT), topicName(topic));
    const gap = (topic) => Math.abs(tally.share(topic, COMPLAINT) - rest.share(topic, COMPLAINT));
    const href = address({ ...filters, place });
    const standsOut = ["worse", "better"].map((kind) => {
      const topics = allTopics().filter((topic) => verdict(tally, rest, topic, COMPLAINT) === kind).sort((a, b) => gap(b) - gap(a));
      const more = topics.length > STANDING_OUT && [" ", h("a.place", { href }, counted("and_more", topics.length - STANDING_OUT))];
      return topics.length > 0 && h("p", badge(kind), " ", topics.slice(0, STANDING_OUT).map((topic, i) => [i > 0 && ", ", about(topic)]), more);
    });
    return [
      h("div", { role: "rowheader" }, h("a.place", { href }, placeName(place))),
      opener(filters, { place }, tally.reviews, number(tally.reviews)),
      opener(filters, { place, only: "rated" }, tally.rated, tally.rated ? number(tally.rating, 2) : "–"),
      [shareLink(filters, { place }, tally, ANY, COMPLAINT), shareBar(tally, ANY, COMPLAINT, 1, rest.share(ANY, COMPLAINT))],
      first && !isFew(tally) ? about(first.topic) : "–",
      standsOut.some(Boolean) ? standsOut : badge(isFew(tally) ? "few" : "alike"),
    ];
  };
  redraw("places", heading("places_title", word("places_about")),
    table("league", ["place", "reviews", "rating", "with_complaint", "first_fix", "against_rest"], places, PLACES, cells),
    legend(["bar.complaint", word("key_complaint")], ["whisker", word("key_interval")], ["tick", word("the_rest")],
      ["bar.complaint.few", word("key_few", { few: report.fewReviews })]));
}

function drawComparison(view) {
  const { filters, tally, rest } = view, side = comparedSide;
  const order = (topic) => ["worse", "better", undefined].indexOf(verdict(tally, rest, topic, side));
  const topics = allTopics()
    .filter((topic) => tally.saying(topic, side) + rest.saying(topic, side))
    .sort((a, b) => order(a) - order(b) || tally.share(b, side) - tally.share(a, side));
  const top = Math.max(...topics.flatMap((topic) => [interval(tally.saying(topic, side), tally.reviews)[1], rest.share(topic, side)]));
  const cells = (topic) => [
    h("div", { role: "rowheader" }, topicName(topic)),
    shareBar(tally, topic, side, top, rest.share(topic, side)),
    shareLink(filters, {}, tally, topic, side),
    shareLink(filters, { rest: 1 }, rest, topic, side),
    badge(verdict(tally, rest, topic, side) ?? (isFew(tally) || isFew(rest) ? "few" : "alike")),
  ];
  const shown = Math.max(PLACES, topics.filter((topic) => verdict(tally, rest, topic, side)).length);
  const choose = (chosen) => {
    comparedSide = chosen;
    drawComparison(view);
  };
  redraw("places", heading("comparison_title", word(`comparison_${SIDES[side]}`), menu("compare-show", sideOptions(), side, choose)),
    table("comparison", ["topic", `with_${SIDES[side]}`, "here", "the_rest", "result"], topics, shown, cells),
    legend([`bar.${SIDES[side]}`, placeName(filters.place)], ["whisker", word("key_interval")], ["tick", word("the_rest")]));
}

function drawPlaces(view) {
  if (view.rest) drawComparison(view);
  else if (view.filters.place === undefined && report.places.length > 1) drawLeague(view);
  else redraw("places");
}
