// The one tooltip. Screen readers hear what it shows.
"use strict";

/** @typedef {{title: string, lines: [string, string, string?][]}} Tip a line is a label, its value,
 * and perhaps its colour */

const TOOLTIP = html("div.tooltip", {id: "tooltip", role: "status", hidden: true});

/**
 * @param {Tip} tip
 * @param {number} x in the window
 * @param {number} y
 */
function showTip(tip, x, y) {
    const gap = 12;
    const lines = tip.lines.map(([label, value, colour]) =>
        html("div", {}, colour && swatch(colour), html("span", {}, label), html("b", {}, value)));
    TOOLTIP.replaceChildren(html("strong", {}, tip.title), ...lines);
    TOOLTIP.hidden = false;
    const {offsetWidth: width, offsetHeight: height} = TOOLTIP;
    const room = document.documentElement.clientWidth;
    const left = x + gap + width < room ? x + gap : Math.max(x - gap - width, 4);
    const top = y + gap + height < window.innerHeight ? y + gap : Math.max(y - gap - height, 4);
    TOOLTIP.style.transform = `translate(${left}px,${top}px)`;
}

function hideTip() {
    TOOLTIP.hidden = true;
}

/**
 * The listeners that give an element a tooltip.
 * @param {() => Tip} describe
 * @returns {Attributes}
 */
function tipListeners(describe) {
    return {
        onpointermove: event => showTip(describe(), event.clientX, event.clientY),
        onpointerleave: hideTip,
        onfocus: event => {
            const box = event.target.getBoundingClientRect();
            if (event.target.matches(":focus-visible"))
                showTip(describe(), box.left, box.bottom - 8);
        },
        onblur: hideTip,
    };
}
