// Scores a CSV file that is chosen or dropped, shows its first rows, and offers them all for download.
import { cancelled, MarginError } from '#core/errors'
import { counted, formatCount, quoted } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import type { ScoringSummary } from '#core/predict/summary'
import { outputFormatDetails } from '#core/table/output-formats'
import { mergeReadOptions, type ReadOptions } from '#core/table/read-options'
import type { Cell } from '#core/table/table'
import type { Work } from '#core/work'
import { bytesSource } from '#files/read/bytes/source'
import { isPacked } from '#files/read/formats'
import { csvLines } from '#files/write/csv'
import { openInput } from '#operations/predict/input'
import { outputRows } from '#operations/predict/output'
import { Scoring } from '#operations/predict/scoring'
import { stemOf } from '#presentation/model-formats'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { describeDrift, describeNoteCount } from '#presentation/predictions'
import { button, element, failureNotice } from './elements'
import { REASON_COUNT } from './score-typed-row'

const SHOWN_ROWS = 100
const SHOWN_SHIFTS = 5
const MILLISECONDS_BETWEEN_REDRAWS = 100
/** The byte-order mark makes a spreadsheet read the file as UTF-8. */
const BYTE_ORDER_MARK = '\ufeff'

interface ScoredFile {
  names: string[]
  inputColumnCount: number
  firstRows: Cell[][]
  csv: Blob
  summary: ScoringSummary
}

async function scoreFile(model: Model, file: File, options: ReadOptions, work: Work): Promise<ScoredFile> {
  const source = bytesSource(file.name, new Uint8Array(await file.arrayBuffer()))
  if (await isPacked(source))
    throw new MarginError(
      'unsupported-format',
      `This page reads CSV files. Save ${quoted(file.name)} as CSV, and try again.`
    )
  const input = await openInput(model, { source, options, mapping: [] }, work)
  const scoring = new Scoring(model, input, null, REASON_COUNT)
  const { names, batches } = await outputRows(scoring, scoring.batches(work), { storage: 'text' }, work)
  const { dialect } = outputFormatDetails.csv
  const parts = [BYTE_ORDER_MARK, csvLines([names], dialect)]
  const firstRows: Cell[][] = []
  for await (const rows of batches) {
    firstRows.push(...rows.slice(0, SHOWN_ROWS - firstRows.length))
    parts.push(csvLines(rows, dialect))
  }
  const csv = new Blob(parts, { type: 'text/csv' })
  return { names, inputColumnCount: input.records.names.length, firstRows, csv, summary: scoring.summary() }
}

/** Shows the first input column, then the added ones, and then the rest. */
function tableOf({ names, inputColumnCount, firstRows }: ScoredFile): HTMLElement {
  const reordered = <Item>(row: Item[]): Item[] => [
    row[0],
    ...row.slice(inputColumnCount),
    ...row.slice(1, inputColumnCount)
  ]
  const cellOf = (cell: Cell): HTMLElement =>
    typeof cell === 'number'
      ? element('td', { className: 'number' }, formatNumber(cell))
      : element('td', {}, cell ?? '')
  const header = element('tr', {}, ...reordered(names).map((name) => element('th', {}, name)))
  const rows = firstRows.map((row) => element('tr', {}, ...reordered(row).map(cellOf)))
  const table = element('table', {}, element('thead', {}, header), element('tbody', {}, ...rows))
  return element(
    'div',
    { className: 'scrolls', tabIndex: 0, role: 'group', ariaLabel: 'The first rows' },
    table
  )
}

function noticesOf(
  { warnings, notes, drift }: ScoringSummary,
  reread: (change: ReadOptions) => void
): HTMLElement[] {
  const notice = (...children: (Node | string)[]): HTMLElement =>
    element('p', { className: 'warning' }, ...children)
  return [
    ...warnings.map(({ message, remedies = [] }) =>
      notice(message, ...remedies.map(({ label, change }) => button(label, () => reread(change))))
    ),
    ...notes.map((count) => notice(`${describeNoteCount(count)}.`)),
    ...drift
      .slice(0, SHOWN_SHIFTS)
      .map((shift) => notice(`${quoted(shift.column)} has shifted: ${describeDrift(shift)}.`))
  ]
}

function downloadLine(file: File, { csv, summary }: ScoredFile): HTMLElement {
  const download = `${stemOf(file.name)} predictions.csv`
  const link = element('a', { href: URL.createObjectURL(csv), download }, 'Download the predictions')
  const shown = summary.rowCount > SHOWN_ROWS ? ` The first ${formatCount(SHOWN_ROWS)} are shown.` : ''
  return element(
    'p',
    {},
    link,
    ` Scored ${counted(summary.scoredRows, 'row')} of ${quoted(file.name)}.${shown}`
  )
}

export function fileSection(model: Model): HTMLElement {
  const result = element('div', {})
  let fileCount = 0

  /** Lets the browser redraw now and then, and gives up once another file has been chosen. */
  function newWork(): Work {
    const fileNumber = ++fileCount
    let redrawnAt = performance.now()
    return {
      stopping: false,
      report({ fraction }) {
        if (fileNumber === fileCount) result.replaceChildren(`Scoring… ${formatPercent(fraction ?? 0)}`)
      },
      async checkpoint() {
        if (performance.now() - redrawnAt < MILLISECONDS_BETWEEN_REDRAWS) return
        await new Promise((resolve) => setTimeout(resolve))
        redrawnAt = performance.now()
        if (fileNumber !== fileCount) throw cancelled()
      }
    }
  }

  async function show(file: File | undefined, options: ReadOptions = {}): Promise<void> {
    if (!file) return
    const work = newWork()
    const fileNumber = fileCount
    const reread = (change: ReadOptions): Promise<void> => show(file, mergeReadOptions(options, change))
    const parts = await scoreFile(model, file, options, work).then(
      (scored) => [downloadLine(file, scored), ...noticesOf(scored.summary, reread), tableOf(scored)],
      (error: unknown) => [failureNotice(error)]
    )
    if (fileNumber !== fileCount) return
    result.replaceChildren(...parts)
    result.scrollIntoView({ block: 'nearest' })
  }

  const chooser = element('input', { type: 'file', onchange: () => show(chooser.files?.[0]) })
  document.ondragover = (event) => event.preventDefault()
  document.ondrop = (event) => {
    event.preventDefault()
    void show(event.dataTransfer?.files[0])
  }
  const prompt = element(
    'label',
    {},
    'Drop a CSV file on this page, or choose one. It needs the columns above. ',
    chooser
  )
  return element('section', { ariaLabel: 'Many rows' }, element('h2', {}, 'Many rows'), prompt, result)
}
