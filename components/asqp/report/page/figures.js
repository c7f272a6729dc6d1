// The figures for any choice of reviews. figures.py has the same formulas, and explains them.

class Tally {
  reviews = 0;
  rated = 0;
  points = 0;
  counts = new Int32Array(kindOf(ANY + 1, 0));

  saying(topic, side) {
    return this.counts[kindOf(topic, side)];
  }

  share(topic, side) {
    return this.reviews ? this.saying(topic, side) / this.reviews : 0;
  }

  get rating() {
    return this.rated ? this.points / this.rated : null;
  }

  less(part) {
    const rest = new Tally();
    for (const name of ["reviews", "rated", "points"]) rest[name] = this[name] - part[name];
    rest.counts = this.counts.map((count, kind) => count - part.counts[kind]);
    return rest;
  }
}

/** A Map from each group to its Tally. A review counts once, however often it says a thing. */
function tallyBy(reviews, groupOf) {
  const tallies = new Map(), lastIn = new Int32Array(kindOf(ANY + 1, 0)).fill(-1);
  const { first, kind, band, rating } = columns;
  for (const review of reviews) {
    const group = groupOf(review);
    if (!tallies.has(group)) tallies.set(group, new Tally());
    const tally = tallies.get(group);
    tally.reviews++;
    if (band[review]) {
      tally.rated++;
      tally.points += rating[review];
    }
    for (let i = first[review]; i < first[review + 1]; i++) {
      const any = kindOf(ANY, kind[i] % SIDES.length);
      if (lastIn[kind[i]] !== review) tally.counts[kind[i]]++;
      if (lastIn[any] !== review) tally.counts[any]++;
      lastIn[kind[i]] = lastIn[any] = review;
    }
  }
  return tallies;
}

const tallyOf = (reviews) => tallyBy(reviews, () => 0).get(0) ?? new Tally();
const allTopics = () => [...report.topics.keys()];
const isFew = (tally) => tally.reviews < report.fewReviews;

function interval(count, total) {
  const z = report.margin, centre = count + z ** 2 / 2;
  const margin = z * Math.sqrt((count * (total - count)) / total + z ** 2 / 4);
  return [(centre - margin) / (total + z ** 2), (centre + margin) / (total + z ** 2)];
}

function difference(count, total, otherCount, otherTotal) {
  if (Math.min(total, otherTotal) < report.fewReviews) return 0;
  const share = (count + otherCount) / (total + otherTotal);
  let excess = count - share * total;
  if (Math.abs(excess) <= 0.5) return 0;
  const sign = Math.sign(excess);
  excess -= sign / 2;
  const cell = (due, more) => (due + more) * Math.log(1 + more / due);
  const row = (size, more) => cell(share * size, more) + cell((1 - share) * size, -more);
  return 2 * (row(total, excess) + row(otherTotal, -excess)) >= report.beyondNoise ** 2 ? sign : 0;
}

function verdict(ours, theirs, topic, side) {
  const counts = [ours, theirs].flatMap((tally) => [tally.saying(topic, side), tally.reviews]);
  return { 1: "better", "-1": "worse" }[difference(...counts) * (side === PRAISE ? 1 : -1)];
}

/** Why a selection cannot be ranked by cost, as a key of the wording, or nothing if it can. */
function whyByShare(tally, { place, rating }) {
  if (!tally.rated) return "by_share_unrated";
  if (rating !== undefined) return "by_share_filtered";
  if (tally.rated < report.enoughRatings) return "by_share_few";
  if (!report.penalties[place ?? "all"]) return "by_share_alike";
}

function ranking(tally, filters) {
  const penalties = !whyByShare(tally, filters) && report.penalties[filters.place ?? "all"];
  return allTopics()
    .filter((topic) => tally.saying(topic, COMPLAINT) && !report.verdicts.includes(topic))
    .map((topic) => {
      const row = { topic, count: tally.saying(topic, COMPLAINT), share: tally.share(topic, COMPLAINT) };
      if (!penalties) return row;
      const [penalty, error] = penalties.map((values) => values[topic]);
      const spread = Math.sqrt((row.share * (1 - row.share)) / tally.reviews);
      const margin = report.margin * Math.hypot(row.share * error, penalty * spread);
      return { ...row, penalty, cost: row.share * penalty, margin };
    })
    .sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0) || b.count - a.count);
}

/** The periods of so many months that have reviews. `before` is not cut by the period filter. */
function periods(filters, months) {
  const numberOf = (review) =>
    columns.day[review] === NO_DAY ? null : Math.floor(columns.month[review] / months);
  const uncut = tallyBy(select({ ...filters, period: undefined }), numberOf);
  const tallies = filters.period ? tallyBy(select(filters), numberOf) : uncut;
  const [earliest, latest] = filters.period ? monthsOf(filters.period) : [-Infinity, Infinity];
  const dated = select({ place: filters.place }).filter((review) => columns.day[review] !== NO_DAY);
  const [oldest, newest] = [dated.at(-1), dated[0]].map((review) => columns.day[review]);
  const numbers = [...tallies.keys()].filter((number) => number !== null).sort((a, b) => a - b);
  return numbers.map((number) => {
    const start = number * months, end = start + months;
    const [from, to] = [Math.max(start, earliest), Math.min(end - 1, latest)];
    const days = Math.min(firstDay(to + 1), newest + 1) - Math.max(firstDay(from), oldest);
    return {
      start,
      whole: periodOf(start, end - 1),
      period: periodOf(from, to),
      partial: days / (firstDay(end) - firstDay(start)) < report.wholePeriod,
      tally: tallies.get(number),
      before: uncut.get(number - 1) ?? new Tally(),
    };
  });
}

/** The aspects of a topic's complaints or praise, each with its phrases, the commonest first. */
function aspectsOf(reviews, topic, side) {
  const wanted = kindOf(topic, side), { first, kind, said } = columns;
  const [aspects, phrases] = [report.aspects, report.phrases].map(({ name, fit = [] }) => (
    { name, fit, counts: new Int32Array(name.length), lastIn: new Int32Array(name.length).fill(-1) }));
  const note = ({ counts, lastIn }, number, review) => {
    if (lastIn[number] !== review) counts[number]++;
    lastIn[number] = review;
  };
  const phrasesOf = new Map();
  for (const review of reviews) {
    for (let i = first[review]; i < first[review + 1]; i++) {
      if (kind[i] !== wanted) continue;
      const phrase = said[i], aspect = report.phrases.aspect[phrase];
      if (!aspects.counts[aspect]) phrasesOf.set(aspect, []);
      if (!phrases.counts[phrase]) phrasesOf.get(aspect).push(phrase);
      note(aspects, aspect, review);
      note(phrases, phrase, review);
    }
  }
  const ranked = (numbers, { name, fit, counts }) =>
    numbers
      .sort((a, b) => counts[b] - counts[a] || fit[b] - fit[a] || name[a].length - name[b].length)
      .map((number) => ({ number, name: name[number], count: counts[number] }));
  return ranked([...phrasesOf.keys()], aspects).map((aspect) => (
    { ...aspect, phrases: ranked(phrasesOf.get(aspect.number), phrases) }));
}
