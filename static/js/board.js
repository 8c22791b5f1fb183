// The board: zoom, pan, and what a selected token shows. combat/board/__init__.py describes its events.
const Boards = (() => {
  const UNIT = 20, TAPPABLE = 15, COMFORTABLE = 30, LARGEST = 72, DRAG = 6;
  // By id, so that a board which is drawn again carries on where the last one was.
  const memory = new Map();
  const started = new WeakSet();
  const layer = (board, name) => board.querySelector(`[data-layer="${name}"]`);
  const tokens = (board) => [...board.querySelectorAll("[data-piece]")];
  const token = (board, id) => tokens(board).find((each) => each.dataset.piece === id);
  const windowOf = (board) => board.querySelector(".board-window");
  const svgOf = (board) => windowOf(board).firstElementChild;
  const squareSize = (board) => (svgOf(board).getScreenCTM()?.a ?? 1) * UNIT;
  const read = (text) => text?.match(/^\s*(\d+)\s*,\s*(\d+)\s*$/)?.slice(1).map(Number);
  const holds = (board, [x, y]) => x >= 1 && y >= 1 && x <= board.dataset.columns && y <= board.dataset.rows;
  const steps = (one, other) => Math.max(Math.abs(one[0] - other[0]), Math.abs(one[1] - other[1]));
  const pointAt = (board, x, y) => new DOMPoint(x, y).matrixTransform(svgOf(board).getScreenCTM().inverse());
  const say = (board, text) => (board.querySelector(".board-status").textContent = text);

  function squareAt(board, { clientX, clientY }) {
    const point = pointAt(board, clientX, clientY);
    return [Math.floor(point.x / UNIT) + 1, Math.floor(point.y / UNIT) + 1];
  }

  function box([x1, y1], [x2, y2]) {
    const width = (Math.abs(x2 - x1) + 1) * UNIT, height = (Math.abs(y2 - y1) + 1) * UNIT;
    return `M${(Math.min(x1, x2) - 1) * UNIT} ${(Math.min(y1, y2) - 1) * UNIT}h${width}v${height}h${-width}z`;
  }

  function addPath(parent, attributes) {
    const path = parent.appendChild(document.createElementNS(parent.namespaceURI, "path"));
    for (const [name, value] of Object.entries(attributes)) path.setAttribute(name, value);
    return path;
  }

  function middle(board) {
    const { left, top, width, height } = windowOf(board).getBoundingClientRect();
    return [left + width / 2, top + height / 2];
  }

  // `size` is a square's, in pixels. Anything smaller than the whole board needs shows the whole board.
  function resize(board, size) {
    const svg = svgOf(board);
    board.classList.remove("zoomed");
    svg.style.width = "";
    const zoomed = size > squareSize(board) * 1.05;
    if (zoomed) svg.style.width = `${(size * svg.viewBox.baseVal.width) / UNIT}px`;
    board.classList.toggle("zoomed", zoomed);
    board.classList.toggle("distant", squareSize(board) < 9);
    memory.get(board.id).size = zoomed ? size : 0;
  }

  function bring(board, point, [x, y]) {
    const now = point.matrixTransform(svgOf(board).getScreenCTM());
    windowOf(board).scrollBy(now.x - x, now.y - y);
  }

  function zoom(board, size, around = middle(board)) {
    const point = pointAt(board, ...around);
    resize(board, Math.min(LARGEST, size));
    bring(board, point, around);
  }

  function select(board, id) {
    const chosen = token(board, id), targets = chosen?.dataset.targets?.split(" ") ?? [];
    memory.get(board.id).selected = chosen ? id : "";
    for (const name of ["near", "far", "range"]) layer(board, name).setAttribute("d", chosen?.dataset[name] ?? "");
    for (const each of tokens(board)) {
      each.setAttribute("aria-pressed", each === chosen);
      each.classList.toggle("target", targets.includes(each.dataset.piece));
    }
    if (chosen) say(board, chosen.querySelector("title").textContent);
  }

  function find(board, id) {
    const [x, y] = read(token(board, id)?.dataset.at) ?? [];
    select(board, id);
    if (!x) return;
    if (squareSize(board) < TAPPABLE) resize(board, COMFORTABLE);
    bring(board, new DOMPoint((x - 0.5) * UNIT, (y - 0.5) * UNIT), middle(board));
  }

  function describe(board, square, tapped) {
    const point = Object.assign(svgOf(board).createSVGPoint(), { x: (square[0] - 0.5) * UNIT, y: (square[1] - 0.5) * UNIT });
    const ground = [...board.querySelectorAll(".board-patch")].find((patch) => patch.isPointInFill(point));
    const from = token(board, memory.get(board.id).selected);
    const away = from && steps(read(from.dataset.at), square) * board.dataset.metres;
    const what = tapped?.querySelector("title").textContent ?? `${board.querySelector(".board-status").dataset.squareWord} ${square}`;
    say(board, [what, ground?.dataset.label, away && `${from.dataset.name} → ${away} m`].filter(Boolean).join(" · "));
  }

  function tap(board, square, tapped) {
    const detail = { square: String(square), piece: tapped?.dataset.piece ?? "", selected: memory.get(board.id).selected };
    const event = new CustomEvent("board:tap", { detail, bubbles: true, cancelable: true });
    // In a form, one's own token stays selected while it is given a target.
    const aiming = board.closest("form") && token(board, detail.selected)?.matches("[data-own]");
    const aimed = aiming && (board.closest("[data-actor]")?.dataset.actor === detail.selected || !tapped?.matches("[data-own]"));
    if (tapped && !aimed) select(board, detail.piece);
    layer(board, "cursor").setAttribute("d", tapped && !aimed ? "" : box(square, square));
    describe(board, square, tapped);
    if (board.dispatchEvent(event)) board.dispatchEvent(new CustomEvent("board:fill", { detail, bubbles: true }));
  }

  function listen(board) {
    const view = windowOf(board), kept = memory.get(board.id);
    let grip = null, dragged = false, pinch = null;
    view.addEventListener("scroll", () => view.isConnected && (kept.scroll = [view.scrollLeft, view.scrollTop]));
    view.addEventListener("pointerdown", (event) => {
      dragged = false;
      grip = event.pointerType === "mouse" && !event.defaultPrevented ? [event.clientX, event.clientY] : null;
    });
    view.addEventListener("pointermove", ({ clientX, clientY, buttons }) => {
      if (!grip || !buttons || (!dragged && Math.hypot(clientX - grip[0], clientY - grip[1]) < DRAG)) return;
      view.scrollBy(grip[0] - clientX, grip[1] - clientY);
      [grip, dragged] = [[clientX, clientY], true];
    });
    view.addEventListener("click", (event) => {
      const square = squareAt(board, event);
      if (dragged || board.closest("[data-painter]") || !holds(board, square)) return;
      const touch = (event.pointerType || "touch") !== "mouse";
      if (squareSize(board) < (touch ? TAPPABLE : TAPPABLE / 2)) return zoom(board, COMFORTABLE, [event.clientX, event.clientY]);
      tap(board, square, tokens(board).findLast((each) => each.dataset.at === String(square)));
    });
    view.addEventListener("keydown", (event) => {
      if (!event.target.dataset.piece || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      tap(board, read(event.target.dataset.at), event.target);
    });
    view.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      zoom(board, squareSize(board) * (event.deltaY < 0 ? 1.15 : 0.87), [event.clientX, event.clientY]);
    }, { passive: false });
    const spread = ([one, other]) => Math.max(1, Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY));
    const between = ([one, other]) => [(one.clientX + other.clientX) / 2, (one.clientY + other.clientY) / 2];
    view.addEventListener("touchstart", ({ touches }) => {
      pinch = touches.length === 2 && { scale: squareSize(board) / spread(touches), point: pointAt(board, ...between(touches)) };
    }, { passive: true });
    view.addEventListener("touchmove", (event) => {
      if (!pinch || event.touches.length !== 2) return;
      if (event.cancelable) event.preventDefault();
      resize(board, Math.min(LARGEST, pinch.scale * spread(event.touches)));
      bring(board, pinch.point, between(event.touches));
    }, { passive: false });
    board.addEventListener("board:select", ({ detail }) => find(board, detail.piece));
    board.addEventListener("click", ({ target }) => {
      const { zoom: way, find: id } = target.closest("button")?.dataset ?? {};
      if (way) zoom(board, squareSize(board) * { in: 1.7, out: 1 / 1.7, fit: 0 }[way]);
      if (id) find(board, id), view.scrollIntoView({ block: "nearest" });
    });
  }

  function start() {
    for (const board of document.querySelectorAll("[data-board]")) {
      if (started.has(board)) continue;
      started.add(board);
      const known = memory.has(board.id);
      if (!known) memory.set(board.id, { size: 0, scroll: [0, 0], selected: board.dataset.selected });
      const { size, scroll, selected } = memory.get(board.id);
      resize(board, size);
      windowOf(board).scrollTo(...scroll);
      (known ? select : find)(board, selected);
      listen(board);
      board.dispatchEvent(new Event("board:ready", { bubbles: true }));
    }
  }
  for (const name of ["DOMContentLoaded", "redrawn", "htmx:afterSettle"]) document.addEventListener(name, start);

  return { UNIT, addPath, box, holds, layer, read, say, select, squareAt, token };
})();
