import { action, block, byId, element, post, showAll } from './dom.js';

export function showApprovals(approvals, refresh) {
  showAll(byId('approvals'), approvals, (approval) => card(approval, refresh));
  byId('no-approvals').hidden = approvals.length > 0;
}

function card({ id, tool, arguments: values }, refresh) {
  const reason = element('input', { name: 'reason', maxLength: 200, autocomplete: 'off' });
  const decide = (verb, done) => action(async () => {
    await post(`approvals/${encodeURIComponent(id)}/${verb}`, JSON.stringify({ reason: reason.value }));
    byId('decision').textContent = `${done} ${tool}. The caller gets the answer by making the same call again.`;
    // The card is about to go, and the focus would go with it.
    byId('approvals-title').focus();
    await refresh();
  });
  return element('li', { className: 'approval' },
    element('code', {}, tool),
    block(values),
    element('label', {}, 'Reason, if you deny it', reason),
    element('div', { className: 'buttons' },
      element('button', { className: 'primary', onclick: decide('approve', 'Approved') }, 'Approve'),
      element('button', { onclick: decide('deny', 'Denied') }, 'Deny')));
}
