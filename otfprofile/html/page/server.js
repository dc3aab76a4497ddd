// Questions to otfprofile --serve. ../../serve/answers.h lists them.
"use strict";

/** @type {Map<string, AbortController>} */
const QUESTIONS = new Map();

/**
 * Withdraws the open question on TOPIC. The server notices, and stops working on it.
 * @param {string} topic
 */
function withdraw(topic) {
    const open = QUESTIONS.get(topic);
    if (open)
        open.abort();
    QUESTIONS.delete(topic);
}

/**
 * The answer, which never comes if another question on the same TOPIC follows. An error has a
 * message for people.
 * @param {string} topic
 * @param {string} path
 * @param {Record<string, string | number | null>} query null leaves an argument out
 * @returns {Promise<any>}
 */
async function ask(topic, path, query) {
    withdraw(topic);
    const question = new AbortController();
    QUESTIONS.set(topic, question);
    const search = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(query))
        if (value !== null)
            search.set(name, typeof value === "number" ? value.toFixed(0) : value);
    const {ok, text} = await fetch(`${path}?${search}`, {signal: question.signal})
        .then(async response => ({ok: response.ok, text: await response.text()}))
        .catch(() => ({ok: false, text: null}));
    if (question.signal.aborted)
        return new Promise(() => {});
    QUESTIONS.delete(topic);
    if (text === null)
        throw new Error(_("The server cannot be reached; is otfprofile still running?"));
    if (!ok)
        throw new Error(fill(_("This cannot be shown: %s"), text.trim()));
    return parseData(text);
}
