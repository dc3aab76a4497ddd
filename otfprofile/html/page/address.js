// The settings. They live in the address and nowhere else, so that a link shows the same view.
"use strict";

/** @typedef {Record<string, string | null>} Changes null restores a setting's default */

const Address = {
    settings: new URLSearchParams(),
    timer: 0,

    read() {
        clearTimeout(this.timer);
        this.settings = new URLSearchParams(location.hash.slice(1));
    },

    /** @param {string} name */
    get(name) {
        return this.settings.get(name);
    },

    /**
     * One of the CHOICES, of which the first is the default.
     * @template {string} T
     * @param {string} name
     * @param {T[]} choices
     */
    choice(name, choices) {
        return choices.find(choice => choice === this.get(name)) || choices[0];
    },

    /**
     * @param {string} name
     * @param {string[]} usual
     */
    list(name, usual = []) {
        const text = this.get(name);
        return text === null ? usual : text.split(",").filter(Boolean);
    },

    /** @param {Changes} changes */
    link(changes) {
        const settings = new URLSearchParams(this.settings);
        for (const [name, value] of Object.entries(changes)) {
            if (value === null)
                settings.delete(name);
            else
                settings.set(name, value);
        }
        return "#" + settings.toString().replace(/%2C|%3A/g, decodeURIComponent);
    },

    /**
     * Changes the settings, and leaves the drawing to the caller.
     * @param {Changes} changes
     */
    store(changes) {
        this.storeSoon(changes);
        this.write();
    },

    /**
     * The same for a gesture: browsers refuse very frequent changes of the address.
     * @param {Changes} changes
     */
    storeSoon(changes) {
        this.settings = new URLSearchParams(this.link(changes).slice(1));
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.write(), 150);
    },

    write() {
        clearTimeout(this.timer);
        try {
            history.replaceState(history.state, "", this.link({}));
        } catch (error) {
            // The next change makes up for one that is refused.
        }
        drawNavigation();
    },

    /** @param {Changes} changes */
    change(changes) {
        this.store(changes);
        drawView();
    },

    /**
     * Like store, as a step that the browser's Back undoes.
     * @param {Changes} changes
     */
    advance(changes) {
        this.write();
        history.pushState(null, "", this.link(changes));
        Steps.arrive();
        this.store(changes);
    },
};

/** The entries of the browser's history, each with how far the page was scrolled. */
const Steps = {
    current: "",
    /** @type {Map<string, number>} */
    places: new Map(),

    /** Call it before the view changes. Returns the place of an entry that was seen before. */
    arrive() {
        this.places.set(this.current, window.scrollY);
        if (!history.state)
            history.replaceState(`${Date.now()} ${this.places.size}`, "");
        this.current = history.state;
        return this.places.get(this.current);
    },
};

/**
 * The changes that bring the theme and colours of SETTINGS to the present ones.
 * @param {URLSearchParams} settings
 * @returns {Changes}
 */
function appearanceOf(settings) {
    return Object.fromEntries([...settings.keys(), ...Address.settings.keys()]
        .filter(name => /^(theme|colour\d+)$/.test(name)).map(name => [name, settings.get(name)]));
}

/**
 * LIST with ITEM if it lacks it, else without.
 * @param {string[]} list
 * @param {string} item
 */
function toggled(list, item) {
    return list.includes(item) ? list.filter(other => other !== item) : [...list, item];
}
