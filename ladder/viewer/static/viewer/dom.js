// Builds elements. Strings always become text nodes, so nothing here can turn text into markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** `html("p.note", {id: "a", click: listener}, "text", child)`. Empty children are left out. */
export function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(
    document.createElement(tag),
    { class: classes.join(" ") || null, ...attributes },
    children,
  );
}

/** As `html`, for SVG. */
export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(element, { class: classes.join(" ") || null, ...attributes }, children);
}

/** An SVG group with its origin at a spot: `{x, y, scale}`. */
export function at({ x, y, scale = 1 }, ...children) {
  return svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, children);
}

/** A small picture that says nothing which the text beside it does not. */
export function icon(viewBox, ...children) {
  return svg("svg.rv-icon", { viewBox, "aria-hidden": "true" }, children);
}

/** Replace the children of an element, leaving out the empty ones. */
export function refill(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}
