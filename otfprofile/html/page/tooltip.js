// The one tooltip, for the pointer, the keyboard and touch. Screen readers hear what it shows.
"use strict";

/** @typedef {{title: string, lines: [string, string, string?][]}} Tip a line is a label, its value,
 * and perhaps its colour */

const TOOLTIP = html("div.tooltip", {id: "tooltip", role: "status", hidden: true});

/** @type {{tip: Tip | null, by: string}} */
const SHOWN_TIP = {tip: null, by: ""};

/**
 * @param {Tip} tip
 * @param {number} x in the window
 * @param {number} y
 * @param {string} by "keyboard", or the type of a pointer. After a touch, the tip stays
 */
function showTip(tip, x, y, by) {
    const gap = 12;
    const lines = tip.lines.map(([label, value, colour]) =>
        html("div", {}, colour && swatch(colour), html("span", {}, label), html("b", {}, value)));
    const copy = by === "touch" && furnish(
        button("tooltip-copy", icon("copy"), () => copyText(TOOLTIP)), {"aria-label": _("Copy")},
            []);
    Object.assign(SHOWN_TIP, {tip, by});
    TOOLTIP.className = `tooltip by-${by}`;
    TOOLTIP.dataset.hint = _("Ctrl+C copies this.");
    TOOLTIP.replaceChildren();
    furnish(TOOLTIP, {}, [copy, html("strong", {}, tip.title), lines]);
    TOOLTIP.hidden = false;
    const {offsetWidth: width, offsetHeight: height} = TOOLTIP;
    const room = document.documentElement.clientWidth;
    const left = x + gap + width < room ? x + gap : Math.max(x - gap - width, 4);
    const top = y + gap + height < window.innerHeight ? y + gap : Math.max(y - gap - height, 4);
    TOOLTIP.style.transform = `translate(${left}px,${top}px)`;
}

function hideTip() {
    TOOLTIP.hidden = true;
    SHOWN_TIP.tip = null;
}

/** For when its subject loses the pointer or the focus, which a touch does at once. */
function leaveTip() {
    if (SHOWN_TIP.by !== "touch")
        hideTip();
}

/**
 * With nothing selected, copying takes the tip.
 * @param {ClipboardEvent} event
 */
function copyTip(event) {
    const {tip} = SHOWN_TIP;
    if (!tip || !event.clipboardData || String(getSelection()) && SHOWN_TIP.by !== "touch" ||
        event.target instanceof HTMLInputElement)
        return;
    event.clipboardData.setData("text/plain",
        [tip.title, ...tip.lines.map(([label, value]) => `${label}: ${value}`)].join("\n"));
    event.preventDefault();
}

function watchTips() {
    document.addEventListener("copy", copyTip);
    window.addEventListener("keydown", event => event.key === "Escape" && hideTip());
    window.addEventListener("pointerdown", event =>
        TOOLTIP.contains(/** @type {Node} */ (event.target)) || hideTip(), {capture: true});
}

/**
 * The listeners that give an element a tooltip.
 * @param {(element: HTMLElement) => Tip | null} describe
 * @returns {Attributes}
 */
function tipListeners(describe) {
    const point = (/** @type {PointerEvent} */ event) => {
        const tip = describe(/** @type {HTMLElement} */ (event.currentTarget));
        if (tip)
            showTip(tip, event.clientX, event.clientY, event.pointerType);
    };
    return {
        onpointermove: event => event.pointerType === "touch" || point(event),
        onpointerup: event => event.pointerType === "touch" && point(event),
        onpointerleave: leaveTip,
        onfocus: event => {
            const tip = event.target.matches(":focus-visible") && describe(event.target);
            const box = event.target.getBoundingClientRect();
            if (tip)
                showTip(tip, Math.max(box.left, 0), box.bottom - 8, "keyboard");
        },
        onblur: leaveTip,
    };
}
