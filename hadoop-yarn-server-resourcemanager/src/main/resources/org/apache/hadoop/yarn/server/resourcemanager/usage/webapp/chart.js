/* Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 */
'use strict';

/** Makes an element. Children that are strings become text, and never markup. */
function element(tag, attributes, ...children) {
  const node = /^(svg|path|rect|line|text|title)$/.test(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

/**
 * Draws series over the answer's steps. A series gives null where nothing is known, which breaks
 * its line; gaps are shaded.
 */
function chart(answer, steps, series, formatValue, formatTime) {
  const [width, height, left, top, bottom] = [600, 220, 62, 8, 198];
  const values = series.map(one => steps.map(one.value));
  const highest = Math.max(...values.flat(), 0) || 1;
  const unit = 10 ** Math.floor(Math.log10(highest / 4));
  const tick = unit * [1, 2, 2.5, 5, 10].find(factor => unit * factor * 4 >= highest);
  const x = time => left + (width - left - 4) * (time - answer.from) / (answer.to - answer.from);
  const y = value => bottom - (bottom - top) * value / (4 * tick);
  const band = (span, attributes, ...children) => element('rect',
    {x: x(span.from), y: top, width: x(span.to) - x(span.from), height: bottom - top, ...attributes},
    ...children);

  const svg = element('svg', {viewBox: `0 0 ${width} ${height}`, role: 'img'},
    ...answer.gaps.map(gap => band(gap, {fill: '#eceff2'})));
  for (let i = 0; i <= 4; i++) {
    const time = answer.from + (answer.to - answer.from) * i / 4;
    svg.append(
      element('line', {x1: left, x2: width, y1: y(i * tick), y2: y(i * tick), stroke: '#e1e6eb'}),
      element('text', {x: left - 6, y: y(i * tick) + 4, 'text-anchor': 'end'},
        formatValue(i * tick)),
      element('text', {x: x(time), y: height - 5, 'text-anchor': {0: 'start', 4: 'end'}[i] || 'middle'},
        formatTime(time)));
  }
  series.forEach((one, number) => {
    let [line, area, end] = ['', '', null];
    steps.forEach((step, i) => {
      const value = values[number][i];
      if (value !== null) {
        line += `${end === step.from ? 'L' : 'M'}${x(step.from)} ${y(value)}H${x(step.to)}`;
        area += `M${x(step.from)} ${bottom}V${y(value)}H${x(step.to)}V${bottom}Z`;
        end = step.to;
      }
    });
    if (one.filled || one.bars) {
      svg.append(element('path', {d: area, fill: one.colour, 'fill-opacity': one.bars ? 1 : 0.2}));
    }
    if (!one.bars) {
      svg.append(element('path', {d: line, fill: 'none', stroke: one.colour, 'stroke-width': 1.8,
        'stroke-dasharray': one.dashed ? '5 4' : 'none'}));
    }
  });
  steps.forEach((step, i) => svg.append(band(step, {fill: 'transparent'}, element('title', {},
    [formatTime(step.from), ...series.map((one, number) => `${one.name}: `
      + (values[number][i] === null ? 'none' : formatValue(values[number][i])))].join('\n')))));
  return [svg, element('div', {class: 'legend'},
    ...series.map(one => element('span', {style: `border-color: ${one.colour}`}, one.name)))];
}

/** A table that sorts by the column that was clicked. It shows the first rows of a long one. */
function table(rows, columns, whenEmpty, sort, onSort = () => {}) {
  const shown = 200;
  if (!rows.length) {
    return [element('p', {}, whenEmpty)];
  }
  const holder = element('div', {});
  const draw = order => {
    const sign = order.startsWith('-') ? -1 : 1;
    const by = columns.find(column => column.title === order.replace(/^-/, '')) || columns[0];
    const sorted = [...rows].sort((a, b) => sign * (by.format
      ? (by.value(a) ?? -1) - (by.value(b) ?? -1) : by.value(a).localeCompare(by.value(b))));
    const headings = columns.map(column => {
      const heading = element('th', {class: column.format ? 'number' : '', tabindex: 0,
        'aria-sort': column !== by ? 'none' : sign < 0 ? 'descending' : 'ascending'}, column.title);
      heading.onclick = () => {
        const next = ((column === by ? sign > 0 : column.format) ? '-' : '') + column.title;
        draw(next);
        onSort(next);
      };
      heading.onkeydown = event => event.key === 'Enter' && heading.click();
      return heading;
    });
    const cell = (row, column) => {
      const value = column.value(row);
      const text = value === null ? column.none || ''
        : column.format ? column.format(value) : value;
      return element('td', {class: column.format ? 'number' : ''},
        column.link ? element('a', {href: column.link(row)}, text) : text);
    };
    holder.replaceChildren(element('table', {}, element('tr', {}, ...headings),
      ...sorted.slice(0, shown).map(row =>
        element('tr', {}, ...columns.map(column => cell(row, column))))),
      rows.length > shown ? element('p', {}, `The first ${shown} of ${rows.length} rows.`) : '');
  };
  draw(sort);
  return [holder];
}
