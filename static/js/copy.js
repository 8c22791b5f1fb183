// The button beside a link or a token that is to be passed on.
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copied]");
  if (!button) return;
  const input = button.previousElementSibling, label = button.querySelector("span");
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    // A site on plain HTTP has no clipboard API. If this fails too, the text is at least selected.
    if (!document.execCommand("copy")) return;
  }
  label.dataset.usual ??= label.textContent;
  label.textContent = button.dataset.copied;
  setTimeout(() => (label.textContent = label.dataset.usual), 2000);
});
