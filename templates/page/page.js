// Draws the report from the JSON in #data. Text from a workspace is untrusted:
// it reaches the document through textContent, and never as markup or a URL.

/**
 * @typedef {{path: string, state: string}} Draft
 * @typedef {{path: string, name: string, topology: string, whole: number, drafts: Draft[]}} Workspace
 * @typedef {{path: string, layer: number, tokens: number, sections: string[], note?: string | null}} Item
 * @typedef {{path: string, reason: string, files: number, tokens: number | null}} OnDemand
 * @typedef {object} Costed What stages, rooms and tasks have in common.
 * @property {string} path Its folder. A task has that of its room, or else of its workspace.
 * @property {string} name
 * @property {string} [title]
 * @property {string} workspace
 * @property {number} total
 * @property {number} budget
 * @property {Item[]} items
 * @property {{text: string, reason: string}[]} uncounted
 * @property {OnDemand[]} [on_demand]
 * @typedef {object} Progress
 * @property {string} group The parent folder. Only stages of one group are ordered.
 * @property {boolean} ordered
 * @property {string} state
 * @property {string | null} reason
 * @property {string[]} outputs
 * @property {string[]} lacking
 * @property {string[]} unread
 * @property {"due" | "approved" | null} review
 * @typedef {Costed & Progress} Stage
 * @typedef {Costed} Room
 * @typedef {Costed & {file: string, line: number}} Task
 * @typedef {{from: string, to: string, kind: string, label: string}} Edge
 * @typedef {{rule: string, severity: string, path: string, line: number, message: string}} Finding
 * @typedef {object} Graph
 * @property {string} tokenizer
 * @property {Workspace[]} workspaces
 * @property {Stage[]} stages
 * @property {Room[]} [rooms]
 * @property {Task[]} [tasks]
 * @property {Edge[]} edges
 * @property {Finding[]} findings
 * @typedef {Node | string | null} Child
 * @typedef {object} View Where the reader was, which outlasts the page.
 * @property {{kind: string, place: string, name: string} | null} selected
 * @property {string[]} unfolded
 * @property {number} scroll
 * @property {number} detailScroll
 * @typedef {{getState(): View | undefined, setState(view: View): void}} Store
 */

