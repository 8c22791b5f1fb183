// A leader's table. Each tap, button or change sends the draft to the server, which draws the table again.
(() => {
  const form = document.getElementById("war-orders");
  const board = () => form.querySelector("[data-board]");
  // One step at a time, so that each starts from the draft that the last one left.
  let steps = Promise.resolve(), pending = 0;

  async function redraw(step) {
    const body = new URLSearchParams([...new FormData(form), ...Object.entries(step)]);
    const headers = { "HX-Request": "true", "HX-Target": "orders" };
    const reply = await fetch(location.pathname, { method: "POST", body, headers });
    const fresh = reply.ok && new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("orders");
    if (!fresh) throw new Error(reply.statusText);
    // What has been typed since the draft left is newer than the reply.
    for (const field of form.querySelectorAll("#orders :is(select, textarea, input:not([type=hidden]))")) {
      const twin = fresh.querySelector(`[name="${field.name}"]:not([type=hidden])`), sent = body.getAll(field.name).at(-1);
      if (twin && field.type === "checkbox" && field.checked !== (sent === "1")) twin.checked = field.checked;
      else if (twin && field.type !== "checkbox" && field.value !== sent) twin.value = field.value;
    }
    for (const { id } of form.querySelectorAll("#orders details[id][open]")) {
      // An order that a tap has just written or removed starts folded.
      if (id === "more-of-unit" || !Object.keys(step).length) fresh.querySelector(`#${id}`)?.setAttribute("open", "");
    }
    const { id, dataset } = document.activeElement;
    const roll = () => form.querySelector(".muster-roll"), scrolled = roll().scrollTop;
    document.getElementById("orders").replaceWith(fresh);
    roll().scrollTop = scrolled;
    htmx.process(fresh);
    fresh.dispatchEvent(new Event("redrawn", { bubbles: true }));
    Boards.select(board(), board().dataset.selected);
    (document.getElementById(id) ?? Boards.token(board(), dataset.piece))?.focus({ preventScroll: true });
  }

  function take(step = {}) {
    const trouble = document.getElementById("trouble");
    pending++;
    form.dataset.drawing = "";
    steps = steps
      .then(() => redraw(step))
      .then(() => (trouble.hidden = true), () => (trouble.hidden = false))
      .finally(() => --pending || delete form.dataset.drawing);
  }

  form.addEventListener("board:tap", (event) => {
    const { square, piece, selected } = event.detail, own = (id) => Boards.token(board(), id)?.matches("[data-own]");
    event.preventDefault();
    if (own(piece)) take({ select: piece });
    else if (own(selected)) take({ select: selected, tap: square });
  });

  form.addEventListener("change", ({ target }) => target.closest("#orders") && take());

  form.addEventListener("click", (event) => {
    const button = event.target.closest("button[name]");
    if (button?.matches("[data-step-of-draft]")) {
      event.preventDefault();
      if (button.name === "select") board().dispatchEvent(new CustomEvent("board:select", { detail: { piece: button.value } }));
      take({ [button.name]: button.value });
    } else if (button && pending) {
      // A tap that is still on its way belongs in what is sealed.
      event.preventDefault();
      steps.then(() => form.requestSubmit(button));
    }
  });
})();
