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

/** The series are the listed groups, then all other groups, then start-up. */
interface Timeline {
    groups: number[];
    edges: number[]; // of the bins, from the first event
    workFrom: number; // the bins between MPI_Init and MPI_Finalize
    workTo: number;
    ticks: number[][]; // by series, then bin
    /** By part, then bin: 0 if it is empty, else 100 * the dominant series + its percentage. */
    map: number[][];
}

interface Matrix extends Parted {
    squares: number[]; // threes: sender * parts + receiver, messages, bytes
}

/** As in a saved profile (doc/saved-profiles.md), with what ../data-report.c adds. */
interface RunReport {
    title: string;
    subject: string;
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
    summary_rows?: number;
    summary_only?: boolean;
    chart?: "bars" | "range_bars" | "box_plot" | "heat_map" | "histogram" | "tree";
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
