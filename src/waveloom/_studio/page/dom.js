// Builds elements. Strings always become text, so no name can become markup.

const given = new WeakMap(); // the properties that each element was built with

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  element.append(...present(children));
  for (const [key, value] of Object.entries(properties)) {
    if (value !== undefined) element[key] = value;
  }
  given.set(element, properties);
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

// Keyboard focus returns to the control that has the same label.
export function fill(parent, ...children) {
  const describe = (control) =>
    control.ariaLabel ?? control.closest("label")?.firstChild.textContent ?? control.textContent;
  const focused = parent.contains(document.activeElement) && describe(document.activeElement);
  parent.replaceChildren(...present(children));
  if (focused) [...parent.querySelectorAll("button, input, select")].find((one) => describe(one) === focused)?.focus();
}

// Makes the parent's content look like these new elements, but keeps the old ones where it can, and with them the
// focus, the scrolling and half-typed text. An element stands for the old one of its kind and `key`.
export function render(parent, ...children) {
  const nodes = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const [olds, news] = [keyed(parent.childNodes), keyed(nodes)];
  for (const [key, old] of olds) if (!news.has(key) || old.nodeName === "CANVAS") old.remove();
  let place = parent.firstChild;
  for (const [key, fresh] of news) {
    const node = olds.get(key)?.parentNode === parent ? patched(olds.get(key), fresh) : fresh;
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}

function keyed(nodes) {
  const counts = new Map();
  return new Map(
    Array.from(nodes, (node) => {
      const kind = `${node.nodeName} ${node.type} ${node.classList?.[0]} ${node.key ?? node.id}`;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      return [`${kind} ${counts.get(kind)}`, node];
    }),
  );
}

function patched(old, fresh) {
  if (old instanceof Text) return old.data === fresh.data ? old : Object.assign(old, { data: fresh.data });
  const [before, after] = [given.get(old), given.get(fresh)];
  const keys = Object.keys({ className: null, ...before, ...after });
  const values = keys.map((key) => [key, fresh[key]]); // a select forgets its value when its options go
  if (!fresh.matches(".complaint")) render(old, [...fresh.childNodes]);
  for (const [key, value] of values) {
    const isTyped = key === "value" && old.nodeName === "INPUT" && before.value === after.value;
    if (!isTyped && old[key] !== value) old[key] = value;
  }
  given.set(old, after);
  return old;
}

export const button = (text, onclick, more = {}) => h("button", { onclick, ...more }, text);

export function select(choices, value, onpick, more = {}) {
  const options = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  const onchange = (event) => onpick(event.target.value);
  return h(
    "select",
    { value, onchange, ...more },
    options.map(([key, text]) => h("option", { value: key }, text)),
  );
}

// A button whose place another takes, so that the second half of a double click must do nothing.
export const remover = (content, onremove, more) => button(content, (event) => event.detail > 1 || onremove(), more);

// A field that is checked when it is left. `onset` may give a complaint; nonsense stays in the field, beside one.
export function textInput(value, onset, more = {}) {
  const check = ({ target, type }) => {
    const complaint = target.parentNode.lastChild;
    if (target.validationMessage) complaint.textContent = target.validationMessage;
    else if (type === "change") complaint.textContent = onset(target.value, target) ?? "";
    else if (target.value === String(value ?? "")) complaint.textContent = "";
  };
  return h(
    "span.entry",
    {},
    h("input", { type: "text", ...more, value: String(value ?? ""), onchange: check, onblur: check }),
    h("small.complaint", { key: value, ariaLive: "polite" }),
  );
}

// An empty field gives undefined.
export function numberInput(value, onset, more = {}) {
  const onchange = (text) => void onset(text === "" ? undefined : Number(text));
  return textInput(value, onchange, { type: "number", step: "any", ...more });
}

// A field that hands over a new name, and is then empty again unless `onadd` complains.
export function nameInput(onadd, more) {
  const onchange = (text, input) => {
    const complaint = text ? onadd(text) : undefined;
    if (!complaint) input.value = "";
    return complaint;
  };
  return textInput("", onchange, more);
}

export function checkbox(text, checked, onset, more = {}) {
  const onchange = (event) => onset(event.target.checked);
  return h("label.check", more, h("input", { type: "checkbox", checked, onchange }), text);
}

// The control's name leaves out any complaint beside it.
export function labelled(text, control) {
  const field = control.querySelector("input");
  if (field) [field.ariaLabel, given.get(field).ariaLabel] = [text, text];
  return h("label", {}, text, control);
}

// Buttons of which one is pressed.
export function choice(label, options, value, onpick, className = "group") {
  const buttons = options.map(([key, content, more]) => {
    const press = ({ currentTarget }) => {
      for (const one of currentTarget.parentNode.children) one.ariaPressed = one === currentTarget;
      onpick(key);
    };
    return button(content, press, { ariaPressed: key === value, ...more });
  });
  return h("div", { className, role: "group", ariaLabel: label }, buttons);
}

// Gives the answer that was pressed, or nothing.
export function question(title, content, ...answers) {
  const buttons = [...answers, ""].map((value) => h("button", { value }, value || "Cancel"));
  const form = h("form.group", { method: "dialog" }, buttons);
  const dialog = h("dialog", { ariaLabel: title }, h("h2", {}, title), content, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const list = (value) => (value === undefined ? [] : [value].flat());
