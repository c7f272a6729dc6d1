// Small pieces that every section uses. Text only ever goes into text nodes.

/** An element, from "tag.class.class", its attributes if it has any, and its children. */
function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else if (value !== undefined) node.setAttribute(key, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** A link that opens a list of reviews. `count` says how many it has. */
function opener(filters, list, count, ...children) {
  const attributes = { href: address(filters, list), title: counted("open_reviews", count) };
  return count ? h("a.opens", { ...attributes, "data-count": count }, children) : h("span", children);
}

/** The share of a tally's reviews that say something, which opens them. */
const shareLink = (filters, list, tally, topic, side) =>
  opener(filters, { ...list, topic, side }, tally.saying(topic, side), percent(tally.share(topic, side)));

const heading = (key, explanation, ...controls) =>
  h("header", h("div", h("h2", word(key)), explanation && h("p.soft", explanation)), controls.length > 0 && h(".controls", controls));

const badge = (kind) => h(`span.badge.${kind}`, word(kind));

/** What each colour and mark means: [its classes, its words] for each. */
const legend = (...entries) =>
  h("p.legend", entries.filter(Boolean).map(([look, text]) => h("span", h(`i.${look}`), text)));

/** A bar for `value`, a whisker over `range` and a tick at `other`, on a scale that ends at `top`. */
function bar(look, top, value, range, other) {
  const part = (x) => Math.min(Math.max(x / (top || 1), 0), 1).toFixed(4);
  return h("span.track", { "aria-hidden": true },
    h(`i.bar.${look}`, { style: `--to: ${part(value)}` }),
    range && h("i.whisker", { style: `--from: ${part(range[0])}; --to: ${part(range[1])}` }),
    other !== undefined && h("i.tick", { style: `--to: ${part(other)}` }));
}

function shareBar(tally, topic, side, top, other, look = "") {
  const range = interval(tally.saying(topic, side), tally.reviews);
  return bar(`${SIDES[side]}.${look}.${isFew(tally) ? "few" : ""}`, top, tally.share(topic, side), range, other);
}

/** The first `shown` items, and a button for the rest. */
function folded(name, items, shown, render) {
  const list = h(name, items.slice(0, shown).map(render));
  const unfold = (event) => {
    items.slice(shown).forEach((item, i) => list.append(render(item, shown + i)));
    if (event.isTrusted) list.children[shown].querySelector("a")?.focus({ preventScroll: true });
    event.target.remove();
  };
  return [list, items.length > shown && h("button.unfold", { onclick: unfold }, counted("show_rest", items.length - shown))];
}

/** A labelled menu. `options` are [value, name], or [a group's name, its options]. */
function menu(id, options, chosen, choose) {
  const values = [];
  const option = ([value, name]) =>
    Array.isArray(name) ? h("optgroup", { label: value }, name.map(option)) : h("option", { value: values.push(value) - 1 }, name);
  const field = h("select", { id, onchange: () => choose(values[field.value]) }, options.map(option));
  Object.assign(field, { values, value: values.indexOf(chosen) });
  return h("label", h("span", word(id.replace(/.*-/, ""))), field);
}

/** Draws a part again, and leaves the keyboard's focus where it was. */
function redraw(id, ...children) {
  const focused = document.activeElement?.id, node = fill(byId(id), children);
  node.hidden = !node.firstChild;
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

const sideOptions = () => [COMPLAINT, PRAISE].map((side) => [side, word(SIDES[side])]);

/** A table that the stylesheet can stack on a phone: each cell knows its column's name. */
function table(name, keys, items, shown, cellsOf) {
  const row = (item) => h(".row", { role: "row" }, cellsOf(item).map((cell, i) => {
    const node = cell?.role ? cell : h("div", { role: "cell" }, cell);
    node.dataset.name = word(keys[i]);
    node.classList.add(`is-${keys[i]}`);
    return node;
  }));
  const [body, unfold] = folded(".body", items, shown, row);
  body.role = "rowgroup";
  const head = h(".row.head", { role: "row" }, keys.map((key) => h(`.is-${key}`, { role: "columnheader" }, word(key))));
  return [h(`.table.${name}`, { role: "table" }, h(".top", { role: "rowgroup" }, head), body), unfold];
}
