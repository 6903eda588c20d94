// "For whom does it work?"
import { FEWEST_SEGMENT_ROWS } from '#core/evaluate/segments'
import { counted, formatCount, quoted } from '#core/phrases'
import { leadIn, metricInWords, metrics } from '#core/tasks/metrics'
import type { Segment, Segments } from '#core/yardsticks/by-segment'
import { yardstickNames } from '#core/yardsticks/yardsticks'
import { describeBaseline, formatInterval } from './evaluation'
import { formatMetric } from './metrics'
import { formatPercent } from './numbers'
import { SIGNIFICANT } from './verdict'
import { yardstickWords } from './yardsticks'

const capitalised = (text: string): string => text.replace(/^./, (initial) => initial.toUpperCase())

/** A sentence for each segment that is served clearly worse. */
export function segmentWarnings({ column, goal, segments }: Segments): string[] {
  return segments.flatMap(({ name, rows, scores, worseThan }) => {
    if (!scores || worseThan === null) return []
    const baseline = `${describeBaseline(scores)} there (${formatMetric(goal, scores.baseline[goal])})`
    return `It does clearly worse where ${quoted(column)} is ${quoted(name)}: ${metricInWords(goal)} ${formatMetric(goal, scores[goal])} on ${counted(rows, 'row')}, against ${formatMetric(goal, worseThan)} elsewhere. That is ${scores.beatsBaseline ? 'still' : 'not clearly'} better than ${baseline}.`
  })
}

/** What to say when there is no such warning. */
export function describeEvenSegments({ segments }: Segments): string {
  const judged = segments.filter(({ rows, scores }) => scores && rows >= FEWEST_SEGMENT_ROWS).length
  if (judged < 2)
    return `There is nothing to compare: fewer than two segments have a score on ${FEWEST_SEGMENT_ROWS} rows or more.`
  const unjudged = segments.length - judged
  return `No segment is served clearly worse than the others${unjudged > 0 ? `, though ${formatCount(unjudged)} could not be judged` : ''}.`
}

export interface SegmentTable {
  headings: string[]
  rows: { cells: string[]; worse: boolean }[]
  caption: string
}

export function segmentTable({ column, goal, segments }: Segments): SegmentTable {
  const { task, label } = metrics[goal]
  const positive = segments.find(({ scores }) => scores?.classes.length === 2)?.scores?.classes[1].name
  const rivals = yardstickNames.toReversed().filter((name) => segments.some((own) => own.yardsticks[name]))
  const ofPositive = ({ scores, rows }: Segment): string[] => {
    const own = scores?.classes[1]
    return [own ? formatPercent(own.rows / rows) : '–', own?.rows ? formatPercent(own.recall) : '–']
  }
  const ofRivals = ({ scores, yardsticks }: Segment): string[] =>
    rivals.map((name) => {
      const { score, p } = yardsticks[name] ?? { score: undefined, p: null }
      const lead = p !== null && p < SIGNIFICANT ? leadIn(goal, score ?? 0, scores?.[goal] ?? 0) : 0
      return `${lead > 0 ? 'better: ' : lead < 0 ? 'worse: ' : ''}${formatMetric(goal, score)}`
    })
  const baselines = new Set(segments.flatMap(({ scores }) => scores?.baseline[goal] ?? [])).size > 1
  const rows = segments.map((segment) => {
    const { name, scores, worseThan } = segment
    const interval = scores?.intervals[goal]
    const cells = [
      name,
      formatCount(segment.rows),
      formatMetric(goal, scores?.[goal]),
      interval ? formatInterval(goal, interval) : '',
      ...(baselines ? [formatMetric(goal, scores?.baseline[goal])] : []),
      ...(positive === undefined ? [] : ofPositive(segment)),
      ...ofRivals(segment)
    ]
    return { cells, worse: worseThan !== null }
  })
  const notes = [
    segments.some(({ scores }) => scores?.estimate === 'optimistic') &&
      'The settings were tuned on these rows, so the scores are optimistic.',
    'Verdicts allow for chance among this many segments.',
    rivals.length > 0 && 'A yardstick is called better or worse than this model only where that is clear.',
    segments.some(({ scores }) => !scores) &&
      'A segment whose target does not vary has no score in this goal.'
  ]
  return {
    headings: [
      column,
      'Rows',
      label,
      '95% interval',
      ...(baselines ? ['Baseline'] : []),
      ...(positive === undefined ? [] : [`Are ${quoted(positive)}`, 'Found']),
      ...rivals.map((name) => capitalised(yardstickWords(name, task)))
    ],
    rows,
    caption: notes.filter(Boolean).join(' ')
  }
}
