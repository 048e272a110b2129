import { action, badge, block, byId, element, post, timing } from './dom.js';

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

export function showTools(tools, refresh) {
  byId('tools').replaceChildren(...tools.map((tool) => panel(tool, refresh)));
}

function panel({ name, description, readOnly, idempotent, inputSchema }, refresh) {
  const { properties = {}, required = [] } = inputSchema;
  const fields = Object.entries(properties).map(([key, schema]) => field(key, schema, required.includes(key)));
  const result = element('div', { className: 'result', role: 'status' });
  const submit = action(async () => {
    const members = fields.map(({ member }) => member()).filter(Boolean);
    const response = await post(`tools/${encodeURIComponent(name)}`, `{${members.join(',')}}`);
    const header = (key) => response.headers.get(`Tool-${key}`);
    result.replaceChildren(
      badge(header('Outcome')),
      element('span', { className: 'timing' }, timing(header('Millis'), header('Attempts'))),
      block(await response.text()));
    await refresh();
  });
  return element('details', { className: 'tool', id: `tool-${name}` },
    element('summary', {},
      element('code', {}, name),
      element('span', { className: 'badge' }, readOnly ? 'read-only' : idempotent ? 'idempotent' : 'writes')),
    element('p', { className: 'hint' }, description),
    // The browser checks nothing, so that you can see what a model is told about a bad value.
    element('form', { noValidate: true, onsubmit: submit },
      ...fields.map(({ label }) => label),
      element('button', { className: 'primary' }, 'Call')),
    result);
}

function field(name, schema, required) {
  const types = [schema.type].flat();
  const choices = schema.enum ?? (types.includes('boolean') ? [true, false] : null);
  const input = choices
    ? element('select', { name, required },
      element('option', { value: '' }, schema.default === undefined ? '' : `default (${schema.default})`),
      ...choices.map((choice) => element('option', {}, String(choice))))
    : element('input', { name, required, placeholder: schema.default ?? '', autocomplete: 'off' });
  const label = element('label', {},
    element('span', {}, name, !required && element('small', {}, ' optional')),
    input,
    schema.description && element('small', {}, schema.description));

  // A number goes out with the digits that were typed, which a JavaScript number would round.
  const isLiteral = (text) => !types.includes('string') && (JSON_NUMBER.test(text) || /^(true|false)$/.test(text));
  const json = (text) => (isLiteral(text) ? text : JSON.stringify(text));
  const member = () => input.value && `${JSON.stringify(name)}:${json(input.value)}`;
  return { label, member };
}
