// Painting terrain. A stroke is [key, corner, corner]; the form sends them all, and the server lays them down in order.
document.addEventListener("board:ready", ({ target: board }) => {
  const painter = board.closest("[data-painter]");
  if (!painter) return;
  const { addPath, box, holds, layer, read, say, squareAt } = Boards;
  const field = (name) => painter.querySelector(`[name="paint-${name}"]`);
  const brushes = [...painter.querySelectorAll('[name="paint-brush"]')], tool = painter.querySelector("[data-tool]");
  const view = board.querySelector(".board-window"), canvas = layer(board, "paint");
  const inside = ([x, y]) => [Math.max(1, Math.min(x, board.dataset.columns)), Math.max(1, Math.min(y, board.dataset.rows))];
  // Each gesture is one path, and one step to undo.
  const gestures = [];
  let drag = null;

  function begin(key = brushes.find((brush) => brush.checked).value) {
    const fill = brushes.find((brush) => brush.value === key)?.dataset.fill;
    gestures.push({ key, boxes: [], path: addPath(canvas, fill ? { fill } : { class: "board-ground" }) });
  }

  function add(one, other, replacing = false) {
    const gesture = gestures.at(-1);
    if (replacing) gesture.boxes = [];
    gesture.boxes.push([one, other]);
    gesture.path.setAttribute("d", (replacing ? "" : gesture.path.getAttribute("d") ?? "") + box(one, other));
  }

  function save() {
    field("strokes").value = JSON.stringify(gestures.flatMap(({ key, boxes }) => boxes.map((corners) => [key, ...corners])));
  }

  function undo() {
    gestures.pop()?.path.remove();
    save();
  }

  function reach(square) {
    say(board, tool.value === "box" ? `${drag.first} → ${square}` : String(square));
    if (tool.value === "box") return add(drag.first, square, true);
    // A quick hand skips squares, so the gap is filled in.
    const [x1, y1] = drag.last ?? square, width = Number(tool.value);
    const steps = Math.max(Math.abs(square[0] - x1), Math.abs(square[1] - y1));
    for (let step = drag.last ? 1 : 0; step <= steps; step++) {
      const [x, y] = [x1, y1].map((from, axis) => Math.round(from + ((square[axis] - from) * step) / (steps || 1)));
      add(inside([x - width, y - width]), inside([x + width, y + width]));
    }
    drag.last = square;
  }

  view.addEventListener("pointerdown", (event) => {
    // A second finger means a pinch, not paint.
    if (drag) return (drag = null), undo();
    const first = squareAt(board, event);
    if (tool.value === "pan" || !event.isPrimary || event.button || event.target === view || !holds(board, first)) return;
    event.preventDefault();
    view.setPointerCapture(event.pointerId);
    drag = { first };
    begin();
    reach(first);
  }, { capture: true });
  view.addEventListener("pointermove", (event) => drag && reach(inside(squareAt(board, event))));
  for (const name of ["pointerup", "pointercancel"]) view.addEventListener(name, () => ((drag = null), save()));

  painter.querySelector("[data-unpaint]").addEventListener("click", undo);
  painter.querySelector("[data-paint-box]").addEventListener("click", () => {
    const inputs = [field("first"), field("last")], corners = inputs.map((input) => read(input.value || inputs[0].value));
    const wrong = inputs.find((input, index) => !corners[index] || !holds(board, corners[index]));
    for (const input of inputs) input.ariaInvalid = input === wrong ? "true" : null;
    if (wrong) return say(board, painter.dataset.refusal), wrong.focus();
    begin();
    add(...corners);
    save();
    say(board, corners.join(" → "));
    for (const input of inputs) input.value = "";
  });

  // A form that came back with a refusal still holds its strokes.
  for (const [key, ...corners] of JSON.parse(field("strokes").value || "[]")) {
    if (gestures.at(-1)?.key !== key) begin(key);
    add(...corners);
  }
});
