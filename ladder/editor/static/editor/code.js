// The bot's Python files in CodeMirror, each with its own undo history, and the buttons for them.

import { html, refill } from "../viewer/dom.js";
import { completion } from "./completion.js";
import * as cm from "./vendor/codemirror.js";

export class Code {
  #states = new Map();
  #shown;
  #view;
  #bar;
  #opened;
  #changed;
  #extensions;

  constructor({ host, bar, sheet, opened, changed }) {
    this.#bar = bar;
    this.#opened = opened;
    this.#changed = changed;
    this.#extensions = [
      // The page runs the bot on this key, which would otherwise add a line as well.
      cm.Prec.highest(cm.keymap.of([{ key: "Mod-Enter", run: () => true }])),
      cm.basicSetup,
      cm.keymap.of([cm.indentWithTab]),
      cm.python(),
      cm.indentUnit.of("    "),
      cm.pythonLanguage.data.of({ autocomplete: completion(opened.viewKeys) }),
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.lintGutter(),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": "Code" }),
      cm.EditorView.domEventHandlers({ beforeinput: typeOver }),
      cm.EditorView.updateListener.of((update) => {
        this.#states.set(this.#shown, update.state);
        if (update.docChanged) changed();
      }),
    ];
    for (const [name, text] of Object.entries(opened.sources)) this.#create(name, text);
    // In a shadow root CodeMirror adds its styles in a way that our content policy allows.
    const root = host.attachShadow({ mode: "open" });
    root.append(html("link", { rel: "stylesheet", href: sheet, load: () => this.#view.requestMeasure() }));
    this.#view = new cm.EditorView({ root, parent: root });
    if (!this.#states.size) this.#create("new.py", "");
    this.#show(this.#states.has(opened.entry) ? opened.entry : [...this.#states.keys()][0]);
  }

  get sources() {
    const texts = [...this.#states].map(([name, { doc }]) => [name, doc.toString().toWellFormed()]);
    return Object.fromEntries(texts);
  }

  /** Mark a line with an error, and bring it into view. */
  mark([name, number], message) {
    if (!this.#states.has(name)) return;
    if (name !== this.#shown) this.#show(name);
    const { state } = this.#view;
    const line = state.doc.line(Math.max(1, Math.min(number, state.doc.lines)));
    const from = line.from + Math.max(0, line.text.search(/\S/));
    this.#view.dispatch(cm.setDiagnostics(state, [{ from, to: line.to, severity: "error", message }]), {
      effects: cm.EditorView.scrollIntoView(from, { yMargin: 60 }),
    });
  }

  unmark() {
    for (const [name, state] of this.#states) {
      if (name === this.#shown) this.#view.dispatch(cm.setDiagnostics(state, []));
      else this.#states.set(name, state.update(cm.setDiagnostics(state, [])).state);
    }
  }

  #create(name, doc) {
    this.#states.set(name, cm.EditorState.create({ doc, extensions: this.#extensions }));
  }

  #show(name) {
    this.#shown = name;
    this.#view.setState(this.#states.get(name));
    const { entry, dataFiles } = this.#opened;
    const button = (label, click, more) => html("button.button.small.quiet", { click, ...more }, label);
    const choose = (each) => () => (this.#show(each), this.#view.focus());
    refill(
      this.#bar,
      [...this.#states.keys()].map((each) => button(each, choose(each), { "aria-pressed": each === name })),
      dataFiles.length > 0 &&
        html("span.muted.small", { title: dataFiles.join("\n") }, `and, kept as uploaded: ${some(dataFiles)}`),
      html("span.ed-gap"),
      button("New file", () => this.#add()),
      name !== entry && this.#states.size > 1 && button("Remove file", () => this.#remove()),
      button("Download", () => this.#download()),
    );
  }

  #add() {
    const typed = prompt("The new file's name, such as helpers.py")?.trim();
    if (!typed) return;
    const name = typed.endsWith(".py") ? typed : `${typed}.py`;
    if (!/^(\w{1,60}\/){0,4}\w{1,60}\.py$/.test(name)) {
      return alert("Python can import a file whose name has only letters, digits and _, and ends in .py.");
    }
    if (this.#opened.dataFiles.includes(name)) return alert(`The bot already has a file ${name}.`);
    if (!this.#states.has(name)) this.#create(name, "");
    this.#show(name);
    this.#view.focus();
    this.#changed();
  }

  #remove() {
    if (!confirm(`Remove ${this.#shown} from this draft? That cannot be undone.`)) return;
    this.#states.delete(this.#shown);
    this.#show([...this.#states.keys()][0]);
    this.#changed();
  }

  /** It needs no server, so work can be kept even when it cannot be saved. */
  #download() {
    const href = URL.createObjectURL(new Blob([this.sources[this.#shown]], { type: "text/x-python" }));
    html("a", { href, download: this.#shown.split("/").at(-1) }).click();
    URL.revokeObjectURL(href);
  }
}

/** Left to type over coloured text, Chromium copies its style, which our content policy blocks. */
function typeOver({ inputType, data }, view) {
  if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
  const { from, to } = view.state.selection.main;
  const typed = () => view.state.update(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  // One of these handlers puts a bracket or a quote round the selection.
  const handled = view.state.facet(cm.EditorView.inputHandler).some((handle) => handle(view, from, to, data, typed));
  if (!handled) view.dispatch(typed());
  return true;
}

function some(names) {
  return names.slice(0, 2).join(", ") + (names.length > 2 ? ` and ${names.length - 2} more` : "");
}
