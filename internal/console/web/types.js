// The shapes of the server's replies, as far as the console reads them. Times are in nanoseconds. Only tsc loads this.

/**
 * @typedef {{name: string, live: boolean, history: boolean}} About
 * @typedef {{sm: number, nctx: number, ls: number, timers: number, rq: number, iq: number, oq: number,
 *   rx: number, tx: number, rt: number, processed: number, uncaught: number}} Counts
 * @typedef {Counts & {uptime: number, pm: number, monitors: number, lcn: string, lcq: number,
 *   user: ?Record<string, string>}} Status
 * @typedef {Counts & {at: string, heapBytes: number}} Metric
 *
 * @typedef {{state: string, wall: number, cpu: number, eventsIn: number, eventsOut: number,
 *   instances: number, listeners: number}} Work
 * @typedef {{verb: string, events: ?string[], channel?: string, file?: string, line?: number, count: number}} Flow
 * @typedef {{id: number, listeners: number, moreListeners?: boolean, channels?: string[]}} Instance
 * @typedef {Work & {id: number, name: string, queue: number, members?: Instance[], instancesLeftOut?: number}} Context
 * @typedef {Work & {id: string, kind: string, name: string, detail?: string, file?: string, line?: number,
 *   bytesRead: number, bytesWritten: number, inputs?: Flow[], outputs?: Flow[],
 *   contexts?: Context[], contextsLeftOut?: number}} GraphNode
 * @typedef {{from: string, to: string, event: string, channel?: string, queue: boolean, sent: number}} Edge
 * @typedef {{uptime: number, engineCpu: number, nodes: ?GraphNode[], edges: ?Edge[], edgesLeftOut?: number}} Graph
 *
 * @typedef {{name: string, file?: string, line?: number}} Frame
 * @typedef {{context: number, contextName: string, monitor?: string, state: string, time: number, frames: ?Frame[]}} Stack
 * @typedef {{elapsed: number, stacks: Stack[], timeLeftOut?: number}} Profile
 *
 * @typedef {{file: string, line: number, source: string, note?: string}} Place
 * @typedef {Place & {kind: string, title: string, evidence: ?string[], chain?: Place[], remedy: string}} Finding
 * @typedef {{bottleneck: string, reason: string, findings: ?Finding[]}} Diagnosis
 * @typedef {{name: string, displayName: string, description: string, fields: string[], types: string[], rows: string[][]}} Table
 *
 * @typedef {{id: string, name: string, command: string, parent?: {id: string, relation: string}, weir: string,
 *   host: string, pid: number, arguments: ?string[], parameters: ?Record<string, string>,
 *   sources: ?{name: string, sha256: string, part: string}[], start: string, updated: string, end?: string,
 *   outcome: string, error?: string, latest: Metric, logLinesLeftOut?: number, dataProfile: boolean}} Run
 * @typedef {{at: string, level: string, monitor?: string, instance?: number, text: string}} LogLine
 * @typedef {{value: string, event: string}} Extreme
 * @typedef {{name: string, type: string, missing: number, min?: Extreme, max?: Extreme, distinct?: {count: number},
 *   lengths?: {min: number, max: number, mean: number},
 *   quantiles?: {p01: number, p25: number, p50: number, p75: number, p99: number}}} Field
 * @typedef {{node: string, type: string, count: number, first?: string[], last?: string[], random?: string[],
 *   fields?: Field[]}} DataSet
 */

export {};
