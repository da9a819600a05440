/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */
(() => {
  const API = location.pathname.replace(/\/cluster\/usage.*/, '/ws/v1/cluster/usage');
  const STEP_SECONDS = [5, 15, 60, 300, 900, 3600, 21600, 86400, 604800];
  const MAX_STEPS = 300;
  const STARVED_SHARE = 0.05;
  const UNUSED_SHARE = 0.5;
  const LONGEST_RETRY_SECONDS = 30;
  const RESOURCES = {
    memory: {column: which => `memoryMBSeconds${which}`, peak: 'peakMemoryMB', per: 1024,
      unit: 'GB', used: 'memoryMBSecondsUsed', share: 'memory'},
    vcores: {column: which => `vcoreSeconds${which}`, peak: 'peakVcores', per: 1, unit: 'vcores',
      used: 'cpuSecondsUsed', share: 'cpu'}};
  const CUSTOM_PEAK = 'peakResources.';
  const customResource = name => ({column: which => `resourceSeconds${which}.${name}`,
    peak: CUSTOM_PEAK + name, per: 1, unit: name});
  /** Memory, vcores, and each custom resource that a row of history has columns for. */
  const resourcesIn = row => [...Object.values(RESOURCES), ...Object.keys(row)
    .filter(name => name.startsWith(CUSTOM_PEAK))
    .map(name => customResource(name.slice(CUSTOM_PEAK.length)))];

  const query = new URLSearchParams(location.search);
  const view = {from: '-24h', to: '', queue: '', resource: 'memory', groupBy: 'queue', sort: '',
    ...Object.fromEntries(query)};
  const resource = RESOURCES[view.resource] || RESOURCES.memory;
  const byId = id => document.getElementById(id);
  const fill = (id, nodes) => byId(id).replaceChildren(...nodes);
  const linkTo = change => '?' + new URLSearchParams({...Object.fromEntries(query), ...change});

  const number = value => value.toLocaleString('en', Math.abs(value) < 100
    ? {maximumSignificantDigits: 3} : {maximumFractionDigits: 0});
  const percent = share => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
  const bytes = count => count < 2 ** 30 ? `${number(count / 2 ** 20)} MB`
    : count < 2 ** 40 ? `${number(count / 2 ** 30)} GB` : `${number(count / 2 ** 40)} TB`;
  const megabytes = count => bytes(count * 2 ** 20);
  const duration = seconds => seconds < 120 ? `${number(seconds)} s`
    : seconds < 7200 ? `${number(seconds / 60)} min` : `${number(seconds / 3600)} h`;
  const hours = (row, which) => row[resource.column(which)] / resource.per / 3600;
  const hoursTitle = `${resource.unit.replace(/s$/, '')}-hours`;
  const lostHours = row =>
    hours(row, 'Preempted') + hours(row, 'LostWithMaster') + hours(row, 'PreemptedOnNode');
  const queueColumn = {title: 'Queue', value: row => row.queue,
    link: row => linkTo({queue: row.queue})};
  const applicationColumn = {title: 'Application', value: row => row.name || row.application,
    link: row => location.pathname.replace(/\/usage.*/, `/app/${row.application}`)};

  function url(path, parameters) {
    const all = {queue: view.queue, 'user.name': view['user.name'], ...parameters};
    return `${API}${path}?${new URLSearchParams(Object.entries(all).filter(([, value]) => value))}`;
  }

  function notice(kind, text) {
    if (![...byId('notices').children].some(shown => shown.textContent === text)) {
      byId('notices').append(element('p', {class: kind}, text));
    }
  }

  async function get(path, parameters) {
    let response = await fetch(url(path, parameters));
    const retryAfter = Number.parseInt(response.headers.get('Retry-After'), 10);
    if (response.status === 503 && retryAfter >= 0) {
      await new Promise(resolve =>
        setTimeout(resolve, 1000 * Math.min(retryAfter, LONGEST_RETRY_SECONDS)));
      response = await fetch(url(path, parameters));
    }
    const answer = await response.json().catch(() => ({}));
    if (path && response.status === 400) {
      // Only history knows a queue that was deleted long ago, and it reports a mistyped one.
      return {applications: []};
    } else if (!response.ok) {
      throw new Error(answer.error || `The ResourceManager answered ${response.status}.`);
    }
    (answer.problems || []).forEach(problem => notice('problem', problem));
    return answer;
  }

  /** The page shows an answer's problems, so it can take one that lacks rows. A CSV cannot. */
  const history = parameters =>
    get('', {from: view.from, to: view.to, partial: 'true', ...parameters});

  /** The seconds of a span that are outside these gaps. */
  const secondsKnown = (span, gaps) => gaps.reduce(
    (left, gap) => left - Math.max(0, Math.min(gap.to, span.to) - Math.max(gap.from, span.from)),
    span.to - span.from) / 1000;

  function timeFormat(answer, options) {
    // A zone that is a bare offset is not known to every browser.
    try {
      return new Intl.DateTimeFormat('en-GB', {timeZone: answer.timeZone, ...options}).format;
    } catch (unknownZone) {
      return new Intl.DateTimeFormat('en-GB', {timeZoneName: 'short', ...options}).format;
    }
  }

  function showRange(answer) {
    const time = timeFormat(answer, {year: 'numeric', month: 'short', day: 'numeric',
      hour: '2-digit', minute: '2-digit'});
    const missing = (answer.to - answer.from) / 1000 - secondsKnown(answer, answer.gaps);
    byId('covered').textContent = `${time(answer.from)} to ${time(answer.to)}, ${answer.timeZone}.`
      + (missing > 0 ? ` No full record for ${duration(missing)} of that.` : '');
    if (answer.restricted) {
      notice('remark', 'You see your own usage, and the totals of the queues that you may use.');
    }
  }

  async function showCharts(totals) {
    // Time before the first record would only squeeze the rest.
    const blank = totals.gaps.find(gap => gap.from === totals.from && gap.to < totals.to);
    const from = blank ? blank.to : totals.from;
    const step = STEP_SECONDS.find(seconds => seconds * 1000 % totals.resolutionMs === 0
      && (totals.to - from) / 1000 / seconds <= MAX_STEPS);
    const answer = await history(
      {from: String(from), to: String(totals.to), groupBy: 'none', step: step ? `${step}s` : 'month'});
    const unknown = answer.gaps.filter(gap => !gap.survivorsCharged);
    const average = (gaps, ...parts) => row => secondsKnown(row, gaps) <= 0 ? null : parts.reduce(
      (sum, part) => sum + row[resource.column(part)], 0) / resource.per / secondsKnown(row, gaps);
    const held = average(unknown, 'Allocated');
    const pending = average(answer.gaps, 'Pending');
    const span = answer.to - answer.from;
    const time = timeFormat(answer, {...span > 86400e3 && {month: 'short', day: 'numeric'},
      ...span < 14 * 86400e3 && {hour: '2-digit', minute: '2-digit'},
      ...span < 1200e3 && {second: '2-digit'}});
    fill('usage-chart', chart(answer, answer.rows, [
      {name: 'Demand (held and asked for)', colour: '#d9822b',
        value: row => pending(row) === null ? null : held(row) + pending(row)},
      {name: 'Held', colour: '#1f6fb2', filled: true, value: held},
      {name: 'Used (where measured)', colour: '#2f9e6e', filled: true, value: row =>
        row[resource.used] === null || held(row) === null ? null
          : row[resource.used] / resource.per / secondsKnown(row, unknown)},
      {name: 'Guaranteed', colour: '#3e4c59', dashed: true, value: average(answer.gaps, 'Guaranteed')}
    ], value => `${number(value)} ${resource.unit}`, time));
    fill('wait-chart', chart(answer, answer.rows,
      [[99, '#b0bec9'], [95, '#d9822b'], [50, '#1f6fb2']].map(([rank, colour]) => ({
        name: `${rank}th percentile`, colour, bars: true, value: row => row.containerWaits
          ? row[`containerWait${rank}thPercentileMs`] / 1000 : null})), duration, time));
  }

  function showAdvice(totals) {
    const seconds = secondsKnown(totals, totals.gaps);
    const advice = totals.rows.flatMap(row => {
      const guarantee = kind => row[kind.column('Guaranteed')] / seconds;
      const where = row.partition ? ` in partition ${row.partition}` : '';
      if (row.secondsStarved > STARVED_SHARE * seconds) {
        return {...row, finding: `Starved${where}`, evidence: 'Waited while under its guarantee for '
          + `${duration(row.secondsStarved)}, ${percent(row.secondsStarved / seconds)} of the time.`};
      }
      // A queue that needs its share of any one resource needs its guarantee.
      const kinds = resourcesIn(row).filter(kind => guarantee(kind) > 0 || row[kind.peak] > 0);
      const isUnused = kind => row[kind.peak] < UNUSED_SHARE * guarantee(kind);
      return kinds.length && kinds.every(isUnused) ? {...row, finding: `Unused guarantee${where}`,
        evidence: `Held at most ${kinds.map(kind => `${number(row[kind.peak] / kind.per)} of `
          + `${number(guarantee(kind) / kind.per)} ${kind.unit}`).join(', ')} guaranteed.`} : [];
    });
    fill('tune', table(advice, [queueColumn, {title: 'Finding', value: row => row.finding},
      {title: 'Evidence', value: row => row.evidence}],
      'No queue was starved for long, and each came near its guarantee.', 'Finding'));
  }

  async function showTotals() {
    const totals = await history({groupBy: 'queue,partition'});
    // The default child of a reservable queue has that queue's whole path in its name.
    const paths = totals.rows.flatMap(row => row.queue.replace(/^(.+)\.\1-default$/, '$1')
      .split('.').map((_, depth, parts) => parts.slice(0, depth + 1).join('.')).concat(row.queue));
    fill('queues', [...new Set(paths)].map(path => element('option', {value: path})));
    showRange(totals);
    showAdvice(totals);
    await showCharts(totals);
  }

  async function showEfficiency() {
    const {rows} = await history({groupBy: 'queue'});
    const measured = (title, format, name) => ({title, format, value: row => row[name], none: 'n/a'});
    fill('efficiency', table(rows.filter(row => hours(row, 'Allocated') > 0), [queueColumn,
      {title: `Allocated ${hoursTitle}`, format: number, value: row => hours(row, 'Allocated')},
      measured(`Used ${hoursTitle}`, seconds => number(seconds / resource.per / 3600), resource.used),
      measured('Efficiency', percent, `${resource.share}Efficiency`),
      measured('Coverage', percent, `${resource.share}Coverage`),
      measured('Disk read', bytes, 'diskReadBytes'), measured('Disk written', bytes, 'diskWriteBytes'),
      measured('Received', bytes, 'networkReadBytes'), measured('Sent', bytes, 'networkWriteBytes')],
      'Nothing ran.', `-Allocated ${hoursTitle}`));
  }

  async function showWaste() {
    const answer = await get('/applications', {limit: 10});
    const idle = row => (row.memoryMBSecondsMeasured - row.memoryMBSecondsUsed) / 1024 / 3600;
    fill('waste', table(answer.applications.filter(row => row.sizes.length && idle(row) > 0),
      [applicationColumn, queueColumn, {title: 'User', value: row => row.user},
        {title: 'Idle GB-hours', format: number, value: idle},
        {title: 'Efficiency', format: percent, value: row => row.memoryEfficiency},
        {title: 'Coverage', format: percent, value: row => row.memoryCoverage},
        {title: 'Container size', format: megabytes, value: row => row.sizes[0].memoryMB},
        {title: 'Peak', format: megabytes, value: row => row.sizes[0].peakMemoryMB},
        {title: 'Suggested size', format: megabytes, value: row => row.sizes[0].suggestedMemoryMB}],
      'No node has reported idle memory.', '-Idle GB-hours'));
  }

  async function showLosses() {
    const answer = await history({groupBy: 'queue,cause,beneficiary'});
    fill('losses', table(answer.rows.filter(row => lostHours(row) > 0), [queueColumn,
      {title: 'To', value: row => (row.beneficiary || 'no queue known')
        + (row.attribution === 'inferred' ? ' (inferred)' : '')},
      {title: 'Cause', value: row => row.cause.replaceAll('_', ' ')},
      {title: 'Containers', format: number, value: row =>
        row.containersPreempted + row.containersLostWithMaster + row.containersPreemptedOnNode},
      {title: hoursTitle, format: number, value: lostHours}], 'No work was lost.', `-${hoursTitle}`));
  }

  async function showWaiting() {
    const answer = await get('/waiting', {limit: 10});
    fill('waiting', table(answer.applications, [applicationColumn,
      queueColumn, {title: 'User', value: row => row.user},
      {title: 'Containers', format: number, value: row => row.containers},
      {title: 'For', format: duration, value: row => row.waitingMs / 1000}],
      'No application is waiting.', '-For'));
  }

  async function showChargeback() {
    byId('csv').href = url('', {from: view.from, to: view.to, groupBy: view.groupBy, format: 'csv'});
    const {rows} = await history({groupBy: view.groupBy});
    const has = name => rows.length && name in rows[0];
    const decimals = rows.some(row => row.cost >= 1) ? 2 : 4;
    const money = value => value.toLocaleString('en',
      {minimumFractionDigits: decimals, maximumFractionDigits: decimals});
    const columns = [has('queue') && queueColumn,
      has('user') && {title: 'User', value: row => row.user},
      has('partition') && {title: 'Partition', value: row => row.partition},
      {title: 'GB-hours', format: number, value: row => row.memoryMBSecondsAllocated / 1024 / 3600},
      {title: 'Vcore-hours', format: number, value: row => row.vcoreSecondsAllocated / 3600},
      {title: `Lost ${hoursTitle}`, format: number, value: lostHours},
      {title: 'Wait, 95th percentile', format: ms => duration(ms / 1000),
        value: row => row.containerWait95thPercentileMs},
      has('cost') && {title: 'Cost', format: money, value: row => row.cost},
      has('cost') && {title: 'Cost of lost work', format: money, value: row => row.costOfLostWork}];
    fill('chargeback', table(rows, columns.filter(Boolean), 'Nothing ran.', view.sort || '-GB-hours',
      sort => {
        query.set('sort', sort);
        window.history.replaceState(null, '', linkTo({}));
      }));
  }

  function setUpForm(form) {
    const fields = ['from', 'to', 'queue', 'resource', 'groupBy'];
    fields.forEach(name => { form[name].value = view[name]; });
    form.range.value = view.to ? '' : view.from;
    form.range.value ||= '';
    form.onsubmit = event => {
      event.preventDefault();
      location.search = linkTo(Object.fromEntries(fields.map(name => [name, form[name].value])));
    };
    form.range.onchange = () => {
      if (form.range.value) {
        [form.from.value, form.to.value] = [form.range.value, ''];
        form.requestSubmit();
      }
    };
    form.resource.onchange = form.groupBy.onchange = () => form.requestSubmit();
  }

  setUpForm(byId('view'));
  Promise.all([showTotals, showEfficiency, showWaste, showLosses, showWaiting, showChargeback]
    .map(show => show().catch(error => notice('problem', error.message))))
    .then(() => byId('usage').setAttribute('data-loaded', ''));
})();
