// The toolbar, pasting from word processors, and picture uploads, for any form marked data-editor.
(() => {
  const storyOf = (element) => element.closest("[data-editor]")?.elements.body;

  function insert(area, text) {
    area.focus();
    // The only way to edit a textarea that keeps its undo history.
    if (!document.execCommand("insertText", false, text)) {
      area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
      area.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-wrap]");
    if (!button) return;
    const area = storyOf(button), start = area.selectionStart;
    const [before, after] = button.dataset.wrap.split("|");
    const inner = area.value.slice(start, area.selectionEnd) || button.dataset.sample || "";
    insert(area, before + inner + after);
    // A secret's names come first.
    if (before.endsWith("=]")) area.setSelectionRange(start + before.length - 1, start + before.length - 1);
    else area.setSelectionRange(start + before.length, start + before.length + inner.length);
  });

  // A refusal was of the text as it was sent.
  document.addEventListener("input", ({ target }) => {
    if (target.ariaInvalid !== "true" || !target.closest("[data-editor]")) return;
    target.ariaInvalid = null;
    document.getElementById(`${target.id}_error`)?.classList.add("outdated");
  });

  const BLOCK = /^(P|DIV|H[1-6]|LI|TR|BLOCKQUOTE|PRE)$/;
  // The style attribute is read as text, since the page's security policy keeps it from being applied.
  function runsOf(node, bold, italic) {
    if (node.nodeType === Node.TEXT_NODE) return [{ text: node.data.replace(/\s+/g, " "), bold, italic }];
    if (node.nodeType !== Node.ELEMENT_NODE || /^(STYLE|SCRIPT|TITLE)$/.test(node.tagName)) return [];
    if (node.tagName === "BR") return [{ text: "\n" }];
    const style = node.getAttribute("data-style") ?? "";
    const weight = /(?:^|[;\s])font-weight:\s*(\w+)/.exec(style)?.[1], slant = /(?:^|[;\s])font-style:\s*(\w+)/.exec(style)?.[1];
    bold = weight ? weight.startsWith("bold") || Number(weight) >= 600 : bold || /^(B|STRONG|H[1-6])$/.test(node.tagName);
    italic = slant ? slant !== "normal" : italic || /^(I|EM)$/.test(node.tagName);
    const runs = [...node.childNodes].flatMap((child) => runsOf(child, bold, italic));
    return BLOCK.test(node.tagName) ? [{ text: "\n\n" }, ...runs, { text: "\n\n" }] : runs;
  }

  function pastedText(html) {
    const inert = html.replace(/<style[^]*?<\/style>/gi, "").replace(/<[^>]*>/g, (tag) => tag.replace(/\sstyle=/gi, " data-style="));
    const joined = [];
    for (const run of runsOf(new DOMParser().parseFromString(inert, "text/html").body, false, false)) {
      const last = joined.at(-1);
      if (last && last.bold === run.bold && last.italic === run.italic) last.text += run.text;
      else joined.push(run);
    }
    const marked = joined.map(({ text, bold, italic }) => {
      const mark = (bold ? "**" : "") + (italic ? "*" : "");
      return mark && text.trim() ? text.replace(text.trim(), (words) => mark + words + mark) : text;
    });
    return marked.join("").replace(/ *\n */g, "\n").replace(/\n{3,}/g, "\n\n").trim();
  }

  async function upload(form, file) {
    const problem = form.querySelector("[data-upload-problem]"), body = new FormData();
    body.append("picture", file);
    body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
    form.ariaBusy = "true";
    try {
      const reply = await (await fetch(form.dataset.upload, { method: "POST", body })).json();
      problem.textContent = reply.error ?? "";
      if (reply.url) insert(form.elements.body, `\n![](${reply.url})\n`);
    } catch {
      problem.textContent = document.getElementById("trouble").textContent;
    }
    problem.closest("details").open ||= Boolean(problem.textContent);
    form.ariaBusy = null;
  }

  document.addEventListener("paste", (event) => {
    const area = event.target;
    if (area.tagName !== "TEXTAREA" || !area.closest("[data-editor]")) return;
    const text = pastedText(event.clipboardData.getData("text/html")), file = event.clipboardData.files[0];
    if (text) insert(area, text);
    else if (file && area.form.dataset.upload) upload(area.form, file);
    else return;
    event.preventDefault();
  });

  document.addEventListener("change", ({ target }) => {
    if (target.name !== "picture" || !target.files[0]) return;
    upload(target.form, target.files[0]);
    target.value = "";
  });
})();
