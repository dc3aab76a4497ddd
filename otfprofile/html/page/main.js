// The frame of the page, and the choice of its view.
"use strict";

/**
 * @typedef {object} View
 * @property {string} key
 * @property {string} title
 * @property {keyof typeof ICONS} [icon]
 * @property {() => Child[]} draw
 * @property {() => void} [mount] runs once the drawing is in the page
 */

/** @type {View[]} */
const OWN_VIEWS = [
    {key: "overview", title: _("Overview"), icon: "overview", draw: overview},
    {key: "profile", title: _("Function profile"), icon: "profile", draw: profileView},
    {key: "flame", title: _("Flame graph"), icon: "flame", draw: flameView},
    {key: "timeline", title: _("Timeline"), icon: "timeline", draw: timelineView,
        mount: mountTimeline},
    {key: "messages", title: _("Communication"), icon: "messages", draw: communicationView},
];

/** @type {View[]} A section with the key of a view above is part of that view. */
const SECTION_VIEWS = DATA.report.sections
    .filter(section => !OWN_VIEWS.some(view => view.key === section.key))
    .map(section => ({key: section.key, title: section.title, draw: () => sectionView(section)}));

const THEMES = {auto: _("Auto"), light: _("Light"), dark: _("Dark")};
const SYSTEM_IS_DARK = matchMedia("(prefers-color-scheme: dark)");
const PAPER = matchMedia("print");
const NAVIGATION = html("nav.scroll", {"id": "views", "aria-label": _("Views")});
const APPEARANCE = html("div.tools");
const HEADING = html("h1", {tabindex: -1});
const CONTENT = html("div.content", {id: "content"});

/** @param {string | null | undefined} key */
function findView(key) {
    return [...OWN_VIEWS, ...SECTION_VIEWS].find(view => view.key === key);
}

function currentView() {
    // The timeline was a map in release 0.1.0.
    return findView(Address.get("view") === "map" ? "timeline" : Address.get("view")) ||
        OWN_VIEWS[0];
}

/** The links carry all settings, so they change with each. */
function drawNavigation() {
    for (const link of document.querySelectorAll("a[data-view]")) {
        const view = link.getAttribute("data-view");
        link.setAttribute("href", Address.link({view}));
        link.setAttribute("aria-current", view === currentView().key ? "page" : "false");
    }
    for (const link of document.querySelectorAll("a[data-settings]"))
        link.setAttribute("href",
            Address.link(JSON.parse(link.getAttribute("data-settings") || "")));
}

/** @param {boolean} printing paper is white, whatever the theme */
function drawView(printing = PAPER.matches) {
    leaveTip();
    const view = currentView();
    const theme = chosen("theme", THEMES);
    const dark = theme === "auto" ? SYSTEM_IS_DARK.matches : theme === "dark";
    document.documentElement.dataset.theme = dark && !printing ? "dark" : "light";
    HEADING.textContent = view.title;
    followScope();
    redraw(CONTENT, [doubtsNotice(view.key), scopeBar(view.key), view.draw()]);
    markUnfollowed(CONTENT);
    drawNavigation();
    fitTables();
    if (view.mount)
        view.mount();
}

/** @param {string} view the overview of the whole run has them among its findings */
function doubtsNotice(view) {
    return WHOLE.doubts.length > 0 && (view !== "overview" || DATA !== WHOLE) &&
        html("p.notice.bad", {id: "doubts"}, icon("warning"), WHOLE.doubts.join(" "));
}

function followAddress() {
    const before = HEADING.textContent;
    const left = Address.settings;
    const place = Steps.arrive();
    Address.read();
    if (place !== undefined)
        Address.store(appearanceOf(left));
    hideTip();
    redraw(APPEARANCE, [
        GROUPS.length > 0 &&
            button("colours", [icon("colours"), html("span", {}, _("Colours"))], openColourEditor),
        segments("theme", _("Theme"), THEMES),
    ]);
    drawView();
    if (before !== HEADING.textContent) {
        const link = byId(`view-${currentView().key}`);
        link.scrollIntoView({block: "nearest", inline: "center"});
        window.scrollTo({top: place || 0});
        if (before)
            HEADING.focus({preventScroll: true});
    }
}

function start() {
    const link = (/** @type {View} */ view) =>
        html("a", {"id": `view-${view.key}`, "data-view": view.key},
            view.icon && icon(view.icon), view.title);
    furnish(NAVIGATION, {}, [
        OWN_VIEWS.map(link), SECTION_VIEWS.length > 0 && html("h2", {}, _("Report")),
        SECTION_VIEWS.map(link),
    ]);
    document.body.append(
        html("aside", {},
            html("div.brand", {}, icon("logo"),
                html("div", {}, html("strong", {}, DATA.report.subject),
                    html("span", {}, DATA.report.title))),
            NAVIGATION,
            html("footer", {}, `otfutils ${DATA.version}`)),
        html("main", {}, html("header", {}, HEADING, APPEARANCE), CONTENT),
        TOOLTIP);
    followAddress();

    watchTips();
    window.addEventListener("hashchange", followAddress);
    window.addEventListener("resize", fitTables);
    window.addEventListener("scroll", holdHeadings);
    window.addEventListener("beforeprint", () => drawView(true));
    window.addEventListener("afterprint", () => drawView(false));
    // The browser would scroll before the view is drawn. After a reload, it may.
    history.scrollRestoration = "manual";
    window.addEventListener("pagehide", () => history.scrollRestoration = "auto");
    // The number of labels depends on the width.
    for (const medium of [SYSTEM_IS_DARK, PAPER, NARROW_SCREEN])
        medium.addEventListener("change", () => drawView());
}

start();