(() => {
  "use strict";

  const LAYERS = [
    ["Map", "Where am I?"],
    ["Router", "Where do I go?"],
    ["Contract", "What do I do?"],
    ["Reference", "What rules apply?"],
    ["Working", "What am I working with?"],
  ];
  const STATES = [
    ["complete", "Has written output"],
    ["stale", "Its sources changed since it ran"],
    ["ready", "Can run now"],
    ["waiting", "Needs an earlier output"],
  ];
  const SEVERITIES = ["error", "warning", "hint"];
  const TOPOLOGIES = new Map([["pipeline", "Pipeline"], ["hub", "Hub"], ["loose", "Loose workspace"]]);
  /** The whole workspace's bar is cut short beyond this multiple of the other bars' scale. */
  const LONGEST_WHOLE = 6;

  // Elements and text

  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

  /** @param {HTMLElement} parent @param {Child[]} children */
  function append(parent, children) {
    for (const child of children) {
      if (typeof child === "string") {
        const text = document.createTextNode("");
        text.textContent = child;
        parent.append(text);
      } else if (child) {
        parent.append(child);
      }
    }
    return parent;
  }

  /** @param {string} tag @param {string} className @param {Child[]} children */
  function el(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    return append(node, children);
  }

  /** @param {HTMLElement} node @param {Record<string, string>} attributes */
  function set(node, attributes) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
  }

  /** @param {string} className @param {(node: HTMLElement) => void} action @param {Child[]} children */
  function button(className, action, ...children) {
    const node = set(el("button", className, ...children), { type: "button" });
    node.addEventListener("click", () => action(node));
    return node;
  }

  /** @param {number} n */
  const number = (n) => n.toLocaleString("en-US");
  /** @param {number} n @param {string} noun */
  const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
  /** @param {number} part @param {number} whole */
  const percent = (part, whole) => (part > 0 && part / whole < 0.01 ? "<1%" : `${Math.round((100 * part) / whole)}%`);
  /** @param {{tokens: number}[]} items */
  const sum = (items) => items.reduce((total, item) => total + item.tokens, 0);
  /** @param {Child[]} children */
  const note = (...children) => el("span", "note", ...children);
  /** @param {string} tone @param {string} text */
  const pill = (tone, text = tone) => set(el("span", "pill", text), { "data-tone": tone });
  /** @param {Stage} stage */
  const statePill = ({ state, review }) => (review === "due" && state === "complete" ? pill("review", "complete, to review") : pill(state));
  /** @param {string} tone @param {Child[]} children */
  const toned = (tone, ...children) => set(el("span", "toned", ...children), { "data-tone": tone });
  /** @param {number} layer */
  const swatch = (layer) => set(el("span", "swatch"), { "data-layer": String(layer) });
  /** @param {Child} left @param {string} right */
  const entry = (left, right) => el("div", "entry", left, note(right));

  /** Shows what is between backticks as code. @param {string} text */
  const prose = (text) => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? el("code", "", part) : part));

  /** A list whose tail is folded away when it is long. @param {HTMLElement[]} items */
  function list(items, className = "list", shown = Infinity) {
    const ul = (/** @type {HTMLElement[]} */ part) => append(el("ul", className), part.map((item) => el("li", "", item)));
    if (items.length <= shown + 2) return ul(items);
    const more = el("summary", "", `${number(items.length - shown)} more`);
    return el("div", "", ul(items.slice(0, shown)), el("details", "", more, ul(items.slice(shown))));
  }

  /** A list under a heading, or nothing when it is empty. @param {string} title @param {HTMLElement[]} items */
  const section = (title, items, className = "list", shown = Infinity) =>
    items.length ? el("div", "", el("h3", "", title), list(items, className, shown)) : null;

  // The data, indexed

  /** @template T, K @param {T[]} items @param {(item: T) => K} key */
  function groupBy(items, key) {
    /** @type {Map<K, T[]>} */
    const groups = new Map();
    for (const item of items) {
      const group = groups.get(key(item));
      if (group) group.push(item);
      else groups.set(key(item), [item]);
    }
    return groups;
  }

  /** The nearest of `folders` that holds `path`. @template T @param {Map<string, T>} folders @param {string} path */
  function owner(folders, path) {
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      const found = folders.get(path.slice(0, end));
      if (found) return found;
    }
    return folders.get(".");
  }

  /** How to write `path` from `folder`. @param {string} path @param {string} folder */
  function within(path, folder) {
    const [to, from] = [path.split("/"), folder === "." ? [] : folder.split("/")];
    while (from.length && to.length > 1 && from[0] === to[0]) {
      from.shift();
      to.shift();
    }
    return "../".repeat(from.length) + to.join("/");
  }

  /** @type {Graph} */
  const data = JSON.parse(byId("data").textContent ?? "");
  const stages = new Map(data.stages.map((stage) => [stage.path, stage]));
  const workspaces = new Map(data.workspaces.map((workspace) => [workspace.path, workspace]));
  const rooms = new Map((data.rooms ?? []).map((room) => [room.path, room]));
  const tasks = data.tasks ?? [];
  const tasksIn = groupBy(tasks, (task) => task.path);
  /** @type {Costed[]} */
  const everything = [...data.stages, ...rooms.values(), ...tasks];
  const costedOf = groupBy(everything, (costed) => costed.workspace);
  const handoffs = data.edges.filter((edge) => edge.kind === "handoff");
  const references = data.edges.filter((edge) => edge.kind === "reference");
  const incoming = groupBy(handoffs, (edge) => edge.to);
  const outgoing = groupBy(handoffs, (edge) => edge.from);
  const findings = [...data.findings].sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const stagesAndRooms = new Map([...rooms, ...stages]);
  const folderFindings = groupBy(findings, (finding) => owner(stagesAndRooms, finding.path));
  /** @param {Task} task */
  const findingsOn = (task) => findings.filter((finding) => finding.path === task.file && finding.line === task.line);
  const workspaceFindings = groupBy(findings, (finding) => owner(workspaces, finding.path));

  /** For each file, the stages, rooms and tasks that read it. @type {Map<string, Set<Costed>>} */
  const readers = new Map();
  /** @param {string} path @param {Costed | undefined} reader */
  function addReader(path, reader) {
    if (reader) readers.set(path, (readers.get(path) ?? new Set()).add(reader));
  }
  for (const costed of everything) for (const item of costed.items) addReader(item.path, costed);
  for (const edge of references) addReader(edge.from, stages.get(edge.to));

  /** @param {Costed} costed @returns {costed is Stage} */
  const isStage = (costed) => "state" in costed;
  /** @param {Costed} costed @returns {costed is Task} */
  const isTask = (costed) => "line" in costed;
  /** @param {Costed} costed */
  function kindOf(costed) {
    if (isStage(costed)) return "stage";
    return isTask(costed) ? "task" : "room";
  }
  /** Such as "2 rooms" and "5 tasks". @param {Costed[]} some */
  const countByKind = (some) => [...groupBy(some, kindOf)].map(([kind, all]) => count(all.length, kind));
  /** Such as "stage" or "room or task". @param {Costed[]} some */
  const kindsOf = (some) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(new Set(some.map(kindOf)));
  /** @param {Costed} costed */
  const titleOf = (costed) => costed.title || costed.name;
  /** @param {Costed[]} some */
  const heaviest = (some) => some.reduce((a, b) => (b.total > a.total ? b : a));
  /** @param {Costed} costed */
  const wholeOf = (costed) => workspaces.get(costed.workspace)?.whole ?? 0;
  /** @param {Edge[]} edges */
  const labels = (edges) => [...new Set(edges.map((edge) => edge.label).filter(Boolean))];

  // Costs and findings

  /** @param {number} tokens @param {number} scale */
  const width = (tokens, scale) => `${Math.min(100, (100 * tokens) / Math.max(scale, 1))}%`;

  /** The tokens by layer, and a mark at its budget. @param {Costed} costed @param {number} scale */
  function costBar(costed, scale) {
    const bar = el("span", "bar");
    /** @type {string[]} */
    const spoken = [];
    LAYERS.forEach(([name], layer) => {
      const tokens = sum(costed.items.filter((item) => item.layer === layer));
      if (!tokens) return;
      const title = `${name}: ${count(tokens, "token")}`;
      const segment = set(el("span", "segment"), { "data-layer": String(layer), title });
      segment.style.width = width(tokens, scale);
      bar.append(segment);
      spoken.push(title);
    });
    const budget = `Budget: ${count(costed.budget, "token")}`;
    const mark = set(el("span", "mark"), { title: budget });
    mark.style.left = width(costed.budget, scale);
    return set(append(bar, [mark]), { role: "img", "aria-label": [...spoken, budget].join(", ") });
  }

  /** @param {Costed} costed */
  function costText(costed) {
    const over = costed.total - costed.budget;
    const whole = wholeOf(costed);
    return el("span", "amount",
      el("span", "", el("strong", "", number(costed.total)), " tokens",
        over > 0 ? toned("error", ` (${number(over)} over budget)`) : null,
        over <= 0 && costed.uncounted.length ? `, ${count(costed.uncounted.length, "input")} not counted` : null),
      whole ? el("span", "", `${percent(costed.total, whole)} of the whole`) : null);
  }

  /** How many findings there are of each severity. @param {Finding[]} some */
  const tally = (some = []) =>
    [...groupBy(some, (finding) => finding.severity)].map(([severity, all]) => pill(severity, count(all.length, severity)));

  /** @param {Finding[]} some @param {string} folder Paths are shown from here. */
  const findingEntries = (some = [], folder = ".") =>
    some.map((finding) => el("div", "finding",
      el("div", "inline", pill(finding.severity), el("strong", "", finding.rule),
        el("span", "path", `${within(finding.path, folder)}:${finding.line}`)),
      el("p", "", ...prose(finding.message))));

  // The detail panel

  const detail = byId("detail");
  /** @type {Map<Costed, HTMLElement>} */
  const rows = new Map();
  /** @type {{path: string, node: HTMLElement}[]} */
  const chips = [];
  /** @type {{from: string, to: string, node: HTMLElement}[]} */
  const arrows = [];
  /** Where the focus returns when the panel closes. @type {HTMLElement | null} */
  let opener = null;
  /** What is selected. A string is the path of a file. @type {Costed | string | null} */
  let current = null;

  /**
   * Marks what is selected and what it touches.
   * @param {Costed | string | null} selected A string is the path of a file.
   * @param {Set<Costed | undefined>} related
   */
  function highlight(selected, related) {
    current = selected;
    for (const [costed, row] of rows) {
      row.setAttribute("aria-current", String(costed === selected));
      row.classList.toggle("related", related.has(costed));
    }
    for (const chip of chips) chip.node.setAttribute("aria-current", String(chip.path === selected));
    for (const { from, to, node } of arrows) node.classList.toggle("active", stages.get(from) === selected || stages.get(to) === selected);
  }

  /**
   * @param {HTMLElement | null} source What was clicked. With none, the focus stays: it may be in an editor.
   * @param {string} kind @param {string} title @param {Child[]} body
   */
  function openPanel(source, kind, title, body) {
    if (!detail.contains(source)) opener = source;
    detail.replaceChildren(el("div", "panel-head",
      el("div", "", el("p", "eyebrow", kind), el("h2", "", title)),
      button("control", closePanel, "Close")));
    append(detail, body).classList.add("open");
    detail.setAttribute("aria-label", `Details of ${title}`);
    detail.scrollTop = 0;
    if (source) detail.focus({ preventScroll: true });
  }

  function closePanel() {
    highlight(null, new Set());
    detail.classList.remove("open");
    detail.setAttribute("aria-label", "Details");
    detail.replaceChildren(el("h2", "", "Reading this report"));
    append(detail, [
      data.stages.length
        ? note("An agent runs one stage at a time, and loads only what that stage asks for. Arrows show one stage's output handed to another; a dashed one points backward.")
        : null,
      rooms.size ? note("A room is a folder with a CONTEXT.md of its own. It has no order and no state: an agent enters it when the work calls for it.") : null,
      tasks.length ? note("A task is one row of a routing or load table. Its cost is what an agent loads to follow that row.") : null,
      everything.length ? el("p", "note on-screen", `Select a ${kindsOf(everything)} to see what it reads, or a file to see who reads it.`) : null,
      section("Layers of context", LAYERS.map(([name, question], layer) => entry(el("span", "", swatch(layer), name), question))),
      data.stages.length ? section("States", STATES.map(([state, meaning]) => entry(pill(state), meaning))) : null,
    ]);
    opener?.focus();
    opener = null;
  }

  /** @param {Costed} costed */
  const linkTo = (costed) => button("link", (node) => show(costed, node), titleOf(costed));

  /** @param {string} path */
  function stageLink(path) {
    const stage = stages.get(path);
    return stage ? linkTo(stage) : el("span", "path", path);
  }

  /** @param {string} path @param {string} text */
  const fileLink = (path, text) => button("link path", (node) => showFile(path, node), text);

  /** What is loaded at the start, what is read only as needed, and what could not be counted. @param {Costed} costed */
  function loadSections(costed) {
    const reads = [...costed.items].sort((a, b) => a.layer - b.layer).map((item) => el("div", "",
      entry(fileLink(item.path, within(item.path, costed.workspace)), number(item.tokens)),
      note(swatch(item.layer), LAYERS[item.layer][0],
        item.sections.length ? ` · § ${item.sections.join(", ")}` : null,
        item.note ? ` · ${item.note}` : null)));
    const onDemand = (costed.on_demand ?? []).map(({ path, reason, files, tokens }) => el("div", "",
      entry(el("span", "path", within(path, costed.workspace)), tokens === null ? "too large to count" : number(tokens)),
      note(files === 1 ? null : `${count(files, "file")} · `, ...prose(reason))));
    return [
      section("Reads", reads),
      section("On demand, not in the total", onDemand, "list", 8),
      section("Not counted", costed.uncounted.map(({ text, reason }) => el("div", "", el("span", "path", text), note(...prose(reason))))),
    ];
  }

  /** @param {Stage} stage @param {HTMLElement | null} source */
  function showStage(stage, source) {
    const before = groupBy(incoming.get(stage.path) ?? [], (edge) => edge.from);
    const after = groupBy(outgoing.get(stage.path) ?? [], (edge) => edge.to);
    const neighbours = (/** @type {Map<string, Edge[]>} */ ends) =>
      [...ends].map(([path, edges]) => el("div", "", stageLink(path), note(labels(edges).join(", "))));

    highlight(stage, new Set([...before.keys(), ...after.keys()].map((path) => stages.get(path))));
    openPanel(source, "Stage", titleOf(stage), [
      el("p", "inline", statePill(stage), el("span", "path", stage.path)),
      stage.reason ? note(...prose(stage.reason)) : null,
      costBar(stage, Math.max(stage.total, stage.budget)),
      costText(stage),
      section("Findings", findingEntries(folderFindings.get(stage), stage.path), "list", 3),
      ...loadSections(stage),
      section("Receives from", neighbours(before)),
      section("Has written", stage.outputs.map((path) => fileLink(path, within(path, stage.path))), "list", 8),
      section("Made without reading", stage.unread.map((label) => el("span", "path", label))),
      section("Still to write", stage.lacking.map((path) => el("span", "path", path))),
      section("Read by", after.size ? neighbours(after) : [note("No other stage reads its output.")]),
    ]);
  }

  /** @param {Room} room @param {HTMLElement | null} source */
  function showRoom(room, source) {
    const own = tasksIn.get(room.path) ?? [];
    highlight(room, new Set(own));
    openPanel(source, "Room", titleOf(room), [
      el("p", "inline", el("span", "path", room.path)),
      costBar(room, Math.max(room.total, room.budget)),
      costText(room),
      section("Findings", findingEntries(folderFindings.get(room), room.path), "list", 3),
      ...loadSections(room),
      section("Tasks", own.map((task) => entry(linkTo(task), number(task.total))), "list", 8),
    ]);
  }

  /** @param {Task} task @param {HTMLElement | null} source */
  function showTask(task, source) {
    const room = rooms.get(task.path);
    highlight(task, new Set([room]));
    openPanel(source, "Task", titleOf(task), [
      el("p", "inline", el("span", "path", `${task.file}:${task.line}`)),
      costBar(task, Math.max(task.total, task.budget)),
      costText(task),
      section("Findings", findingEntries(findingsOn(task), task.path), "list", 3),
      ...loadSections(task),
      section("Room", room ? [linkTo(room)] : []),
    ]);
  }

  /** @param {Costed} costed @param {HTMLElement | null} source */
  function show(costed, source) {
    if (isStage(costed)) showStage(costed, source);
    else if (isTask(costed)) showTask(costed, source);
    else showRoom(costed, source);
    if (source) rows.get(costed)?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} path @param {HTMLElement | null} source */
  function showFile(path, source) {
    const readBy = readers.get(path) ?? new Set();
    const uses = [...readBy].map((reader) => {
      const items = reader.items.filter((item) => item.path === path);
      const sections = items.flatMap((item) => item.sections);
      return el("div", "",
        entry(linkTo(reader), items.length ? count(sum(items), "token") : "not counted"),
        items.length ? note(sections.length ? `§ ${sections.join(", ")}` : "Full file") : null);
    });
    highlight(path, readBy);
    openPanel(source, "File", path.split("/").filter(Boolean).pop() ?? path, [
      el("p", "inline", el("span", "path", path)),
      section("Written by", data.stages.filter((stage) => stage.outputs.includes(path)).map((stage) => stageLink(stage.path))),
      section("Read by", uses.length ? uses : [note("Nothing loads this file.")]),
      section("Findings", findingEntries(findings.filter((finding) => finding.path === path))),
    ]);
  }

  // The flow

  /** @param {Stage} stage @param {number} scale */
  function stageRow(stage, scale) {
    const sources = [...groupBy(incoming.get(stage.path) ?? [], (edge) => edge.from)].map(([path, edges]) => {
      const files = labels(edges);
      const what = files.length > 2 ? count(files.length, "file") : files.join(", ") || "output";
      return `${what} from ${stages.get(path)?.name ?? path}`;
    });
    const reads = sources.length > 2 ? [`output from ${sources.length} stages`] : sources;
    const row = button("row", (node) => show(stage, node),
      el("span", "",
        el("span", "inline", el("strong", "", titleOf(stage)), statePill(stage), ...tally(folderFindings.get(stage))),
        reads.length ? null : note(within(stage.path, stage.workspace)),
        ...reads.map((source, i) => note(`${i ? "and" : "Reads"} ${source}`)),
        stage.state === "stale" && stage.reason ? note(toned("stale", ...prose(stage.reason))) : null,
        stage.unread.length ? note(toned("stale", `Made without reading ${stage.unread.length > 2 ? count(stage.unread.length, "input") : stage.unread.join(" and ")}`)) : null),
      el("span", "", costBar(stage, scale), costText(stage)));
    rows.set(stage, row);
    return set(row, { "data-stage": stage.path, "aria-controls": "detail" });
  }

  /** @param {Room | Task} costed @param {Finding[] | undefined} found @param {string} place @param {number} scale */
  function statelessRow(costed, found, place, scale) {
    const row = button("row", (node) => show(costed, node),
      el("span", "",
        el("span", "inline", el("strong", "", titleOf(costed)), ...tally(found)),
        note(within(place, costed.workspace))),
      el("span", "", costBar(costed, scale), costText(costed)));
    rows.set(costed, row);
    return set(row, { [`data-${kindOf(costed)}`]: place, "aria-controls": "detail" });
  }

  /** @param {Room} room @param {number} scale */
  const roomRow = (room, scale) => statelessRow(room, folderFindings.get(room), room.path, scale);

  /** @param {Task} task @param {number} scale */
  function taskRow(task, scale) {
    const row = statelessRow(task, findingsOn(task), `${task.file}:${task.line}`, scale);
    row.classList.toggle("nested", rooms.has(task.path));
    return row;
  }

  /** @param {number} whole @param {number} scale */
  function wholeRow(whole, scale) {
    const segment = el("span", whole > scale ? "segment cut" : "segment");
    segment.style.width = width(whole, scale);
    return el("div", "row whole",
      el("span", "", el("strong", "", "The whole workspace"), note("If everything were loaded at once")),
      el("span", "", el("span", "bar", segment), el("span", "amount",
        el("span", "", el("strong", "", number(whole)), " tokens"),
        whole > scale ? el("span", "", "bar cut short") : null)));
  }

  /**
   * Joins neighbours with straight arrows, and other stages with arcs in lanes to their left.
   * The arcs that leave one stage share a lane, and the shortest lie nearest the nodes.
   * @param {HTMLElement} grid
   * @param {Map<string, number>} rowOf The grid row of each stage.
   */
  function drawArrows(grid, rowOf) {
    /** @param {string} className @param {number} a @param {number} b */
    function draw(className, a, b) {
      const node = el("span", `edge ${className}`);
      node.style.gridRow = `${Math.min(a, b)} / ${Math.max(a, b)}`;
      return grid.appendChild(node);
    }
    /** @param {string} a @param {string} b */
    function inOrder(a, b) {
      const [first, second] = [stages.get(a), stages.get(b)];
      return Boolean(first?.ordered && second?.ordered && first.group === second.group);
    }

    const pathAt = new Map([...rowOf].map(([path, row]) => [row, path]));
    const bundles = [];
    for (const [from, row] of rowOf) {
      const targets = new Set((outgoing.get(from) ?? []).map((edge) => edge.to));
      const next = pathAt.get(row + 1);
      if (next && targets.delete(next)) arrows.push({ from, to: next, node: draw("straight", row, row + 1) });
      else if (next && inOrder(from, next)) draw("straight order", row, row + 1);

      const ends = [...targets].flatMap((to) => {
        const end = rowOf.get(to);
        return end && end !== row ? [{ to, end }] : [];
      });
      const span = [row, ...ends.map(({ end }) => end)];
      if (ends.length) bundles.push({ from, row, ends, top: Math.min(...span), bottom: Math.max(...span) });
    }

    /** @type {{top: number, bottom: number}[][]} */
    const lanes = [];
    for (const bundle of bundles.sort((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
      let lane = lanes.findIndex((taken) => taken.every((other) => other.bottom < bundle.top || other.top > bundle.bottom));
      if (lane < 0) lane = lanes.push([]) - 1;
      lanes[lane].push(bundle);
      for (const { to, end } of bundle.ends) {
        const node = draw("arc", bundle.row, end);
        node.classList.toggle("up", end < bundle.row);
        node.classList.toggle("backward", end < bundle.row && inOrder(bundle.from, to));
        node.style.setProperty("--depth", String(lane + 1));
        arrows.push({ from: bundle.from, to, node });
      }
    }
    grid.style.setProperty("--lanes", String(lanes.length));
  }

  /** One row for each stage, room and task, with every bar on the same scale. @param {Workspace} workspace @param {Costed[]} own */
  function flow(workspace, own) {
    const needed = Math.max(...own.map((costed) => Math.max(costed.total, costed.budget))) * 1.08;
    const scale = workspace.whole > needed * LONGEST_WHOLE ? needed : Math.max(needed, workspace.whole);
    const ownStages = own.filter(isStage);
    const grid = el("div", ownStages.length ? "flow" : "flow stageless");
    /** @type {Map<string, number>} */
    const rowOf = new Map();
    let row = 0;
    /** @param {HTMLElement[]} nodes */
    function addRow(...nodes) {
      row += 1;
      for (const node of nodes) grid.appendChild(node).style.gridRow = String(row);
    }

    const groups = groupBy(ownStages, (stage) => stage.group);
    for (const [group, members] of groups) {
      if (groups.size > 1) {
        const top = group === workspace.path || group === "" || group === ".";
        addRow(el("p", "group note path", top ? "./" : `${within(group, workspace.path)}/`));
      }
      for (const stage of members) {
        const node = set(el("span", "node"), { "data-tone": stage.state, "aria-hidden": "true" });
        addRow(node, stageRow(stage, scale));
        rowOf.set(stage.path, row);
      }
    }

    const ownRooms = own.filter((costed) => kindOf(costed) === "room");
    if (ownRooms.length) addRow(el("h3", "group", "Rooms"));
    for (const room of ownRooms) {
      addRow(roomRow(room, scale));
      for (const task of tasksIn.get(room.path) ?? []) addRow(taskRow(task, scale));
    }

    const roomless = own.filter(isTask).filter((task) => !rooms.has(task.path));
    if (roomless.length) addRow(el("h3", "group", "Tasks"));
    for (const task of roomless) addRow(taskRow(task, scale));

    addRow(wholeRow(workspace.whole, scale));
    drawArrows(grid, rowOf);
    return grid;
  }

  // The page

  /** @param {Costed[]} own */
  function legend(own) {
    const budgets = new Set(own.map((costed) => costed.budget));
    return el("ul", "legend",
      ...LAYERS.map(([name], layer) => el("li", "", swatch(layer), name)),
      el("li", "", el("span", "swatch limit"), budgets.size === 1 ? `Budget of ${number(own[0].budget)}` : "Budget"));
  }

  /** The reference files that a workspace reads, the most read first. @param {Workspace} workspace @param {Costed[]} own */
  function referenceChips(workspace, own) {
    const paths = new Set([
      ...own.flatMap((costed) => costed.items.filter((item) => item.layer === 3).map((item) => item.path)),
      ...references.filter((edge) => stages.get(edge.to)?.workspace === workspace.path).map((edge) => edge.from),
    ]);
    const readBy = (/** @type {string} */ path) => readers.get(path)?.size ?? 0;
    return [...paths].sort((a, b) => readBy(b) - readBy(a)).map((path) => {
      const node = button("chip", (source) => showFile(path, source),
        el("span", "path", within(path, workspace.path)), note(countByKind([...(readers.get(path) ?? [])]).join(", ")));
      chips.push({ path, node });
      return set(node, { "data-file": path, "aria-controls": "detail" });
    });
  }

  /** @param {Workspace} workspace */
  function draftBoard(workspace) {
    if (!workspace.drafts.length) return null;
    const columns = ["draft", "review", "final"].map((state) => {
      const files = workspace.drafts.filter((draft) => draft.state === state);
      const names = files.map((draft) => el("span", "path", within(draft.path, workspace.path)));
      return el("div", "", pill(state, `${state} · ${number(files.length)}`), list(names, "list", 8));
    });
    return el("div", "", el("h3", "", "Files by state"), el("div", "board", ...columns));
  }

  /** @param {Workspace} workspace @param {number} index */
  function workspaceCard(workspace, index) {
    const own = costedOf.get(workspace.path) ?? [];
    const ownStages = own.filter(isStage);
    const topology = TOPOLOGIES.get(workspace.topology) ?? "Workspace";
    const alone = data.workspaces.length === 1;
    const unordered = ownStages.length > 1 && ownStages.every((stage) => !stage.ordered);
    const facts = [
      alone ? "" : topology,
      ownStages.length ? count(ownStages.length, "stage") + (unordered ? " in no fixed order" : "") : "",
      ...countByKind(own.filter((costed) => !isStage(costed))),
      own.length ? "" : `No stages, rooms or tasks · ${count(workspace.whole, "token")} in all`,
      workspace.path === "." ? "" : workspace.path,
    ];
    return set(el("section", "card",
      el("h2", "", alone ? topology : workspace.name),
      note(facts.filter(Boolean).join(" · ")),
      own.length ? legend(own) : null,
      own.length ? flow(workspace, own) : null,
      draftBoard(workspace),
      section("Files read", referenceChips(workspace, own), "chips", 10),
      section("Findings", findingEntries(workspaceFindings.get(workspace), workspace.path), "list", 8),
    ), { id: `workspace-${index}`, "data-workspace": workspace.path });
  }

  /** @param {Costed} top */
  function heaviestLink(top) {
    const figure = top.total > top.budget ? toned("error", `${number(top.total)} (over)`) : number(top.total);
    return set(button("link", (node) => show(top, node), figure), { title: titleOf(top) });
  }

  function overview() {
    const columns = ["Name", "Complete", "Heaviest", "Whole", "Findings"];
    const head = columns.map((name) => set(el("th", "", name), { scope: "col" }));
    const names = groupBy(data.workspaces, (workspace) => workspace.name);
    const body = data.workspaces.map((workspace, index) => {
      const own = costedOf.get(workspace.path) ?? [];
      const ownStages = own.filter(isStage);
      const top = own.length ? heaviest(own) : null;
      const name = names.get(workspace.name)?.length === 1 ? workspace.name : workspace.path;
      const cells = [
        set(el("a", "", name), { href: `#workspace-${index}` }),
        ownStages.length ? `${ownStages.filter((stage) => stage.state === "complete").length} of ${ownStages.length}` : "–",
        top ? heaviestLink(top) : "–",
        number(workspace.whole),
        el("span", "inline", ...tally(workspaceFindings.get(workspace))),
      ];
      return el("tr", "", ...cells.map((cell, column) => set(el("td", "", cell), { "data-column": columns[column] })));
    });
    return set(el("nav", "card", el("h2", "", "Workspaces"), note("Costs are in tokens. The heaviest may be a stage, a room or a task."),
      el("table", "", el("thead", "", el("tr", "", ...head)), el("tbody", "", ...body))), { "aria-label": "Workspaces" });
  }

  function summary() {
    /** @param {string} name @param {string} figure @param {Child[]} caption */
    const tile = (name, figure, ...caption) =>
      el("div", "tile", el("dt", "", name), el("dd", "figure", figure), el("dd", "note inline", ...caption));
    const found = tile("Findings", number(findings.length), ...(findings.length ? tally(findings) : ["Nothing to fix"]));
    if (!everything.length) {
      return [tile("Stages, rooms and tasks", "0", "None found"),
        tile("Loading everything", number(data.workspaces.reduce((total, { whole }) => total + whole, 0)), "tokens"), found];
    }

    function progressTile() {
      const byState = groupBy(data.stages, (stage) => stage.state);
      const rest = STATES.slice(1).flatMap(([state]) => (byState.has(state) ? [`${byState.get(state)?.length} ${state}`] : []));
      return tile("Stages complete", `${byState.get("complete")?.length ?? 0} of ${data.stages.length}`, rest.join(", ") || "Nothing left to run");
    }
    function countTile() {
      if (!rooms.size) return tile("Tasks", number(tasks.length), "In no fixed order");
      return tile("Rooms", number(rooms.size), tasks.length ? `and ${count(tasks.length, "task")}` : "In no fixed order");
    }

    // A task that leads to a stage would count that stage twice, so stages are measured alone.
    /** @type {Costed[]} */
    const measured = data.stages.length ? data.stages : everything;
    const kinds = kindsOf(measured);
    const top = heaviest(measured);
    const over = everything.filter((costed) => costed.total > costed.budget);
    const average = measured.reduce((total, costed) => total + costed.total, 0) / measured.length;
    const whole = measured.reduce((total, costed) => total + wholeOf(costed), 0) / measured.length;
    const against = data.workspaces.length === 1 ? `the whole ${number(whole)}` : "loading everything";
    return [
      data.stages.length ? progressTile() : countTile(),
      tile(`Tokens in the average ${kinds}`, number(Math.round(average)), whole ? `${percent(average, whole)} of ${against}` : null),
      tile(`Tokens in the heaviest ${kinds}`, number(top.total),
        el("span", "", linkTo(top), data.workspaces.length > 1 ? ` in ${workspaces.get(top.workspace)?.name}` : null),
        over.length ? toned("error", `${countByKind(over).join(", ")} over budget`) : `No ${kinds} is over budget`),
      found,
    ];
  }

  // The reader's place. An editor loads the page afresh whenever the workspace changes.

  /** VS Code's store for a tab, or else the browser's for this entry of its history. @type {Store} */
  const store = Reflect.get(window, "acquireVsCodeApi")?.() ?? {
    getState: () => history.state,
    setState: (/** @type {View} */ view) => history.replaceState(view, ""),
  };

  /** What finds it again, when a stage has a new number or a task a new line. @param {Costed | string} selected */
  function identify(selected) {
    if (typeof selected === "string") return { kind: "file", place: selected, name: selected };
    const kind = kindOf(selected);
    if (isTask(selected)) return { kind, place: `${selected.file}:${selected.line}`, name: `${selected.file}:${selected.name}` };
    return { kind, place: selected.path, name: selected.path.replace(/\d+(?=[-_][^/]*$)/, "") };
  }

  /** @param {NonNullable<View["selected"]>} wanted */
  function reselect(wanted) {
    const files = [...readers.keys(), ...data.stages.flatMap((stage) => stage.outputs)];
    const alike = [...everything, ...files].filter((one) => identify(one).kind === wanted.kind && identify(one).name === wanted.name);
    const found = alike.find((one) => identify(one).place === wanted.place) ?? alike[0];
    if (typeof found === "string") showFile(found, null);
    else if (found) show(found, null);
  }

  /** The folded lists, each by its workspace and the heading above it. */
  const foldedLists = () => [...document.querySelectorAll("details")].map((node) => {
    const workspace = node.closest("[data-workspace]")?.getAttribute("data-workspace");
    return { node, name: `${workspace}:${node.parentElement?.previousElementSibling?.textContent}` };
  });

  function remember() {
    store.setState({
      selected: current === null ? null : identify(current),
      unfolded: foldedLists().filter(({ node }) => node.open).map(({ name }) => name),
      scroll: scrollY,
      detailScroll: detail.scrollTop,
    });
  }

  function keepPlace() {
    const view = store.getState();
    if (view) {
      if (view.selected) reselect(view.selected);
      for (const { node, name } of foldedLists()) node.open = view.unfolded.includes(name);
      scrollTo(0, view.scroll);
      detail.scrollTop = view.detailScroll;
    }
    for (const event of ["click", "keydown"]) addEventListener(event, remember);
    // These two do not bubble.
    for (const event of ["toggle", "scrollend"]) addEventListener(event, remember, { capture: true });
  }

  function wireControls() {
    const root = document.documentElement;
    const system = matchMedia("(prefers-color-scheme: dark)");
    const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
    const relabel = () => { byId("theme").textContent = isDark() ? "Light theme" : "Dark theme"; };
    byId("theme").addEventListener("click", () => {
      root.dataset.theme = isDark() ? "light" : "dark";
      relabel();
    });
    system.addEventListener("change", relabel);
    relabel();

    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && detail.classList.contains("open")) closePanel();
    });

    // Paper cannot be clicked, so folded lists are printed in full.
    /** @type {HTMLDetailsElement[]} */
    let folded = [];
    addEventListener("beforeprint", () => {
      folded = [...document.querySelectorAll("details")].filter((details) => !details.open);
      for (const details of folded) details.open = true;
    });
    addEventListener("afterprint", () => {
      for (const details of folded) details.open = false;
    });
  }

  const total = data.workspaces.length;
  const title = total === 1 ? data.workspaces[0].name : total ? count(total, "workspace") : "No workspace";
  const strays = findingEntries(workspaceFindings.get(undefined));
  document.title = `${title} · ICM workspace report`;
  byId("title").textContent = title;
  append(byId("summary"), summary());
  append(byId("report"), [
    total > 1 ? overview() : null,
    total ? null : el("section", "card", el("h2", "", "Nothing to show"), note("No ICM workspace was found in this folder.")),
    ...data.workspaces.map(workspaceCard),
    strays.length ? el("section", "card", el("h2", "", "Outside any workspace"), section("Findings", strays, "list", 8)) : null,
  ]);
  byId("footer").textContent =
    `Token counts are estimates, made with the ${data.tokenizer} tokenizer; your model may count differently. ` +
    "What cannot be counted, such as an output not yet written, is left out and listed in the details. Made by icm-lsp.";
  wireControls();
  closePanel();
  keepPlace();
})();
