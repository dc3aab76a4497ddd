// Nested boxes, as wide as their time: the flame graph, and the report's trees.
"use strict";

/**
 * @typedef {object} Box
 * @property {string} id
 * @property {string} name
 * @property {string} value
 * @property {string} colour
 * @property {number} level
 * @property {number} left from 0 to 1
 * @property {number} width
 * @property {boolean} [faint]
 * @property {() => Tip} describe
 * @property {() => void} [act]
 */

/**
 * The box that an arrow key leads to: the next in its level, or the one above or below.
 * @param {Box[]} boxes
 * @param {Box} from
 * @param {number} down
 * @param {number} right
 */
function neighbourBox(boxes, from, down, right) {
    const level =
        boxes.filter(box => box.level === from.level + down).sort((a, b) => a.left - b.left);
    if (right)
        return level[level.indexOf(from) + right];
    const overlap = (/** @type {Box} */ box) =>
        Math.min(box.left + box.width, from.left + from.width) - Math.max(box.left, from.left);
    return level.find(box => overlap(box) > 1e-9);
}

/**
 * @param {Box[]} boxes
 * @param {string} title
 */
function drawBoxes(boxes, title) {
    const levels = 1 + largest(boxes.map(box => box.level));
    return html("div.boxes", {"role": "group", "aria-label": title, "style": `--levels:${levels}`},
        boxes.map((box, index) => {
            const go = (/** @type {number} */ down, /** @type {number} */ right) => () => {
                const next = neighbourBox(boxes, box, down, right);
                moveFocus(element, next && document.getElementById(next.id));
            };
            const element = html(box.faint ? "button.box.faint" : "button.box", {
                "id": box.id,
                "type": "button",
                "tabindex": index ? -1 : 0,
                "aria-label": `${box.name}, ${box.value}`,
                "style": `--level:${box.level};left:${percentage(box.left)};` +
                    `width:${percentage(box.width)};--fill:${box.colour};--on:${inkOn(box.colour)}`,
                "onclick": box.act,
                "onkeydown": event => followKey(event, {
                    ArrowUp: go(-1, 0),
                    ArrowDown: go(1, 0),
                    ArrowLeft: go(0, -1),
                    ArrowRight: go(0, 1),
                }),
                ...tipListeners(box.describe),
            }, box.width * window.innerWidth > 36 &&
                html("div", {}, html("span", {}, box.name), html("small", {}, box.value)));
            return element;
        }));
}
