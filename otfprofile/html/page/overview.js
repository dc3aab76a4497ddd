// The first view: what matters most, and where to find the evidence.
"use strict";

/** The overview has its own versions of these summaries. */
const OWN_SUMMARIES = DATA.bins ? ["top_functions", "groups", "run_over_time"] : ["top_functions"];

/** That table of the report, if it has one. */
function topFunctions() {
    return DATA.report.sections.flatMap(section => section.tables)
        .filter(table => table.key === "top_functions");
}

/**
 * A short value stands out as a whole. Of a longer one, only a leading number and its unit do.
 * @param {string} value
 */
function factParts(value) {
    if (value.length <= 20)
        return {figure: value, words: ""};
    const [figure] = /^\d+([^ \d]\d+)*( ([nµm]?s|%)(?=[ ,]))?/.exec(value) || [""];
    return {figure, words: value.slice(figure.length).replace(/^,/, "")};
}

function factTiles() {
    return html("dl.facts", {}, DATA.report.facts.map(({key, label, value}) => {
        const {figure, words} = factParts(value);
        return html("div", {id: `fact-${key}`}, html("dt", {}, label),
            html("dd", {}, figure && html("b", {}, figure), words && html("span", {}, words)));
    }));
}

/**
 * A finding that names no section is about the trace's health.
 * @param {string | undefined} section
 */
function evidenceLink(section) {
    const view = findView(section);
    if (view)
        return viewLink(view.key, view.title);
    const jump = (/** @type {Event} */ event) => {
        event.preventDefault();
        byId("health").focus();
    };
    return WHOLE.report.health.length > 0 &&
        furnish(viewLink("overview", _("Trace health")), {onclick: jump}, []);
}

/** @param {Moment | null | undefined} moment */
function momentLink(moment) {
    return moment && WHOLE.timeline &&
        viewLink("timeline", _("Worst moment"), momentSettings(moment));
}

function findingsCard() {
    const {findings, verdict} = DATA.report;
    const items = findings.map(({sentence, section}, index) => html("li", {},
        html("p", {}, prose(sentence)), momentLink(DATA.moments[index]), evidenceLink(section)));
    return card(_("Findings"), null, verdict && html("p.verdict", {}, prose(verdict)),
        items.length ? html("ol.findings.bleed", {}, items)
            : !verdict && nothing(_("Nothing stands out.")));
}

function healthCard() {
    // Damage outside the chosen interval still matters.
    const {health} = WHOLE.report;
    const element = card(_("Trace health"), null, html("ul.health", {}, health.length
        ? health.map(text => html("li.bad", {}, icon("warning"), html("span", {}, text)))
        : html("li.good", {}, icon("check"),
            html("span", {}, _("No problems were found in the trace.")))));
    return furnish(element, {id: "health", tabindex: -1}, []);
}

/**
 * What a section adds to the summary on the terminal, under a link to the rest.
 * @param {Section} section
 */
function summaryCards(section) {
    const tables = section.tables.filter(table => !OWN_SUMMARIES.includes(table.key) &&
        (table.summary_rows || section.key === "efficiency"));
    const paragraphs = section.paragraphs.slice(0, section.summary_paragraphs || 0);
    const cards = tables.map(table =>
        tableCard({...table, layout: undefined}, `overview.${table.key}`, true));
    if (paragraphs.length)
        cards.unshift(card(section.title, null,
            paragraphs.map(text => html("p", {}, prose(text)))));
    for (const {firstElementChild: header} of cards)
        furnish(/** @type {Element} */ (header), {}, [viewLink(section.key, _("Details"))]);
    return cards;
}

function overview() {
    return [
        factTiles(),
        findingsCard(),
        timeCard(),
        ...topFunctions().map(table => tableCard(table, "top")),
        ...DATA.report.sections.flatMap(summaryCards),
        healthCard(),
    ];
}
