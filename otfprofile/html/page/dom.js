// Making elements. Strings only ever become text nodes and attribute values.
"use strict";

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>}
 *      Attributes */

/**
 * A function is a listener, and "onclick" is its name. An attribute that is false is left out.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function furnish(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === "function")
            element.addEventListener(name.slice(2), value);
        else if (value !== false && value !== null && value !== undefined)
            element.setAttribute(name, value === true ? "" : String(value));
    }
    for (const child of children.flat())
        if (child)
            element.append(child);
    return element;
}

/**
 * @param {string} kind a tag and its classes, such as "p.note"
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
function html(kind, attributes = {}, ...children) {
    const [tag, ...classes] = kind.split(".");
    const element = document.createElement(tag);
    if (classes.length)
        element.className = classes.join(" ");
    return furnish(element, attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
function svg(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    return furnish(element, attributes, children);
}

/**
 * An element that is known to exist.
 * @param {string} id
 */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

const NARROW_SCREEN = matchMedia("screen and (max-width: 700px)");

const ICONS = {
    logo: "M4 5h16M4 10h9M16 10h4M4 15h5M16 15h2M4 20h2",
    overview: "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z",
    profile: "M4 6h16M4 12h11M4 18h6",
    flame: "M3 4h18v5H3zM3 9h11v5H3zM3 14h6v5H3z",
    timeline: "M3 6h6M13 6h8M3 12h10M17 12h4M3 18h3M10 18h11",
    messages: "M4 8h15l-4-4M20 16H5l4 4",
    colours: "M12 3c4 5 6.5 8 6.5 11.5a6.5 6.5 0 0 1-13 0C5.5 11 8 8 12 3z",
    chevron: "M9 6l6 6-6 6",
    copy: "M9 9h11v11H9zM5 15H4V4h11v1",
    check: "M5 13l4 4L19 7",
    warning: "M12 4L2.5 20h19zM12 10v4M12 17v.1",
    info: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11v5M12 8v.1",
};

/** @param {keyof typeof ICONS} name */
function icon(name) {
    return svg("svg", {"class": "icon", "viewBox": "0 0 24 24", "aria-hidden": "true"},
        svg("path", {d: ICONS[name]}));
}

/**
 * @param {string} title
 * @param {Child | Child[]} tools
 * @param {...(Child | Child[])} content
 */
function card(title, tools, ...content) {
    return html("section.card", {},
        html("header", {}, html("h2", {}, title), tools && html("div.tools", {}, tools)),
        ...content);
}

/**
 * TEXT in pieces, so that no line ends within "1.5 ms" or "(id 6)".
 * @param {string} text
 */
function prose(text) {
    return text.split(/(\d (?:%|(?:[nµm]?s|(?:[KMGTPE]i)?B)\b)|\(ids? \d)/)
        .map((piece, index) => index % 2 ? html("span.unbroken", {}, piece) : piece);
}

/** @param {string | null | undefined} text */
function note(text) {
    return text ? html("p.note", {}, prose(text)) : null;
}

/**
 * Tells what the page leaves out, if anything.
 * @param {...(string | null)} sentences
 */
function notice(...sentences) {
    const text = sentences.filter(Boolean).join(" ");
    return text ? html("p.notice", {}, icon("info"), text) : null;
}

/** @param {string} text */
function nothing(text) {
    return html("p.nothing", {}, text);
}

/** @param {string} colour */
function swatch(colour) {
    return html("span.swatch", {style: `background:${colour}`});
}

/** @param {{name: string, colour: string}[]} entries */
function legend(entries) {
    return html("ul.legend", {},
        entries.map(entry => html("li", {}, swatch(entry.colour), entry.name)));
}

/**
 * @param {number} fraction
 * @param {string} colour
 */
function meter(fraction, colour) {
    return html("span.meter", {},
        html("span", {style: `width:${percentage(fraction)};background:${colour}`}));
}

/** @param {Point[]} ticks */
function axis(ticks) {
    return html("div.axis", {"aria-hidden": "true"},
        ticks.map(([at, label]) => html("span", {style: `left:${percentage(at)}`}, label)));
}

/**
 * Runs the action for the key that was pressed, if there is one.
 * @param {KeyboardEvent} event
 * @param {Record<string, () => void>} actions
 */
function followKey(event, actions) {
    if (actions[event.key] && !event.altKey && !event.ctrlKey && !event.metaKey) {
        event.preventDefault();
        actions[event.key]();
    }
}

/**
 * Moves the one tab stop of a table or graph.
 * @param {HTMLElement} from
 * @param {Element | null | undefined} to
 */
function moveFocus(from, to) {
    if (to instanceof HTMLElement) {
        from.tabIndex = -1;
        to.tabIndex = 0;
        to.focus();
    }
}

/**
 * Makes the elements in CONTAINER that match SELECTOR one tab stop, among which the arrows move.
 * @param {HTMLElement} container
 * @param {string} selector
 */
function roving(container, selector) {
    const all = /** @type {HTMLElement[]} */ ([...container.querySelectorAll(selector)]);
    all.forEach((element, index) => {
        const go = (/** @type {number} */ step) => () => moveFocus(element, all[index + step]);
        furnish(element, {
            tabindex: index ? -1 : 0,
            onkeydown: event => followKey(event,
                {ArrowUp: go(-1), ArrowLeft: go(-1), ArrowDown: go(1), ArrowRight: go(1)}),
        }, []);
    });
    return container;
}

/** @param {HTMLElement} element */
function copyText(element) {
    /** @type {Selection} */ (getSelection()).selectAllChildren(element);
    // Unlike navigator.clipboard, this works on a page that is served without TLS too.
    document.execCommand("copy");
}

/**
 * Replaces the content of CONTAINER. What has an id keeps its focus, caret and scroll position.
 * @param {HTMLElement} container
 * @param {(Child | Child[])[]} content
 */
function redraw(container, content) {
    const active = document.activeElement;
    const focused = active && container.contains(active) ? active.id : "";
    const caret = active instanceof HTMLInputElement ? active.selectionStart : null;
    const scrolled = [...container.querySelectorAll(".scroll[id]")]
        .map(({id, scrollLeft, scrollTop}) => ({id, left: scrollLeft, top: scrollTop}));
    const top = window.scrollY;
    container.replaceChildren();
    furnish(container, {}, content);
    for (const position of scrolled) {
        const element = document.getElementById(position.id);
        if (element)
            element.scrollTo(position);
    }
    window.scrollTo({top});
    const successor = focused && (document.getElementById(focused) ||
        container.querySelector("[tabindex='0']"));
    if (successor instanceof HTMLElement)
        successor.focus({preventScroll: true});
    if (successor instanceof HTMLInputElement && caret !== null)
        successor.setSelectionRange(caret, caret);
}
