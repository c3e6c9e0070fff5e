"use strict";
// Users' text reaches the document only as text nodes, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const colours = new Map(data.colours);
// A graph that does not fit at the least zoom is followed from closer up.
const LEAST_ZOOM = 0.6, FOLLOWING_ZOOM = 0.9, MOST_ZOOM = 1.3;
const CANVAS_MARGINS = 42, SHOWN_AT_ONCE = 100;
const at = { branch: data.branch, position: 0, tab: "changes" };
let steps = [];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function coloured(target, node) {
  if (colours.has(node)) target.style.setProperty("--own", `var(--node${colours.get(node)})`);
  return target;
}

// The table of values, as docs/sharing.md describes it.

function itemsOf(entry) {
  return entry?.pieces?.flatMap((place) => data.values[place].list) ?? entry?.list ?? entry?.tuple;
}

function pairsOf(entry) {
  return entry?.dict?.flatMap((place, index, all) => (index % 2 ? [] : [[place, all[index + 1]]]));
}

function valueAt(place) {
  const entry = data.values[place], pairs = pairsOf(entry);
  if (pairs) return Object.fromEntries(pairs.map((pair) => pair.map(valueAt)));
  return itemsOf(entry)?.map(valueAt) ?? entry?.text ?? entry;
}

function leafText(entry) {
  if (entry === null || typeof entry !== "object") return JSON.stringify(entry);
  if ("secret" in entry) return "••••••••";
  if ("bytes" in entry) return `${entry.bytes.length} bytes`;
  return entry.text ?? entry.int ?? entry.float ?? `<${entry.unreadable}>`;
}

// The canvas.

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function placed(target, box) {
  ["left", "top", "width", "height"].slice(0, box.length).forEach((side, index) => {
    target.style[side] = `${box[index]}px`;
  });
  return target;
}

function drawNode(node) {
  const name = node.kind === "start" || node.kind === "end" ? node.kind : node.name;
  const made = element("div", `node ${node.kind}`, element("b", "", name), element("small", ""));
  made.classList.toggle("inner", node.inner);
  made.title = node.id;
  return coloured(placed(made, node.box), node.id);
}

function drawEdge(edge) {
  const [first, ...curves] = edge.points, [x, y] = edge.points.at(-1), [tipX, tipY] = edge.tip;
  const wingX = (y - tipY) * 0.62, wingY = (tipX - x) * 0.62;
  const line = shape("g", { class: edge.dashed ? "edge dashed" : "edge" });
  line.append(
    shape("path", { d: `M${first}C${curves.join(" ")}` }),
    shape("polygon", { points: `${edge.tip} ${x + wingX},${y + wingY} ${x - wingX},${y - wingY}` }),
  );
  return { line, label: placed(element("div", "label"), edge.label), caption: edge.caption, inWeb: edge.in_web };
}

const nodes = data.picture.nodes.map(drawNode);
const edges = data.picture.edges.map(drawEdge);

function drawPicture() {
  const [width, height] = data.picture.size, lines = shape("svg", { width, height });
  const isFrame = (node) => node.classList.contains("frame");
  lines.append(...edges.map((edge) => edge.line));
  byId("picture").append(
    ...nodes.filter(isFrame), lines, ...nodes.filter((node) => !isFrame(node)), ...edges.map((edge) => edge.label),
  );
}

function fitPicture() {
  const [width, height] = data.picture.size, room = byId("canvas").getBoundingClientRect();
  const fitting = Math.min((room.width - CANVAS_MARGINS) / width, (room.height - CANVAS_MARGINS) / height);
  const zoom = fitting < LEAST_ZOOM ? FOLLOWING_ZOOM : Math.min(fitting, MOST_ZOOM);
  byId("picture").style.transform = `scale(${zoom})`;
  placed(byId("extent"), [0, 0, width * zoom, height * zoom]);
}

function markPicture(frame) {
  valueAt(frame.nodes).forEach((look, index) => {
    const node = nodes[index];
    node.lastChild.textContent = look.visits > 1 ? `${look.line} · ×${look.visits}` : look.line;
    node.style.setProperty("--tone", look.tone && `var(--${look.tone})`);
    node.classList.toggle("toned", Boolean(look.tone));
    node.classList.toggle("dimmed", look.dimmed);
    node.classList.toggle("dashed", look.dashed);
  });
  valueAt(frame.edges).forEach((look, index) => {
    const { line, label, caption, inWeb } = edges[index];
    // Where most nodes link to each other, only the edges that were taken can be told apart.
    line.style.opacity = inWeb && ["faint", "strong_border"].includes(look.tone) ? 0.2 : 1;
    line.style.color = `var(--${look.tone})`;
    line.style.strokeWidth = look.width;
    label.style.color = `var(--${["faint", "strong_border"].includes(look.tone) ? "muted" : look.tone})`;
    label.textContent = `${inWeb ? "" : caption} ${look.note}`.trim();
  });
  const active = [".toned:not(.dashed, .frame)", ".toned"].map((kind) => byId("picture").querySelector(kind));
  active.find(Boolean)?.scrollIntoView({ block: "center", inline: "center" });
}

// The details.

function emphasised(text) {
  return text.split(/(\*\*[^*\n]+\*\*|`[^`\n]+`)/).map((part, index) => {
    if (index % 2 === 0) return part;
    return part[0] === "`" ? element("code", "", part.slice(1, -1)) : element("strong", "", part.slice(2, -2));
  });
}

