// Gives each form marked data-once an id, by which the server knows it if it is sent again (web/once.py).
// The id stays with the page's entry in the history, because Back fetches the form anew and refills it.
(() => {
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const id = (cameBack && history.state?.once) || crypto.getRandomValues(new Uint32Array(4)).join("-");

  document.addEventListener("submit", ({ target: form }) => {
    if (!form.matches("[data-once]") || form.elements.once) return;
    history.replaceState({ ...history.state, once: id }, "");
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "once", value: id }));
  });
})();
