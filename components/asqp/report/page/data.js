// The reviews that html.py packed into the page, and the choice of some of them.
const [COMPLAINT, PRAISE, NEUTRAL] = [0, 1, 2];
const SIDES = ["complaint", "praise", "neutral"];
const NO_DAY = -(2 ** 31);
const DAY = 86_400_000;
const LOW = 1;

/** Names, wording and constants, and a typed array for each property of the reviews. */
let report, columns;
/** The number of the topic that stands for any. */
let ANY;

const byId = (id) => document.getElementById(id);

function unpack(id) {
  const text = atob(byId(id).textContent), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

async function load() {
  const read = async ({ id, dataset }) => {
    const Values = dataset.column === "float" ? Float64Array : Int32Array;
    return [id.replace("column-", ""), new Values(await unpack(id).arrayBuffer())];
  };
  const arrays = Promise.all([...document.querySelectorAll("[data-column]")].map(read));
  report = await unpack("report").json();
  columns = Object.fromEntries(await arrays);
  ANY = report.topics.length;
  columns.kind = columns.said.map((phrase) => {
    const aspect = report.phrases.aspect[phrase];
    return kindOf(report.aspects.topic[aspect], report.aspects.side[aspect]);
  });
}

/** A topic and a side, as one number. */
const kindOf = (topic, side) => topic * SIDES.length + side;

/** Calls `visit` with the number of each of a review's opinions. */
function eachOpinion(review, visit) {
  for (let i = columns.first[review]; i < columns.first[review + 1]; i++) visit(i);
}

function hasOpinion(review, test) {
  for (let i = columns.first[review]; i < columns.first[review + 1]; i++) if (test(i)) return true;
  return false;
}

/** The reviews that pass the filters, newest first. `rest` takes every place but `place`. */
function select({ place, rest, period, language, rating }, unread = false) {
  const [from, to] = period ? monthsOf(period) : [];
  const { order, counted, day, month, band } = columns;
  return order.filter((review) =>
    (unread || counted[review]) &&
    (place === undefined || (columns.place[review] === place) !== Boolean(rest)) &&
    (!period || (day[review] !== NO_DAY && month[review] >= from && month[review] <= to)) &&
    (language === undefined || columns.language[review] === language) &&
    (rating === undefined || band[review] === rating));
}

/** A period is its first and last month, counted from January 1970. */
const periodOf = (from, to) => `${from}_${to}`;
const monthsOf = (period) => period.split("_").map(Number);
const firstDay = (month) => Date.UTC(1970, month) / DAY;

/** Low-rated, with no complaint found: the figures cannot explain these. */
const isUnexplained = (review) =>
  columns.band[review] === LOW &&
  !hasOpinion(review, (i) => columns.kind[i] % SIDES.length === COMPLAINT);

// Texts are unpacked a chunk at a time, when they are first needed.
const chunks = [];
const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

function chunkOf(review) {
  const number = Math.floor(review / report.chunk);
  return (chunks[number] ??= parsed.then(() => unpack(`chunk-${number}`).json()));
}

async function reviewOf(review) {
  const [text, rating, scale, boxes, spans] = (await chunkOf(review))[review % report.chunk];
  return { text, rating, scale, boxes, spans };
}
