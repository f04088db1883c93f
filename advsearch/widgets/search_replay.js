// Python lays the tree out and lists the steps once. Stepping then needs no kernel.

function searchReplay({ model, el }) {
  const ui = mount(model, el, "adv-replay", `
    <div data-part="tree"></div>
    ${stepperHtml('<button data-action="cut">Next cut</button>')}
    <p data-part="sentence" class="adv-box" aria-live="polite"></p>
    <div class="adv-box adv-chosen" data-part="chosen" hidden>
      <p data-part="why" aria-live="polite"></p>
      <div class="adv-row" data-part="editor">
        <label data-part="leaf">New value <input type="text" size="6" data-part="value"></label>
        <button data-action="set">Set</button>
        <button data-action="reverse">Reverse its children</button>
        <button data-action="restore">Undo all edits</button>
      </div>
    </div>
    <div class="adv-columns">
      <div data-part="code" class="adv-code"></div>
      <div><table><thead><tr><th>Path to here</th><th>Turn</th><th data-part="alpha">α</th>
        <th data-part="beta">β</th><th>Best so far</th></tr></thead>
        <tbody data-part="path"></tbody></table>
        <p class="adv-muted" data-part="tip"></p></div>
    </div>`);
  const { root, parts, actions, watch, send } = ui;
  let view, tree, stepsOf, tags, chosen = null;
  const steps = stepper(ui, "Step", show);
  const nextCut = () => view.steps.findIndex((step, i) => i > steps.at() && step.kind === "cut");

  function show(at) {
    const step = view.steps[at], latest = (i) => view.steps[stepsOf[i].findLast((s) => s <= at)];
    view.nodes.forEach((node, i) => {
      const begun = node.from <= at;
      let now = !begun ? "ahead" : node.pruned ? "pruned" : at < node.to ? "open" : "done";
      let words = now === "done" || now === "pruned" || node.given ? node.text : "";
      if (now === "open") words = latest(i).best;
      if (i === step.node) now = "current";
      else if (i === step.cause) now = "cause";
      if (node.shown === now + words) return;
      node.shown = now + words;
      tree.nodes[i].dataset.now = now;
      tree.nodes[i].querySelector(".value").textContent = words;
      if (i) tree.edges[i].dataset.now = now;
    });
    root.classList.toggle("adv-finished", at === view.steps.length - 1);
    parts.sentence.textContent = step.sentence;
    parts.sentence.classList.toggle("adv-bad", step.kind === "cut");
    [...parts.code.children].forEach((line, i) => line.classList.toggle("adv-now", step.lines.includes(i)));
    enable(actions.cut, nextCut() >= 0);
    const path = [];
    for (let i = step.node; i !== null; i = view.nodes[i].parent) path.unshift(i);
    parts.path.replaceChildren(...path.map((i) => pathRow(view.nodes[i], latest(i))));
    const inner = view.bounds ? path.filter((i) => view.nodes[i].kind !== "leaf") : [];
    tags.replaceChildren(...inner.map((i) => boundsTag(i, latest(i))));
    keepInSight(tree.nodes[step.node]);
  }

  function pathRow(node, step) {
    const row = document.createElement("tr"), isLeaf = node.kind === "leaf";
    const bounds = view.bounds ? [step.alpha, step.beta] : [];
    const cells = [node.name, isLeaf ? "leaf" : node.kind.toUpperCase(), ...bounds, step.best];
    row.append(...cells.map((cell) => make("td", cell)));
    return row;
  }

  function boundsTag(i, step) {
    const words = `α=${step.alpha} β=${step.beta}`, width = 7.6 * words.length + 8;
    const node = tree.nodes[i], room = view.width - node.transform.baseVal[0].matrix.e;
    const x = room < width + 22 ? -width - 18 : 18;
    const tag = svgElement("g", { class: "adv-tag", transform: node.getAttribute("transform") });
    const text = svgElement("text", { x: x + width / 2, y: -15, "text-anchor": "middle" });
    text.textContent = words;
    tag.append(svgElement("rect", { x, y: -29, width, height: 19, rx: 9 }), text);
    return tag;
  }

  function keepInSight(node) {
    const pane = parts.tree.querySelector(".adv-pane");
    if (pane.scrollWidth <= pane.clientWidth) return;
    const frame = pane.getBoundingClientRect(), box = node.getBoundingClientRect();
    if (box.left < frame.left || box.right > frame.right)
      pane.scrollLeft += box.left - frame.left - frame.width / 2;
    if (box.top < frame.top || box.bottom > frame.bottom)
      pane.scrollTop += box.top - frame.top - frame.height / 2;
  }

  function choose(i) {
    tree.nodes[chosen]?.classList.remove("adv-picked");
    const node = view.nodes[(chosen = i)];
    parts.chosen.hidden = !node;
    if (!node) return;
    tree.nodes[i].classList.add("adv-picked");
    parts.why.textContent = node.why;
    parts.editor.hidden = !view.editable;
    actions.reverse.hidden = node.kind === "leaf";
    parts.leaf.hidden = actions.set.hidden = node.kind !== "leaf";
    parts.value.value = node.text;
    enable(actions.restore, view.edited);
  }

  watch("_view", () => {
    const first = !view;
    view = structuredClone(model.get("_view"));
    parts.tree.innerHTML = view.html;
    tree = treeParts(parts.tree);
    tags = tree.nodes[0].parentNode.appendChild(svgElement("g", {}));
    stepsOf = view.nodes.map(() => []);
    view.steps.forEach((step, i) => stepsOf[step.node].push(i));
    parts.code.replaceChildren(...view.code.map((line) => make("div", line)));
    parts.alpha.hidden = parts.beta.hidden = actions.cut.hidden = !view.bounds;
    parts.tip.textContent = "The ← and → keys step too. " + (view.editable
      ? "Click a node to edit it, or to ask why it was pruned."
      : "Click any node to ask about it.");
    steps.load(view.steps.length, first && !view.solved ? 0 : Infinity);
    choose(chosen);
  });
  parts.tree.addEventListener("click", (event) => {
    const target = event.target.closest("[data-index]");
    if (target) choose(Number(target.dataset.index));
  });
  actions.cut.onclick = () => steps.go(nextCut());
  actions.set.onclick = () => send("set", { index: chosen, text: parts.value.value });
  parts.value.onkeydown = (event) => { if (event.key === "Enter") actions.set.click(); };
  actions.reverse.onclick = () => send("reverse", { index: chosen });
  actions.restore.onclick = () => send("restore");
  return steps.pause;
}
