// The frame of the page, and the choice of its view.
"use strict";

/** @typedef {{key: string, title: string, icon?: keyof typeof ICONS, draw: () => Child[]}} View */

/** @type {View[]} */
const OWN_VIEWS = [
    {key: "overview", title: _("Overview"), icon: "overview", draw: overview},
    {key: "profile", title: _("Function profile"), icon: "profile", draw: profileView},
    {key: "flame", title: _("Flame graph"), icon: "flame", draw: flameView},
    {key: "map", title: _("Time map"), icon: "map", draw: timeMapView},
    {key: "messages", title: _("Communication"), icon: "messages", draw: communicationView},
];

/** @type {View[]} A section with the key of a view above is part of that view. */
const SECTION_VIEWS = DATA.report.sections
    .filter(section => !OWN_VIEWS.some(view => view.key === section.key))
    .map(section => ({key: section.key, title: section.title, draw: () => sectionView(section)}));

const THEMES = {auto: _("Auto"), light: _("Light"), dark: _("Dark")};
const SYSTEM_IS_DARK = matchMedia("(prefers-color-scheme: dark)");
const NAVIGATION = html("nav.scroll", {"id": "views", "aria-label": _("Views")});
const APPEARANCE = html("div.tools");
const HEADING = html("h1", {tabindex: -1});
const CONTENT = html("div.content", {id: "content"});

/** @param {string | null | undefined} key */
function findView(key) {
    return [...OWN_VIEWS, ...SECTION_VIEWS].find(view => view.key === key);
}

function currentView() {
    return findView(Address.get("view")) || OWN_VIEWS[0];
}

/** The links carry all settings, so they change with each. */
function drawNavigation() {
    for (const link of document.querySelectorAll("a[data-view]")) {
        const view = link.getAttribute("data-view");
        link.setAttribute("href", Address.link({view}));
        link.setAttribute("aria-current", view === currentView().key ? "page" : "false");
    }
}

function drawView() {
    hideTip();
    const theme = chosen("theme", THEMES);
    const usual = SYSTEM_IS_DARK.matches ? "dark" : "light";
    document.documentElement.dataset.theme = theme === "auto" ? usual : theme;
    HEADING.textContent = currentView().title;
    redraw(CONTENT, currentView().draw());
}

function followAddress() {
    const before = HEADING.textContent;
    Address.read();
    redraw(APPEARANCE, [
        GROUPS.length > 0 &&
            button("colours", [icon("colours"), html("span", {}, _("Colours"))], openColourEditor),
        segments("theme", _("Theme"), THEMES),
    ]);
    drawNavigation();
    drawView();
    if (before !== HEADING.textContent) {
        const link = byId(`view-${currentView().key}`);
        link.scrollIntoView({block: "nearest", inline: "center"});
        window.scrollTo({top: 0});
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
                html("div", {}, html("strong", {title: DATA.report.subject}, DATA.report.subject),
                    html("span", {}, DATA.report.title))),
            NAVIGATION,
            html("footer", {}, `otfutils ${DATA.version}`)),
        html("main", {}, html("header", {}, HEADING, APPEARANCE), CONTENT),
        TOOLTIP);
    followAddress();

    window.addEventListener("hashchange", followAddress);
    window.addEventListener("keydown", event => event.key === "Escape" && hideTip());
    SYSTEM_IS_DARK.addEventListener("change", drawView);
    // The number of labels depends on the width.
    matchMedia("(max-width: 700px)").addEventListener("change", drawView);
}

start();
