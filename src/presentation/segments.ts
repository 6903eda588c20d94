// Messages and a table for a model's metrics in each segment (subgroup) of a column.
import { MIN_SEGMENT_ROWS } from '#core/evaluate/segments'
import { counted, formatCount, quoted } from '#core/phrases'
import { type Goal, improvementIn, metricInWords, metrics } from '#core/tasks/metrics'
import type { Segment, Segments } from '#core/yardsticks/by-segment'
import { type YardstickName, yardstickNames } from '#core/yardsticks/yardsticks'
import { describeBaseline, formatInterval } from './evaluation'
import { formatMetric } from './metrics'
import { formatPercent } from './numbers'
import { SIGNIFICANCE_LEVEL } from './verdict'
import { yardstickWords } from './yardsticks'

const capitalised = (text: string): string => text.replace(/^./, (initial) => initial.toUpperCase())

/** Returns a sentence for each segment where the model does clearly worse. */
export function segmentWarnings({ column, goal, segments }: Segments): string[] {
  return segments.flatMap(({ name, rows, scores, worseThan }) => {
    if (!scores || worseThan === null) return []
    const metricText = `${metricInWords(goal)} ${formatMetric(goal, scores[goal])} on ${counted(rows, 'row')}`
    const finding = `It does clearly worse where ${quoted(column)} is ${quoted(name)}: ${metricText}, against ${formatMetric(goal, worseThan)} elsewhere.`
    const standing = scores.beatsBaseline ? 'still better' : 'not clearly better'
    const baseline = `${describeBaseline(scores)} there (${formatMetric(goal, scores.baseline[goal])})`
    return `${finding} That is ${standing} than ${baseline}.`
  })
}

/** Returns a short warning about the first weak segment, for a report's first page. */
export function summariseWeakSegment({ column, goal, segments }: Segments): string | null {
  const weak = segments.find(({ worseThan }) => worseThan !== null)
  if (!weak) return null
  const metricText = `${metricInWords(goal)} ${formatMetric(goal, weak.scores?.[goal])}`
  return `It does worse where ${column} is ${quoted(weak.name)}: ${metricText}, against ${formatMetric(goal, weak.worseThan)} elsewhere.`
}

/** Returns the sentence to show when no segment is weak. */
export function describeEvenSegments({ segments }: Segments): string {
  const judged = segments.filter(({ rows, scores }) => scores && rows >= MIN_SEGMENT_ROWS).length
  if (judged < 2)
    return `There is nothing to compare: fewer than two segments have a score on ${MIN_SEGMENT_ROWS} rows or more.`
  const unjudged = segments.length - judged
  const caveat = unjudged > 0 ? `, though ${formatCount(unjudged)} could not be judged` : ''
  return `No segment is served clearly worse than the others${caveat}.`
}

export interface SegmentTable {
  headings: string[]
  rows: { cells: string[]; worse: boolean }[]
  caption: string
}

/** Returns the positive class's share of the segment, and its recall there. */
function positiveClassCells({ scores, rows }: Segment): string[] {
  const positive = scores?.classes[1]
  if (!positive) return ['–', '–']
  return [formatPercent(positive.rows / rows), positive.rows > 0 ? formatPercent(positive.recall) : '–']
}

function yardstickCell({ scores, yardsticks }: Segment, name: YardstickName, goal: Goal): string {
  const yardstick = yardsticks[name]
  const text = formatMetric(goal, yardstick?.score)
  const isClear = yardstick && yardstick.p !== null && yardstick.p < SIGNIFICANCE_LEVEL
  if (!isClear) return text
  const lead = improvementIn(goal, yardstick.score, scores?.[goal] ?? 0)
  if (lead > 0) return `better: ${text}`
  return lead < 0 ? `worse: ${text}` : text
}

function segmentCaption(segments: Segment[], hasYardsticks: boolean): string {
  const sentences: string[] = []
  if (segments.some(({ scores }) => scores?.estimate === 'optimistic'))
    sentences.push('The settings were tuned on these rows, so the scores are optimistic.')
  sentences.push('Verdicts allow for chance among this many segments.')
  if (hasYardsticks)
    sentences.push('A yardstick is called better or worse than this model only where that is clear.')
  if (segments.some(({ scores }) => !scores))
    sentences.push('A segment whose target does not vary has no score in this goal.')
  return sentences.join(' ')
}

export function segmentTable({ column, goal, segments }: Segments): SegmentTable {
  const { task, label } = metrics[goal]
  const twoClasses = segments.find(({ scores }) => scores?.classes.length === 2)?.scores?.classes
  const yardsticks = yardstickNames
    .toReversed()
    .filter((name) => segments.some((segment) => segment.yardsticks[name]))
  const baselinesDiffer = new Set(segments.flatMap(({ scores }) => scores?.baseline[goal] ?? [])).size > 1

  const headings = [column, 'Rows', label, '95% interval']
  if (baselinesDiffer) headings.push('Baseline')
  if (twoClasses) headings.push(`Are ${quoted(twoClasses[1].name)}`, 'Found')
  headings.push(...yardsticks.map((name) => capitalised(yardstickWords(name, task))))

  const rows = segments.map((segment) => {
    const { name, scores, worseThan } = segment
    const interval = scores?.intervals[goal]
    const cells = [
      name,
      formatCount(segment.rows),
      formatMetric(goal, scores?.[goal]),
      interval ? formatInterval(goal, interval) : ''
    ]
    if (baselinesDiffer) cells.push(formatMetric(goal, scores?.baseline[goal]))
    if (twoClasses) cells.push(...positiveClassCells(segment))
    cells.push(...yardsticks.map((yardstick) => yardstickCell(segment, yardstick, goal)))
    return { cells, worse: worseThan !== null }
  })
  return { headings, rows, caption: segmentCaption(segments, yardsticks.length > 0) }
}
