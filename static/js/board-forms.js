// A board inside a form: taps fill its fields, and the orders chosen so far are drawn as arrows.
(() => {
  const { UNIT, addPath, holds, layer, read, select, token } = Boards;
  const FIELDS = "select, input[data-square]";
  // The outermost, since an order's table of targets is a fieldset too.
  const GROUP = "fieldset[id]:not(fieldset *)";
  // Ids rather than elements, since the fields are drawn again as they change.
  let lastField = "", lastGroup = "";

  function aimAt(group) {
    lastGroup = group?.id ?? "";
    for (const each of document.querySelectorAll(".board-aim")) each.classList.remove("board-aim");
    group?.classList.add("board-aim");
  }

  document.addEventListener("focusin", ({ target }) => {
    if (!target.form?.querySelector("[data-board]") || target.closest("[data-board]")) return;
    lastField = target.matches(FIELDS) ? target.id : "";
    if (target.closest(GROUP)) aimAt(target.closest(GROUP));
  });

  function fill(field, value) {
    field.value = value;
    lastField = "";
    aimAt(field.closest(GROUP));
    for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
  }

  document.addEventListener("board:fill", ({ target: board, detail: { piece, square } }) => {
    const rank = (field) => (lastField && field.id === lastField ? 0 : field.closest(GROUP)?.id === lastGroup ? 1 : 2);
    const fields = [...(board.closest("form")?.querySelectorAll(FIELDS) ?? [])]
      // Once an order is being worked on, a tap never alters another.
      .filter((field) => !document.getElementById(lastGroup) || rank(field) < 2)
      .sort((one, other) => rank(one) - rank(other));
    const offers = (field) => piece && [...(field.options ?? [])].some((option) => option.value === piece);
    const standing = token(board, piece)?.matches(":not(.down)");
    const field = fields.find((each) => offers(each) || (!standing && each.matches("input")));
    const { actor, noSquare, noTarget } = board.closest("[data-actor]")?.dataset ?? {};
    // A second tap on the same square takes it back.
    if (field) fill(field, field.options ? piece : field.value === square ? "" : square);
    else if (actor && actor !== piece) board.querySelector(".board-status").append(`. ${standing ? noTarget : noSquare}`);
  });

  // Placing tokens: the one chosen goes to the square tapped, and the server draws the board again.
  document.addEventListener("board:tap", (event) => {
    const who = event.target.closest("form")?.querySelector("[data-placing]");
    if (!who) return;
    event.preventDefault();
    if (event.detail.piece) who.value = event.detail.piece;
    else if (who.value) fill(who.form.elements[who.value], event.detail.square);
  });
  for (const name of ["board:ready", "change"]) {
    document.addEventListener(name, () => {
      const who = document.querySelector("[data-placing]");
      if (who) select(who.form.querySelector("[data-board]"), who.value);
    });
  }

  function addArrow(board, kind, look, from, to) {
    const [x1, y1, x2, y2] = [...from, ...to].map((n) => (n - 0.5) * UNIT), length = Math.hypot(x2 - x1, y2 - y1);
    if (!length) return;
    const along = (distance) => `${x1 + ((x2 - x1) * distance) / length} ${y1 + ((y2 - y1) * distance) / length}`;
    addPath(layer(board, "plans"), {
      class: `arrow ${kind} side-${look}`,
      d: `M${along(7)}L${along(length - (kind === "move" ? 0 : 6))}`,
      "marker-end": `url(#${board.id}-head-${look})`,
    });
  }

  function drawOrders() {
    for (const board of document.querySelectorAll("form [data-actor] [data-board]")) {
      const reached = new Map();
      layer(board, "plans").replaceChildren();
      for (const slot of board.closest("form").querySelectorAll(GROUP)) {
        const value = (key) => slot.querySelector(`[name$=".${key}"]`)?.value;
        const actor = token(board, value("unit") || board.closest("[data-actor]").dataset.actor);
        if (!actor) continue;
        const at = () => reached.get(actor) ?? read(actor.dataset.at);
        const goal = read(value("square"));
        if (goal && holds(board, goal)) addArrow(board, "move", actor.dataset.look, at(), goal), reached.set(actor, goal);
        for (const field of slot.querySelectorAll('[name$=".target"]')) {
          const target = token(board, field.value);
          if (target) addArrow(board, "attack", actor.dataset.look, at(), read(target.dataset.at));
        }
      }
    }
  }
  for (const name of ["board:ready", "change", "rows-changed", "redrawn"]) document.addEventListener(name, drawOrders);
  document.addEventListener("redrawn", () => lastGroup && aimAt(document.getElementById(lastGroup)));
})();
