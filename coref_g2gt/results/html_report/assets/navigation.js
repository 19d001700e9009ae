// The actions that change the state, and the event handlers that call them.
function isInViewport(element, margin = 0) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > getElement("toolbar").offsetHeight + margin && top < innerHeight - margin;
}

const getLinkedEntity = ({ dataset }) => (dataset.entity && dataset.entity !== UNLINKED ? dataset.entity : null);

// Makes `section` the current document, and clears a selection that belongs to the previous one.
function activateSection(section) {
  if (section === state.section) return;
  state.section = section;
  if (!collection) state.entity = null;
  if (!isComparison()) state.mark = null;
  if (!state.entity && !isComparison()) state.mention = null;
  renderViewButtons();
  if (!isComparison()) renderLegend();
  if (!collection || getElement("document-filter").checked) updateEntityRows();
  revealCurrentDocumentInIndex();
}

// Scrolls to a section or an error notice or, in a collection, to the selected entity's first mention in it.
function goToDocument(element) {
  setSidebarOpen(false);
  element.scrollIntoView();
  if (!sectionIndices.has(element)) return;
  activateSection(element);
  state.mention = null;
  const [mention] = state.entity ? queryMentions(element, `[data-entity="${state.entity}"]`) : [];
  if (mention) goToMention(mention);
  else renderSelection();
}

function goToMention(mention) {
  activateSection(mention.closest("section"));
  state.mention = mention;
  renderSelection();
  if (!isInViewport(mention, innerHeight / 5)) mention.scrollIntoView({ block: "center" });
}

// Moves to the next (direction 1) or previous (direction -1) mention of the selection, and wraps around.
function moveCurrentMention(direction) {
  const steps = getSteps();
  if (!steps.length) return renderSelection();
  let index = findCurrentStep(steps);
  if (index >= 0) index += direction;
  else {
    const originMention = state.mention ?? (state.entity || state.mark ? null : findScrollAnchor());
    const origin = originMention?.dataset.span ? getSortKey(originMention) : [sectionIndices.get(state.section), -1, 0];
    index = steps.findLastIndex(({ key }) => compareSortKeys(key, origin) < 0) + (direction > 0);
  }
  goToMention(steps.at(index % steps.length).mention);
}

// Selects an entity or a mark, and goes to its first mention from the current document on. A repeat clears it.
function toggleSelection({ entity = null, mark = null }) {
  if (entity === state.entity && mark === state.mark) return clearSelection();
  Object.assign(state, { entity, mark, mention: null });
  setSidebarOpen(false);
  moveCurrentMention(1);
}

function clearSelection() {
  Object.assign(state, { entity: null, mark: null, mention: null });
  renderSelection();
}

function toggleMention(mention) {
  if (state.mention === mention) return clearSelection();
  activateSection(mention.closest("section"));
  state.mention = mention;
  if (mention.dataset.mark !== state.mark) Object.assign(state, { entity: getLinkedEntity(mention), mark: null });
  renderSelection();
}

// Returns the element whose position on the screen a change of view preserves.
function findScrollAnchor() {
  if (state.mention && isInViewport(state.mention)) return state.mention;
  const block = [...state.section.querySelectorAll("p")].find((paragraph) => isInViewport(paragraph));
  return block && (queryMentions(block).find((mention) => isInViewport(mention)) ?? block);
}

function showView(view) {
  const anchor = findScrollAnchor();
  const anchorTop = anchor?.getBoundingClientRect().top;
  getDocument().view = view;
  for (const { dataset, style } of state.section.querySelectorAll(".mention")) {
    const [entity, mark] = [dataset.entities.split(" ")[view], dataset.marks.split(",")[view]];
    if (mark) dataset.mark = mark;
    else delete dataset.mark;
    if (entity === NOT_A_MENTION) delete dataset.entity;
    else if (entity !== dataset.entity) {
      dataset.entity = entity;
      style.setProperty("--entity", entity);
    }
  }
  if (state.entity && state.mention) state.entity = getLinkedEntity(state.mention) ?? state.entity;
  renderLegend();
  updateEntityRows();
  renderSelection();
  if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - anchorTop);
}

// Activates the first visible document once the current one has left the viewport.
function handleScroll() {
  if (isInViewport(state.section, 2)) return;
  const section = sections.find((candidate) => isInViewport(candidate, 2));
  if (!section) return;
  activateSection(section);
  renderSelection();
}

function handleKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("#search, select")) return;
  if (event.shiftKey && event.key.startsWith("Arrow")) return;
  const key = event.key.toLowerCase();
  const direction = { arrowleft: -1, p: -1, arrowright: 1, n: 1 }[key];
  if (direction) moveCurrentMention(direction);
  else if (getDocument().views[key - 1] && /^\d$/.test(key)) showView(key - 1);
  else if (key === "escape") {
    setSidebarOpen(false);
    clearSelection();
  } else if (key === "/") {
    setSidebarOpen(true);
    getElement("search").focus();
  } else return;
  event.preventDefault();
}

function handleTextClick({ target }) {
  const [mention, section] = [target.closest(".mention:is([data-entity], [data-mark])"), target.closest("section")];
  if (mention) toggleMention(mention);
  else if (section) {
    activateSection(section);
    renderSelection();
  }
}

function initialisePage() {
  getElement("previous").onclick = () => moveCurrentMention(-1);
  getElement("next").onclick = () => moveCurrentMention(1);
  getElement("sidebar-toggle").onclick = () => setSidebarOpen(!getElement("sidebar").classList.contains("open"));
  getElement("search").oninput = getElement("type-filter").onchange = renderEntityList;
  getElement("document-filter").onchange = updateEntityRows;
  getElement("scope").hidden = !collection || sections.length < 2;
  main.onclick = handleTextClick;
  main.onmouseover = ({ target }) => {
    if (target.matches(".mention")) target.title = target.matches("[data-entity], [data-mark]") ? describeMention(target) : "";
  };
  addEventListener("keydown", handleKey);
  addEventListener("scroll", handleScroll);
  // The class displays the controls, so a page without scripts or without documents has none.
  document.body.className = "interactive";
  renderDocumentIndex();
  renderViewButtons();
  renderLegend();
  updateEntityRows();
  renderSelection();
}

if (sections.length) initialisePage();