function drawCard(place) {
  const card = valueAt(place);
  const heading = element("h3", "", element("b", "", card.heading), element("span", "", card.remark));
  const lines = card.lines.map(({ look, text }) => element("p", look, ...(look === "prose" ? emphasised(text) : [text])));
  return coloured(element("section", `card ${card.tone}`, heading, ...lines), card.node);
}

function childrenOf(entry) {
  const named = pairsOf(entry)?.map(([key, place]) => [String(valueAt(key)), place]);
  return named ?? itemsOf(entry)?.map((place, index) => [String(index), place]);
}

function drawEntry([name, place]) {
  const entry = data.values[place], children = childrenOf(entry);
  if (!children) {
    return element("div", "entry", element("span", "", `${name}: `), typeof entry === "string" ? `"${entry}"` : leafText(entry));
  }
  const size = `${children.length} ${entry.dict ? "key" : "item"}${children.length === 1 ? "" : "s"}`;
  const summary = element("summary", "", element("span", "", `${name}: `), `${entry.type ?? ""} ${size}`.trim());
  const made = element("details", "entry", summary);
  made.addEventListener("toggle", () => children.forEach((child) => made.append(drawEntry(child))), { once: true });
  return made;
}

function drawMessages(places) {
  const earlier = places.slice(0, -SHOWN_AT_ONCE), cards = places.slice(-SHOWN_AT_ONCE).map(drawCard);
  if (!earlier.length) return cards;
  const more = element("button", "", `Show earlier messages (${earlier.length})`);
  more.addEventListener("click", () => more.replaceWith(...drawMessages(earlier)));
  return [more, ...cards];
}

function showDetails(step, ending) {
  const listed = (place) => itemsOf(data.values[place]) ?? [];
  const [draw, nothing] = {
    changes: [() => [...listed(step?.cards), ...listed(ending?.cards)].map(drawCard), "This step changed nothing."],
    messages: [() => drawMessages(listed(step?.messages)), "There are no messages at this step."],
    state: [() => (childrenOf(data.values[step?.state]) ?? []).map(drawEntry), "The state is empty."],
  }[at.tab];
  const details = byId("details"), shown = draw();
  details.replaceChildren(...(shown.length ? shown : [element("p", "", nothing)]));
  details.scrollTop = at.tab === "messages" ? details.scrollHeight : 0;
  for (const tab of byId("tabs").children) tab.ariaSelected = tab.value === at.tab;
}

// Moving.

function stepsOf(index) {
  const branch = data.branches[index];
  return branch.parent === null ? branch.steps : stepsOf(branch.parent).slice(0, branch.shared).concat(branch.steps);
}

function goTo(position) {
  const last = steps.length - 1;
  at.position = Math.max(Math.min(position, last), 0);
  const step = steps[at.position], ending = at.position >= last ? data.branches[at.branch].ending : null;
  byId("place").textContent = step ? `Step ${at.position} of ${last}` : "";
  byId("caption").textContent = step ? step.note || step.caption : ending.caption;
  byId("aside").textContent = [step?.note && step.caption, step && ending?.caption].filter(Boolean).join(" · ");
  byId("back").disabled = at.position === 0;
  byId("forward").disabled = Boolean(ending);
  byId("steps").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = byId("steps").children[at.position];
  current?.setAttribute("aria-current", "true");
  current?.scrollIntoView({ block: "nearest", inline: "center" });
  markPicture(ending ?? step);
  showDetails(step, ending);
}

function showBranch(index) {
  const branch = data.branches[index];
  at.branch = byId("branches").selectedIndex = index;
  steps = stepsOf(index);
  byId("status").textContent = branch.status;
  byId("status").style.setProperty("--own", `var(--${branch.tone})`);
  byId("steps").replaceChildren();
  steps.forEach((step, position) => {
    const made = element("button", "", element("span", "", `${position}  ${step.title}`));
    made.classList.toggle("inner", step.inner);
    made.classList.toggle("noted", Boolean(step.note));
    made.title = step.note || step.caption;
    made.tabIndex = -1;
    made.addEventListener("click", () => goTo(position));
    byId("steps").append(coloured(made, step.node));
  });
  goTo(at.position);
}

function onKey(event) {
  const turn = (by) => showBranch((at.branch + by + data.branches.length) % data.branches.length);
  const action = {
    ArrowLeft: () => goTo(at.position - 1),
    PageUp: () => goTo(at.position - 1),
    ArrowRight: () => goTo(at.position + 1),
    PageDown: () => goTo(at.position + 1),
    ArrowUp: () => turn(-1),
    ArrowDown: () => turn(1),
    Home: () => goTo(0),
    End: () => goTo(Infinity),
  }[event.key];
  if (action && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    action();
  }
}

document.title = [data.graph, data.title].filter(Boolean).join(": ");
byId("graph").textContent = data.graph;
byId("title").textContent = data.title;
byId("branches").append(...data.branches.map((branch) => element("option", "", branch.title)));
byId("branches").hidden = data.branches.length < 2;
byId("branches").addEventListener("change", (event) => showBranch(event.target.selectedIndex));
byId("back").addEventListener("click", () => goTo(at.position - 1));
byId("forward").addEventListener("click", () => goTo(at.position + 1));
for (const tab of byId("tabs").children) {
  tab.addEventListener("click", () => {
    at.tab = tab.value;
    goTo(at.position);
  });
}
document.addEventListener("keydown", onKey);
window.addEventListener("resize", fitPicture);
drawPicture();
fitPicture();
showBranch(at.branch);
