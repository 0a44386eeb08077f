// Builds elements. Strings always become text, so no name can become markup.

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  element.append(...present(children));
  for (const [key, value] of Object.entries(properties)) {
    if (value !== undefined) element[key] = value;
  }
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

// An empty field gives undefined.
export function numberInput(value, onset, more = {}) {
  const onchange = ({ target }) => onset(target.value === "" ? undefined : target.valueAsNumber);
  return h("input", { type: "number", step: "any", ...more, value: value ?? "", onchange });
}

export function checkbox(text, checked, onset) {
  return h(
    "label.check",
    {},
    h("input", { type: "checkbox", checked, onchange: (event) => onset(event.target.checked) }),
    text,
  );
}

export const labelled = (text, control) => h("label", {}, text, control);

// Buttons of which one is pressed.
export function choice(label, options, value, onpick) {
  const buttons = options.map(([key, content, more]) => {
    const press = () => {
      for (const other of buttons) other.ariaPressed = other === one;
      onpick(key);
    };
    const one = button(content, press, { ariaPressed: key === value, ...more });
    return one;
  });
  return h("div.group", { role: "group", ariaLabel: label }, buttons);
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const list = (value) => (value === undefined ? [] : [value].flat());
