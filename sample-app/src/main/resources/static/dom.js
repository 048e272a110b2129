export const byId = (id) => document.getElementById(id);

/** Makes an element. A child that is a string becomes a text node, so no text is ever read as markup. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** The class that colours an outcome, or the status of the conversation. */
export function tone(outcome) {
  if (['success', 'completed'].includes(outcome)) return 'good';
  return ['confirmation_required', 'waiting_for_approval', 'running'].includes(outcome) ? 'waiting' : 'bad';
}

export const badge = (outcome) => element('span', { className: `badge ${tone(outcome)}` }, outcome);

export const timing = (millis, attempts) => `${millis} ms` + (attempts > 1 ? `, ${attempts} attempts` : '');

/** A block of a tool's text. It may scroll, so the keyboard can reach it. */
export const block = (text) => element('pre', { tabIndex: 0 }, text);

export async function request(path, options) {
  const response = await fetch(`api/${path}`, options);
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Error(problem.detail ?? `The server answered ${response.status}.`);
  }
  return response;
}

export const get = async (path) => (await request(path)).json();

export const post = (path, json = '{}') =>
  request(path, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: json });

/**
 * Makes an event handler that shows a failure on the page, and ignores a second click while the first is at work.
 * It does not disable the control, which would take the keyboard's focus away.
 */
export function action(work) {
  return async (event) => {
    event.preventDefault();
    const control = event.currentTarget;
    if (control.ariaBusy) return;
    control.ariaBusy = 'true';
    byId('problem').textContent = '';
    try {
      await work(event);
    } catch (error) {
      byId('problem').textContent = error.message;
    } finally {
      control.ariaBusy = null;
    }
  };
}

/** Makes a list show these items. Nodes of unchanged items stay, with their focus and whatever was typed or opened. */
export function showAll(list, items, render) {
  const keys = items.map((item, index) => item.id ?? `${index} ${JSON.stringify(item)}`);
  [...list.children].filter((node) => !keys.includes(node.key)).forEach((node) => node.remove());
  items.forEach((item, index) => {
    if (![...list.children].some((node) => node.key === keys[index])) {
      list.insertBefore(Object.assign(render(item), { key: keys[index] }), list.children[index] ?? null);
    }
  });
}
