// Any section and table of the report, so that a new analysis needs no code here.
"use strict";

const SHORT_TEXT = 28; // so many characters stay on one line

/**
 * @param {Table} table
 * @param {number} row
 */
function depthOf(table, row) {
    return table.depths ? table.depths[row] : 0;
}

/**
 * The whole name of a top function. Where two share it, the short one tells them apart.
 * @param {Table} table
 * @param {string} name
 */
function wholeName(table, name) {
    const whole = FULL_NAMES.get(name) || name;
    if (name.startsWith(whole))
        return name;
    const twins = table.rows.filter(([other]) => FULL_NAMES.get(String(other)) === whole);
    return twins.length > 1 ? `${name} = ${whole}` : whole;
}

/**
 * @param {Table} table
 * @param {Column} column
 * @param {number} row
 */
function reportCell(table, column, row) {
    const colour = rowColour(table, row);
    const text = column.texts ? column.texts[row]
        : String(table.rows[row][table.columns.indexOf(column)] || "");
    if (column.bars)
        return html("td.number.with-meter", {}, html("div.metered", {},
            html("span.figure", {style: `min-width:${widestText(column)}ch`}, text),
            meter(column.bars[row], colour || "var(--accent)")));
    if (column.texts)
        return html("td.number", {}, text);
    if (column !== table.columns[0])
        return html(text.length > SHORT_TEXT ? "td.words" : "td.short", {}, text);
    const title = table.key !== "top_functions" && FULL_NAMES.get(text);
    const kind = text.length > SHORT_TEXT / 2 ? "td.name.long" : "td.name";
    const tip = title ? {"data-shortened": true, ...tipListeners(() => ({title, lines: []}))} : {};
    return html(kind, {style: `--depth:${depthOf(table, row)}`, ...tip}, html("div", {},
        colour && swatch(colour),
        html("span", {}, table.key === "top_functions" ? wholeName(table, text) : text)));
}

/** @param {Column} column */
function widestText(column) {
    return largest((column.texts || []).map(text => text.length));
}

/**
 * @param {Table} table
 * @param {string} id
 * @param {boolean} brief only what belongs in a summary
 */
function numbersTable(table, id, brief) {
    const columns = table.columns.filter(column => !(brief && column.detail));
    const rows = indexes(Math.min(table.rows.length, brief && table.summary_rows || Infinity));
    const isTree = Boolean(table.depths);
    const order = parseOrder(Address.get(`sort.${id}`) || "");
    const by = !isTree && columns.find(column => column.key === order.key);
    if (by) {
        /** @type {any[]} */
        const cells = table.rows.map(row => row[table.columns.indexOf(by)]);
        rows.sort((a, b) => by.texts ? compareNumbers(cells[a], cells[b], order.direction)
            : order.direction * NAME_ORDER.compare(cells[a] || "", cells[b] || ""));
    }

    const heading = (/** @type {Column} */ column) => {
        const {title, shown_unit: unit} = column;
        const label = [title, unit && html("small", {}, ` (${unit})`)];
        const numeric = Boolean(column.texts);
        const cell = isTree ? html(numeric ? "th.number" : "th", {scope: "col"}, label)
            : sortHeading(`${id}-${column.key}`, label, {
                numeric,
                direction: column === by ? order.direction : 0,
                act: () => Address.change({[`sort.${id}`]: nextOrder(order, column.key, numeric)}),
            });
        cell.classList.toggle("over-meter", Boolean(column.bars));
        return cell;
    };
    const cell = (/** @type {Column} */ column, /** @type {number} */ row) =>
        furnish(reportCell(table, column, row), {"data-sorted": column === by}, []);
    return html("div.scroll.bleed", {id: `${id}-table`}, html("table", {"aria-label": table.title},
        html("thead", {}, html("tr", {}, columns.map(heading))),
        roving(html("tbody", {}, rows.map(row =>
            html("tr", {}, columns.map(column => cell(column, row))))), "[data-shortened]")));
}

/**
 * @param {Table} table
 * @param {string} id
 * @param {boolean} brief
 */
function tableCard(table, id, brief = false) {
    const {chart: kind = ""} = table;
    const chart = kind in CHARTS ? table.layout : undefined;
    const optional = chart && table.chart_only;
    const numbers = !optional || Address.get(`numbers.${id}`) === "on";
    const element = card(table.title,
        optional && kind !== "heat_map" && flagSwitch(`numbers.${id}`, _("Show the numbers")),
        note(table.caption),
        chart && html("div.chart", {"data-kind": kind}, CHARTS[kind](table, chart, `${id}-chart`)),
        numbers && numbersTable(table, id, brief),
        !brief && omissionNote(table, id, chart && !numbers ? chart.note : table.note));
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
        !table.summary_only && tableCard(table, idOf(index)));
}

/** @param {Section} section */
function sectionLead(section) {
    return section.paragraphs.length > 0 &&
        html("div.lead", {}, section.paragraphs.map(text => html("p", {}, prose(text))));
}

/**
 * A section that the chosen interval and processes lack is shown for the whole run.
 * @param {Section} ofWhole
 */
function sectionView(ofWhole) {
    const section = DATA.report.sections.find(({key}) => key === ofWhole.key) || ofWhole;
    const tables = sectionTables(section).filter(Boolean);
    const cards = tables.length ? [sectionLead(section), ...tables]
        : [html("section.card", {}, sectionLead(section))];
    if (DATA === WHOLE || section !== ofWhole)
        return cards;
    return [notice(_("This section has nothing for your choice. It shows the whole run and all processes.")),
        ...cards.map(element => element && markWhole(element))];
}

/** In a frame that scrolls sideways, headings stick to the frame and not to the window. */
function holdHeadings() {
    for (const frame of document.querySelectorAll(".scroll.bleed")) {
        const hidden = frame.matches(".fits") ? 0 : Math.max(-frame.getBoundingClientRect().top, 0);
        /** @type {HTMLElement} */ (frame.querySelector("thead")).style
            .setProperty("--hidden", `${hidden}px`);
    }
}

/** Only a table that is too wide gets such a frame. */
function fitTables() {
    const frames = [...document.querySelectorAll(".scroll.bleed")];
    const fitting = frames.map(frame =>
        /** @type {HTMLElement} */ (frame.firstElementChild).offsetWidth <= frame.clientWidth + 1);
    frames.forEach((frame, index) => frame.classList.toggle("fits", fitting[index]));
    holdHeadings();
}
