import { badge, block, byId, element, showAll, timing, tone } from './dom.js';

const SPEAKERS = { clerk: 'Clerk', assistant: 'Assistant', notice: 'Notice' };

export function showConversation({ model, scripted, status, steps }) {
  byId('model').textContent = `Model: ${model}`;
  byId('say').hidden = scripted;
  const text = status.replaceAll('_', ' ');
  if (byId('status').textContent !== text) {
    Object.assign(byId('status'), { textContent: text, className: `badge ${tone(status)}` });
  }
  showAll(byId('steps'), steps, (step) => (step.calls ? batch(step.calls) : message(step)));
  scaleBars(steps.flatMap((step) => step.calls ?? []));
}

function message({ speaker, text }) {
  return element('li', { className: `message ${speaker}` },
    element('strong', {}, SPEAKERS[speaker]),
    element('p', {}, text));
}

function batch(calls) {
  const axis = element('div', { className: 'axis' }, element('span', {}, '0'), element('span', { className: 'end' }));
  return element('li', { className: 'batch' }, ...calls.map(row), calls.length > 1 && axis);
}

function row(call) {
  const bar = element('span', { className: `bar ${tone(call.outcome)}` });
  bar.style.setProperty('--start', call.startMillis);
  bar.style.setProperty('--length', call.millis);
  return element('details', { className: 'call' },
    element('summary', {},
      element('span', { className: 'name' }, element('code', {}, call.tool), element('small', {}, call.arguments)),
      badge(call.outcome),
      element('span', { className: 'track', role: 'img', ariaLabel: `starts at ${call.startMillis} ms` }, bar),
      element('span', { className: 'timing' }, timing(call.millis, call.attempts))),
    element('h3', {}, 'Arguments'), block(call.arguments),
    element('h3', {}, 'What the model saw'), block(call.content));
}

// Each batch starts at zero and all share one scale, so a long wait for an approval does not flatten the bars.
function scaleBars(calls) {
  const end = Math.ceil(Math.max(1, ...calls.map((call) => call.startMillis + call.millis)) / 100) * 100;
  byId('steps').style.setProperty('--scale', end);
  document.querySelectorAll('.axis .end').forEach((label) => (label.textContent = `${end} ms`));
}
