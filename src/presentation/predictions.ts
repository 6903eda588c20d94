// Messages about predicted rows: notes on single rows, warnings about their metrics, and column drift.
import type { ValueNotation, ValueSource } from '#core/features/source-column'
import { sumOf } from '#core/numeric/statistics'
import { counted, formatCount, quotedList } from '#core/phrases'
import type { Drift } from '#core/predict/drift'
import type { Note, NoteCode, NoteCount } from '#core/predict/notes'
import type { ScoringSummary } from '#core/predict/summary'
import { formatClock } from '#core/table/clock'
import { formatDate } from '#core/table/table'
import { metricInWords } from '#core/tasks/metrics'
import { formatMetric } from './metrics'
import { formatNumber, formatPercent } from './numbers'

/** Returns warnings about the ranking and the metrics of scored rows. `classes` lists the model's classes. */
export function scoringWarnings(
  { target, isTrainingData, lackedStakeColumns }: ScoringSummary,
  classes: string[]
): string[] {
  const warnings: string[] = []
  if (lackedStakeColumns.length > 0)
    warnings.push(
      `These rows lack ${quotedList(lackedStakeColumns)}, so they have no expected gain, and are ranked by probability.`
    )
  if (!target) return warnings
  const { evaluation, evaluatedRows, trainingOverlap, unknownLabels } = target
  if (unknownLabels.length > 0) {
    const rowsHave = counted(sumOf(unknownLabels.map(({ rows }) => rows)), 'row has', 'rows have')
    const labels = quotedList(unknownLabels.map(({ label }) => label))
    const effect = evaluation ? 'They count as errors.' : 'So there is no score.'
    warnings.push(
      `${rowsHave} a label that the model does not know: ${labels}. Its classes are ${quotedList(classes)}. ${effect}`
    )
  }
  if (evaluation && target.unweighted)
    warnings.push(
      `The model’s own scores are weighted by “${target.unweighted}”. These rows lack those weights, so here they count alike.`
    )
  if (evaluation && trainingOverlap && trainingOverlap.rows < evaluatedRows) {
    const { goal, rows } = evaluation
    const sentences = [
      `The model learnt from ${formatCount(trainingOverlap.rows)} of these rows, which would flatter it.`
    ]
    if (trainingOverlap.metric !== null)
      sentences.push(`On them ${metricInWords(goal)} is ${formatMetric(goal, trainingOverlap.metric)}.`)
    sentences.push(`The scores are of the other ${formatCount(rows)}.`)
    warnings.push(sentences.join(' '))
  } else if (trainingOverlap || isTrainingData) {
    warnings.push('The model learnt from these very rows, so its scores here flatter it.')
  }
  return warnings
}

/** Each name completes a phrase such as "3 rows with an unseen level". */
export const noteNames: Record<NoteCode, string> = {
  unseen: 'an unseen level',
  gap: 'a missing value',
  unreadable: 'an unreadable value',
  far: 'a value far outside the training range',
  wordless: 'a text whose words are all new',
  ragged: 'too few or too many cells',
  shifted: 'shifted cells and no prediction',
  undefined: 'a formula that gives no value',
  negative: 'a negative prediction, although the target was never negative'
}

const MAX_NOTES_IN_A_ROW = 8
const LONGEST_QUOTE = 60

export function formatValue({ type, hasTime, clock }: Omit<ValueNotation, 'name'>, value: number): string {
  if (clock) return formatClock(Math.round(value * 3600) / 3600, clock)
  return type === 'date' ? formatDate(value, hasTime ?? false) : formatNumber(value, 6)
}

/** Writes the column's minimum and maximum in training. */
export function formatRange(source: ValueSource): string {
  return `${formatValue(source, source.deciles[0])} to ${formatValue(source, source.deciles[10])}`
}

/** Unlike `quoted`, this collapses white space, and never cuts a character in two. */
function quoteCell(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ').trim()]
  return `“${characters.slice(0, LONGEST_QUOTE).join('')}${characters.length > LONGEST_QUOTE ? '…' : ''}”`
}

function describeNote(note: Note): string {
  const filled = (source: ValueSource): string => `filled with ${formatValue(source, source.median)}`
  switch (note.code) {
    case 'unseen':
      if (note.level === null) return 'missing, which it never was in training'
      return `unseen level ${quoteCell(note.level)}`
    case 'gap':
      return `missing, ${filled(note.source)}`
    case 'unreadable': {
      const effect = note.filled ? filled(note.source) : 'and counts as missing'
      return `${quoteCell(note.text)} is not a ${note.source.type}, ${effect}`
    }
    case 'undefined': {
      const cause = 'its formula gives no value, as when it divides by zero'
      return 'deciles' in note.source ? `${cause}, so it is ${filled(note.source)}` : cause
    }
    case 'negative':
      return 'the prediction is negative, although no training value was'
    case 'far':
      return `${formatValue(note.source, note.value)} is far outside the training range (${formatRange(note.source)})`
    case 'wordless':
      return 'none of these words was in the training data, so the text was ignored'
    case 'shifted':
      return 'no prediction: the row has too many cells, so its values are in the wrong columns'
    case 'ragged':
      return 'the row has too few or too many cells, so its values may be out of place'
  }
}

/** Returns one text for each row. A note that many rows share is formatted only once. */
export function describeRowNotes(rows: Note[][]): string[] {
  const knownTexts = new Map<Note, string>()
  function textOf(note: Note): string {
    let text = knownTexts.get(note)
    if (text === undefined) {
      text = note.source ? `${note.source.name}: ${describeNote(note)}` : describeNote(note)
      knownTexts.set(note, text)
    }
    return text
  }
  return rows.map((notes) => {
    const texts = notes.slice(0, MAX_NOTES_IN_A_ROW).map(textOf)
    if (notes.length > texts.length) texts.push(`and ${formatCount(notes.length - texts.length)} more`)
    return texts.join('; ')
  })
}

/** Returns a phrase such as "3 rows with an unseen level, in “island”". */
export function describeNoteCount({ code, rows, columns }: NoteCount): string {
  const phrase = `${counted(rows, 'row')} with ${noteNames[code]}`
  return columns.length > 0 ? `${phrase}, in ${quotedList(columns, 3)}` : phrase
}

/** Returns a clause such as "62% are above 45.2, against at most 30% in training". `earlier` names the older rows. */
export function describeDrift(drift: Drift, earlier = 'training'): string {
  const now = formatPercent(drift.share, 0)
  const before = formatPercent(drift.trainingShare, 0)
  switch (drift.code) {
    case 'below':
    case 'above': {
      const dateSide = drift.code === 'below' ? 'before' : 'after'
      const side = drift.type === 'date' ? dateSide : drift.code
      const earlierShare = drift.trainingShare > 0 ? `at most ${before}` : 'none'
      return `${now} are ${side} ${formatValue(drift, drift.value)}, against ${earlierShare} in ${earlier}`
    }
    case 'gaps':
      return `${now} are missing, against ${before} in ${earlier}`
    case 'level':
      return `${now} are “${drift.level}”, against ${before} in ${earlier}`
    case 'unseen':
      return `${now} are levels that ${earlier} never saw`
  }
}
