// Any section and table of the report, so that a new analysis needs no code here.
"use strict";

const SHORT_TEXT = 28; // so many characters stay on one line
const FULL_NAMES = new Map(DATA.calls.functions.map(({name, full}) => [name, full]));

/**
 * @param {Table} table
 * @param {Column} column
 * @param {number} row
 */
function reportCell(table, column, row) {
    const colour = rowColour(table, row);
    const text = column.texts[row];
    if (column.bars)
        return html("td.number.with-meter", {}, html("div.metered", {},
            html("span.figure", {style: `min-width:${widestText(column)}ch`}, text),
            meter(column.bars[row], colour || "var(--accent)")));
    if (column.values)
        return html("td.number", {}, text);
    if (column !== table.columns[0])
        return html(text.length > SHORT_TEXT ? "td.words" : "td.short", {}, text);
    const title = FULL_NAMES.get(text);
    const kind = text.length > SHORT_TEXT / 2 ? "td.name.long" : "td.name";
    return html(kind, {style: `--depth:${table.depths[row]}`, title}, html("div", {},
        colour && swatch(colour), html("span", {}, table.fullNames ? table.fullNames[row] : text)));
}

/** @param {Column} column */
function widestText(column) {
    return largest(column.texts.map(text => text.length));
}

/**
 * @param {Table} table
 * @param {string} id
 * @param {boolean} brief only what belongs in a summary
 */
function numbersTable(table, id, brief) {
    const columns = table.columns.filter(column => !(brief && column.detail));
    const rows = indexes(Math.min(table.depths.length, brief && table.summaryRows || Infinity));
    const isTree = table.depths.some(Boolean);
    const order = parseOrder(Address.get(`sort.${id}`) || "");
    const by = !isTree && columns.find(column => column.key === order.key);
    if (by)
        rows.sort((a, b) => by.values ? compareNumbers(by.values[a], by.values[b], order.direction)
            : order.direction * NAME_ORDER.compare(by.texts[a], by.texts[b]));

    const heading = (/** @type {Column} */ column) => {
        const label = [column.title, column.unit && html("small", {}, ` (${column.unit})`)];
        const numeric = Boolean(column.values);
        const cell = isTree ? html(numeric ? "th.number" : "th", {scope: "col"}, label)
            : sortHeading(`${id}-${column.key}`, label, {
                numeric,
                direction: column === by ? order.direction : 0,
                act: () => Address.change({[`sort.${id}`]: nextOrder(order, column.key, numeric)}),
            });
        cell.classList.toggle("over-meter", Boolean(column.bars));
        return cell;
    };
    return html("div.scroll.bleed", {id: `${id}-table`}, html("table", {"aria-label": table.title},
        html("thead", {}, html("tr", {}, columns.map(heading))),
        html("tbody", {}, rows.map(row =>
            html("tr", {}, columns.map(column => reportCell(table, column, row)))))));
}

/**
 * @param {Table} table
 * @param {string} id
 * @param {boolean} brief
 */
function tableCard(table, id, brief = false) {
    const {chart} = table;
    const optional = chart && table.chartOnly;
    const numbers = table.columns.length > 0 &&
        (!optional || Address.get(`numbers.${id}`) === "on");
    const element = card(table.title,
        optional && table.columns.length > 0 && flagSwitch(`numbers.${id}`, _("Show the numbers")),
        note(table.caption),
        chart && html("div.chart", {"data-kind": chart.kind},
            CHARTS[chart.kind](table, chart, `${id}-chart`)),
        numbers && numbersTable(table, id, brief),
        !brief && note(chart && !numbers ? chart.note : table.note));
    element.id = id;
    return element;
}

/** @param {Section} section */
function sectionTables(section) {
    const keys = section.tables.map(table => table.key);
    // Tables may share a key.
    const idOf = (/** @type {number} */ index) =>
        `${section.key}.${keys[index]}${keys.indexOf(keys[index]) < index ? index : ""}`;
    return section.tables.map((table, index) =>
        !table.summaryOnly && tableCard(table, idOf(index)));
}

/** @param {Section} section */
function sectionLead(section) {
    return section.paragraphs.length > 0 &&
        html("div.lead", {}, section.paragraphs.map(text => html("p", {}, prose(text))));
}

/** @param {Section} section */
function sectionView(section) {
    const tables = sectionTables(section).filter(Boolean);
    return tables.length ? [sectionLead(section), ...tables]
        : [html("section.card", {}, sectionLead(section))];
}
