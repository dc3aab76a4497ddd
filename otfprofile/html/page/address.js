// The settings. They live in the address and nowhere else, so that a link shows the same view.
"use strict";

/** @typedef {Record<string, string | null>} Changes null restores a setting's default */

const Address = {
    settings: new URLSearchParams(),

    read() {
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
        const link = this.link(changes);
        this.settings = new URLSearchParams(link.slice(1));
        try {
            history.replaceState(null, "", link);
        } catch (error) {
            // Browsers refuse very frequent changes, and the next one makes up for it.
        }
        drawNavigation();
    },

    /** @param {Changes} changes */
    change(changes) {
        this.store(changes);
        drawView();
    },
};

/**
 * LIST with ITEM if it lacks it, else without.
 * @param {string[]} list
 * @param {string} item
 */
function toggled(list, item) {
    return list.includes(item) ? list.filter(other => other !== item) : [...list, item];
}
