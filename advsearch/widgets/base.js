// Shared by every widget. Nothing here has an id, as one page shows many widgets.

function mount(model, el, name, html) {
  el.innerHTML = `<div class="adv ${name}" tabindex="0" data-lm-suppress-shortcuts="true">
    ${html}<pre class="adv-box adv-bad" data-part="error" role="alert" hidden></pre></div>`;
  const root = el.firstElementChild, parts = {}, actions = {};
  for (const part of root.querySelectorAll("[data-part]")) parts[part.dataset.part] = part;
  for (const button of root.querySelectorAll("[data-action]")) actions[button.dataset.action] = button;
  const watch = (trait, draw) => { model.on(`change:${trait}`, draw); draw(); };
  watch("_error", () => say(parts.error, model.get("_error")));
  // The arrows and Enter are ours, but Shift+Enter and Ctrl+S must still reach the notebook.
  root.onkeydown = root.onkeyup = root.onpointerdown = (event) => {
    root.toggleAttribute("data-lm-suppress-shortcuts", !isChord(event));
    if (event.type === "keydown" && event.key === "Enter" && event.target.onchange && event.target.type !== "checkbox")
      event.target.onchange();
  };
  const send = (action, details = {}) => model.send({ action, ...details });
  return { root, parts, actions, watch, send };
}

const isChord = (event) => event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;

function say(element, words) {
  element.textContent = words ?? "";
  element.hidden = !words;
}

// A disabled button drops the focus, and the arrow keys would then go to the notebook.
function enable(button, enabled) {
  if (!enabled && document.activeElement === button)
    button.closest(".adv").focus({ preventScroll: true });
  button.disabled = !enabled;
}

function make(tag, words, attributes = {}) {
  const element = document.createElement(tag);
  element.textContent = words;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function svgElement(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// A drawn tree's nodes and edges by index. Each edge gains a wide, unseen path to click.
function treeParts(container) {
  const nodes = [...container.querySelectorAll(".node")], edges = [];
  for (const edge of container.querySelectorAll(".edge")) {
    edges[edge.dataset.index] = edge;
    const points = edge.firstChild.getAttribute("points");
    edge.append(svgElement("polyline", { points, stroke: "transparent", "stroke-width": 14 }));
  }
  return { nodes, edges };
}
