// Python owns the game. Each click carries the turn that it saw, so a late one is ignored.

function board({ model, el }) {
  const { root, parts, actions, watch, send } = mount(model, el, "adv-board", `
    <div class="adv-columns">
      <div><div data-part="picture"></div><div class="adv-row" data-part="buttons"></div></div>
      <div class="adv-side">
        <p class="adv-status" role="status"><b data-part="status"></b><br><span data-part="said"></span></p>
        <div data-part="sides"></div>
        <div class="adv-row"><button data-action="undo">Undo</button><button data-action="redo">Redo</button>
          <button data-action="new">New game</button><button data-action="swap">Swap sides</button>
          <button data-action="pause"></button><button data-action="step"></button></div>
        <p class="adv-muted" data-part="moves"></p>
        <label><input type="checkbox" data-part="thinking"> Show thinking</label>
        <div data-part="analysis"></div>
        <div class="adv-muted" data-part="saw"></div>
        <button data-action="tree">Open this search as a tree</button>
      </div></div>
    <pre class="adv-box adv-bad" data-part="problem" role="alert"></pre>
    <pre data-part="printed"></pre><div data-part="tree"></div>`);
  parts.sides.after(parts.error);
  let view, timer, shown;
  const legal = () => [...root.querySelectorAll("[data-move]:not([aria-disabled=true])")];

  // Redrawing removes the focused element, so its successor is given the focus.
  let wanted = null;
  function drawPicture(svg, buttons = []) {
    if (document.activeElement?.dataset?.move && root.contains(document.activeElement)) {
      wanted = document.activeElement.dataset.move;
      root.focus({ preventScroll: true });
    }
    parts.picture.innerHTML = svg;
    parts.buttons.replaceChildren(...buttons.map(([move, label]) => make("button", label, { "data-move": move })));
    if (wanted !== null && document.activeElement === root)
      (legal().find((target) => target.dataset.move === wanted) ?? legal()[0])?.focus({ preventScroll: true });
  }

  function animate(frames) {
    timer = frames.length ? setTimeout(animate, 1000 * view.frameSeconds, frames.slice(1)) : null;
    if (frames.length) drawPicture(frames[0]);
    else drawPicture(view.svg, view.buttons);
  }

  function sideRow(side, player) {
    const row = make("div", side.name, { class: "adv-row" });
    if (side.depth === null) return row;
    const label = make("label", "depth "), input = make("input", "", { type: "number", min: 1, value: side.depth });
    input.onchange = () => {
      if (input.value !== String(side.depth)) send("depth", { player, depth: input.value });
      if (!input.validity.valid || !input.value) input.value = side.depth;
    };
    label.append(input);
    row.append(label);
    return row;
  }

  watch("_view", () => {
    const old = view;
    view = model.get("_view");
    const moved = Boolean(old) && old.turn !== view.turn;
    const lively = moved && view.played && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (moved || (!timer && shown !== view.svg + view.buttons)) {
      clearTimeout(timer);
      root.classList.toggle("adv-dropping", lively);
      animate(lively ? view.frames : []);
      shown = view.svg + view.buttons;
    }
    root.dataset.played = view.at;
    root.classList.toggle("adv-waiting", !view.mayMove);
    root.setAttribute("aria-busy", view.busy);
    parts.status.textContent = view.status;
    parts.said.textContent = view.said;
    if (JSON.stringify(old?.sides) !== JSON.stringify(view.sides))
      parts.sides.replaceChildren(...view.sides.map(sideRow));
    parts.moves.textContent = `Moves: ${view.moves.slice(0, view.at).join(", ") || "none yet"}`;
    parts.thinking.checked = view.thinking;
    parts.analysis.innerHTML = view.analysis;
    parts.saw.innerHTML = view.computerSaw && `What the computer saw last turn:${view.computerSaw}`;
    say(parts.problem, view.problem);
    say(parts.printed, view.printed && `Your code printed:\n${view.printed}`);
    enable(actions.undo, view.undo);
    enable(actions.redo, view.redo);
    say(actions.pause, view.watching && (view.paused ? "Play" : "Pause"));
    say(actions.step, view.problem ? "Let it try" : view.watching && "Step");
    actions.tree.hidden = !view.analysis;
  });
  watch("_tree", () => { parts.tree.innerHTML = model.get("_tree"); });

  const move = (text) => send("move", { move: text, turn: view.turn });
  root.addEventListener("click", (event) => {
    const target = event.target.closest("[data-move]");
    if (target && event.detail <= 1) move(target.dataset.move);
  });
  root.addEventListener("keydown", (event) => {
    if (event.target.matches("input") || (isChord(event) && !/^\d$/.test(event.key))) return;
    const targets = legal(), at = targets.indexOf(event.target);
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const pressed = [" ", "Enter"].includes(event.key) ? event.target.dataset.move : undefined;
    const typed = /^\d$/.test(event.key) && root.querySelector(`[data-move="${event.key}"]`);
    if (!step && pressed === undefined && !typed) return;
    event.preventDefault();
    event.stopPropagation();
    if (step) targets.at((at + step) % targets.length)?.focus();
    else if (!event.repeat) move(pressed ?? event.key);
  });
  for (const [name, button] of Object.entries(actions)) button.onclick = () => send(name);
  parts.thinking.onchange = () => send("thinking", { show: parts.thinking.checked });
  return () => clearTimeout(timer);
}
