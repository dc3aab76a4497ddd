// Buttons and switches. Each has an id, so that it keeps the focus when the view is drawn again.
"use strict";

/**
 * @param {string} id
 * @param {Child | Child[]} label
 * @param {() => void} act
 */
function button(id, label, act) {
    return html("button.button", {id, type: "button", onclick: act}, label);
}

/**
 * Doubles the LIMIT on the rows or pies that are shown.
 * @param {string} label
 * @param {number} limit
 */
function moreButton(label, limit) {
    const more = () => Address.change({rows: String(2 * limit)});
    return html("p.note", {}, button("more-rows", label, more));
}

/**
 * @param {string} id
 * @param {string} label
 * @param {boolean} checked
 * @param {() => void} act
 */
function checkbox(id, label, checked, act) {
    return html("label.check", {}, html("input", {id, type: "checkbox", checked, onchange: act}),
        html("span", {}, label));
}

/**
 * A switch for a setting that is off by default.
 * @param {string} name
 * @param {string} label
 */
function flagSwitch(name, label) {
    const on = Address.get(name) === "on";
    return checkbox(name, label, on, () => Address.change({[name]: on ? null : "on"}));
}

/**
 * The value of a setting whose CHOICES have these labels. The first is the default.
 * @template {string} T
 * @param {string} name
 * @param {Record<T, unknown>} choices
 */
function chosen(name, choices) {
    return Address.choice(name, /** @type {T[]} */ (Object.keys(choices)));
}

/**
 * Radio buttons that look like one control.
 * @param {string} name
 * @param {string} label
 * @param {Record<string, string>} choices
 * @param {(changes: Changes) => void} change
 */
function segments(name, label, choices, change = changes => Address.change(changes)) {
    return html("div.segments", {"role": "radiogroup", "aria-label": label},
        Object.entries(choices).map(([value, text], index) => html("label", {},
            html("input", {
                id: `${name}-${value}`,
                type: "radio",
                name,
                checked: value === chosen(name, choices),
                onchange: () => change({[name]: index ? value : null}),
            }),
            html("span", {}, text))));
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
function labelled(label, control) {
    return html("div.labelled", {}, html("span", {"aria-hidden": "true"}, label), control);
}

/**
 * Calls UPDATE instead of drawing the view again, which would disturb the typing.
 * @param {string} name
 * @param {() => void} update
 */
function searchBox(name, update) {
    return html("input.search", {
        "id": name,
        "type": "search",
        "value": Address.get(name),
        "placeholder": _("Search by name"),
        "aria-label": _("Search by name"),
        "autocomplete": "off",
        "spellcheck": "false",
        "oninput": event => {
            Address.store({[name]: event.target.value || null});
            update();
        },
    });
}

/**
 * What was typed in a search box, in lower case.
 * @param {string} name
 */
function searchText(name) {
    return (Address.get(name) || "").trim().toLowerCase();
}

/**
 * The heading of a column by which a table can be sorted.
 * @param {string} id
 * @param {Child[]} label
 * @param {{numeric: boolean, direction: number, act: () => void}} how direction: 1, -1 or 0
 */
function sortHeading(id, label, {numeric, direction, act}) {
    const order = direction > 0 ? "ascending" : "descending";
    return html(numeric ? "th.number" : "th", {"scope": "col", "aria-sort": !!direction && order},
        html("button.sort", {id, type: "button", onclick: act}, label));
}

/**
 * The column and direction of a setting such as "-calls", which sorts by descending calls.
 * @param {string} text
 */
function parseOrder(text) {
    return {key: text.replace(/^-/, ""), direction: text.startsWith("-") ? -1 : 1};
}

/**
 * The setting after a click on the heading KEY. Numbers start with the largest.
 * @param {{key: string, direction: number}} order
 * @param {string} key
 * @param {boolean} numeric
 */
function nextOrder(order, key, numeric) {
    return ((order.key === key ? order.direction > 0 : numeric) ? "-" : "") + key;
}

const NAME_ORDER = new Intl.Collator(undefined, {numeric: true});

/**
 * Blanks come last in either direction.
 * @param {number | null} a
 * @param {number | null} b
 * @param {number} direction
 */
function compareNumbers(a, b, direction) {
    if (Number.isFinite(a) && Number.isFinite(b))
        return direction * (Number(a) - Number(b));
    return Number(Number.isFinite(b)) - Number(Number.isFinite(a));
}

/**
 * A link to VIEW with other SETTINGS too. It gets its address from drawNavigation.
 * @param {string} view
 * @param {string} label
 * @param {Changes} settings
 */
function viewLink(view, label, settings = {}) {
    return html("a.onward", {"data-settings": JSON.stringify({view, ...settings})}, label,
        icon("chevron"));
}

/**
 * A command that the reader may copy.
 * @param {string} id
 * @param {string} text
 */
function command(id, text) {
    const code = html("code", {id}, text);
    return html("span.command", {}, code, button(`${id}-copy`, _("Copy"), () => copyText(code)));
}
