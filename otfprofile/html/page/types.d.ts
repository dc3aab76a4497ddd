// What ../data*.c write into the page. Times are in ticks, and texts arrive translated.

interface Data extends Parted {
    version: string;
    point: string;
    separator: string;
    texts: Record<string, string>;
    ticksPerSecond: number;
    interval: number;
    fromSummaries: boolean;
    report: RunReport;
    calls: Calls;
    served: boolean; // by otfprofile --serve, which has the rest
    lacksProcesses: boolean; // some of the trace's were not read
    doubts: string[]; // about the whole trace
    bins: TimeBins | null;
    moments: (Moment | null)[]; // for each finding
    timeline: Timeline | null;
    matrix: Matrix | null;
}

/** A process, or a run of processes where they do not all fit. */
interface Part {
    label: string;
    id: number; // of its first process
    size: number;
    counts: boolean; // in means and numbers of processes, as a GPU stream does not
    outlier: boolean;
}

interface Parted {
    parts: Part[];
    grouping: string[]; // sentences; none if each part is one process
}

interface Calls {
    groups: string[];
    functions: {name: string, full?: string, group: number}[];
    /** Threes, parents first: parent plus one, function, whether it is start-up. */
    paths: number[];
    /** For each part, fives: index, calls, exclusive time, inclusive time, processes. */
    byGroup: number[][];
    byFunction: number[][];
    byPath: number[][];
    active: number[]; // for each part: its processes that have calls
    functionsNote: string | null;
    pathsNote: string | null;
}

/** The series are the listed groups, all other groups, the time outside calls, and start-up. */
interface TimeBins {
    groups: number[];
    edges: number[]; // of the bins, from the first event
    workFrom: number; // the bins between MPI_Init and MPI_Finalize
    workTo: number;
    ticks: number[][]; // by series, then bin
}

/** What ../timeline/describe.c writes. Times count from the first event, by corrected clocks. */
interface Timeline {
    operand: string; // the trace, as a word of a command
    from: number;
    to: number;
    corrected: boolean;
    rows: TimelineRow[];
    rowCount: number; // with those that do not fit
    counters: {id: number, name: string, unit: string, accumulates: boolean}[];
    hasCurves: boolean;
    markers: {id: number, time: number, name: string, text: string}[]; // id 0: all processes
    markerCount: number;
    markersDamaged: boolean;
    phases: Phase[] | null;
    gaps: {from: number, to: number}[]; // what otfshrink cut out
    /** The numbers are those of messages, waits and pieces of the critical path. */
    links: {patterns: string[], counts: number[], kept: number[]} | null;
    tile?: PackedTile; // of the whole run, unless the page is served
}

interface TimelineRow {
    id: number;
    label: string;
    child?: boolean; // a thread or device
    levels: number; // of its deepest stack
    life?: [number, number];
    counters?: number[];
}

interface Phase {
    kind: "SETUP" | "LOOP" | "END";
    begin: number;
    end: number;
    count: number;
    skipped: number; // iterations before the interval
    step: number;
    iterations: number[]; // the begin of every step-th
}

/** A call, or with the depth -1 a stretch of a row. */
interface Moment {
    id: number;
    depth: number;
    begin: number;
    end: number;
}

/** ../timeline/tile-json.c describes the strings of bytes. */
interface PackedTile {
    from: number;
    to: number;
    lanes: PackedLane[];
    callees: Callee[];
    messages: PackedLinks;
    waits: PackedLinks;
    critical: PackedLinks;
}

interface PackedLane {
    id: number;
    start: number;
    shortest: number; // all calls of at least this length are there
    edges: string;
    /** How the stretches with calls left out divide: by series, then bin, in 255ths. */
    bins?: {from: number, to: number, count: number, series: number[], shares: string};
    curves: {counter: number, start: number, steps: string}[];
}

interface PackedLinks {
    count: number; // with those that are left out
    links: string;
}

interface Callee {
    name: string;
    series: number; // its group; after the last group comes start-up
    source?: string;
    site?: string;
}

interface Matrix extends Parted {
    squares: number[]; // threes: sender * parts + receiver, messages, bytes
}

/** As in a saved profile (doc/saved-profiles.md), with what ../data-report.c adds. */
interface RunReport {
    title: string;
    subject: string;
    verdict?: string;
    facts: {key: string, label: string, value: string}[];
    findings: {sentence: string, section?: string}[];
    health: string[];
    sections: Section[];
}

interface Section {
    key: string;
    title: string;
    paragraphs: string[];
    summary_paragraphs?: number;
    tables: Table[];
}

interface Table {
    key: string;
    title: string;
    caption?: string;
    omitted_rows?: number;
    summary_rows?: number;
    summary_only?: boolean;
    chart?: "bars" | "range_bars" | "box_plot" | "heat_map" | "histogram" | "tree" | "over_time";
    chart_only?: boolean;
    across_label?: string;
    columns: Column[];
    rows: (string | number | null)[][];
    depths?: number[];
    note: string | null;
    layout?: Chart;
}

interface Column {
    key: string;
    title: string;
    detail?: boolean;
    shown_unit: string;
    texts?: string[]; // of a column of numbers
    bars?: number[];
}

/** A position on the axis, from 0 to 1, and the number there. */
type Point = [number, string];

interface Mark {
    value: Point;
    min?: Point;
    max?: Point;
    low?: Point;
    high?: Point;
}

interface Chart {
    title: string;
    note: string | null;
    zero: number;
    ticks: Point[];
    series: string[];
    labels: string[];
    marks: (Mark | null)[][]; // by row, then series
}
