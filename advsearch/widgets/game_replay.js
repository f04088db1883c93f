function gameReplay({ model, el }) {
  const ui = mount(model, el, "adv-game", `
    <div class="adv-columns"><div data-part="picture"></div>
      <div class="adv-side">
        <div aria-live="polite" style="min-height:7.5em"><p><b data-part="said"></b></p>
          <p class="adv-box" data-part="note"></p></div>
        <div data-part="plot"></div><p class="adv-muted" data-part="score"></p></div></div>
    ${stepperHtml('<button data-action="note">Next note</button>')}`);
  const { parts, actions } = ui, { frames, plot } = model.get("_view");
  const nextNote = (at) => frames.findIndex((frame, i) => i > at && frame.note);
  parts.plot.innerHTML = plot;
  const steps = stepper(ui, "Move", (at) => {
    parts.picture.innerHTML = frames[at].svg;
    for (const part of ["said", "note", "score"]) say(parts[part], frames[at][part]);
    parts.plot.querySelectorAll("[data-point]").forEach((point, i) => point.setAttribute("r", i === at ? 7 : 2.5));
    enable(actions.note, nextNote(at) >= 0);
  });
  actions.note.hidden = nextNote(-1) < 0;
  actions.note.onclick = () => steps.go(nextNote(steps.at()));
  steps.load(frames.length, 0);
  return steps.pause;
}
